"""The needs graph as plain data, for drawing."""

from typing import Literal

from vaplint.model.documents import Place
from vaplint.model.gates import GateName
from vaplint.model.records import record
from vaplint.model.requests import BootRequest

NodeKind = Literal["gate", "request", "capability", "param", "crd", "service", "workload"]


@record(eq=False)
class Node:
    id: str  # unique within a graph, and made from the user's text
    kind: NodeKind
    label: str
    place: Place | None = None
    gate: GateName | None = None
    request: BootRequest | None = None


@record
class Edge:
    """`source` needs `target`."""

    source: str
    target: str
    certain: bool


@record
class NeedsPicture:
    cluster: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    components: tuple[frozenset[str], ...]  # the nodes of each strongly connected component with a cycle
