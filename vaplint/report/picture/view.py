"""The part of the graph that is worth drawing, with nodes that play the same role drawn as one box."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from vaplint.model.findings import Finding
from vaplint.model.needs import Edge, NeedsPicture, Node, NodeKind
from vaplint.model.records import record
from vaplint.model.requests import IMPACTS
from vaplint.model.text import printable

T = TypeVar("T")
_POLICIES_KEPT_APART = 4
_LINES = 3
_PLURALS = {"gate": "policies", "param": "paramKinds", "crd": "CRDs", "request": "requests"}


@record
class Box:
    id: str  # safe in every format
    kind: NodeKind
    members: tuple[Node, ...]
    on_cycle: bool
    findings: tuple[Finding, ...]  # of its gates, or else of the gates that it waits for

    @property
    def lines(self) -> list[str]:
        labels = list(dict.fromkeys(printable(node.label) for node in self.members))
        if len(labels) <= _LINES:
            return labels
        return [f"{len(labels)} {_PLURALS[self.kind]}, such as", *labels[: _LINES - 1]]


@record
class Arrow:
    source: str
    target: str
    certain: bool
    on_cycle: bool


@record
class View:
    cluster: str
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


def make_view(picture: NeedsPicture, findings: Sequence[Finding], prefix: str, *, full: bool = False) -> View:
    picture = _with_blocked(picture, findings)
    at_fault = {gate for finding in findings for gate in (finding.gate, *finding.other_gates)}
    gates = {node.id for node in picture.nodes if node.gate in at_fault}
    kept = {node.id for node in picture.nodes} if full else _around(gates, picture)
    nodes = sorted((node for node in picture.nodes if node.id in kept), key=_rank)
    edges = [edge for edge in picture.edges if edge.source in kept and edge.target in kept]
    role = {node.id: index for index, node in enumerate(nodes)} if full else _roles(nodes, edges)
    component = {name: index for index, members in enumerate(picture.components) for name in members}
    groups: dict[int, list[Node]] = defaultdict(list)
    for node in nodes:
        groups[role[node.id]].append(node)
    joins: dict[tuple[int, int], list[Edge]] = defaultdict(list)
    for edge in edges:
        joins[role[edge.source], role[edge.target]].append(edge)
    boxes, behind = [], _GatesBehind(joins, groups)
    findings_of: dict[object, list[int]] = defaultdict(list)
    for position, finding in enumerate(findings):
        for gate in (finding.gate, *finding.other_gates):
            findings_of[gate].append(position)
    for number, members in groups.items():
        own = {node.gate for node in members} - {None}
        own = own or {node.gate for other in behind.of(number) for node in groups[other]}
        relevant = tuple(findings[position] for position in sorted({p for gate in own for p in findings_of[gate]}))
        cyclic = any(node.id in component for node in members)
        boxes.append(Box(f"{prefix}{number}", members[0].kind, tuple(members), cyclic, relevant))
    arrows = (
        Arrow(
            f"{prefix}{source}",
            f"{prefix}{target}",
            any(edge.certain for edge in own_edges),
            any(component.get(edge.source, -1) == component.get(edge.target) for edge in own_edges),
        )
        for (source, target), own_edges in sorted(joins.items())
    )
    return View(picture.cluster, tuple(boxes), tuple(arrows))


def _with_blocked(picture: NeedsPicture, findings: Sequence[Finding]) -> NeedsPicture:
    """Adds the requests of each gate that nothing in the graph waits for, such as one whose condition fails."""
    needed = {edge.target for edge in picture.edges}
    apart = {node.gate: node for node in picture.nodes if node.gate and node.id not in needed}
    blocked = [(apart[finding.gate], own) for finding in findings if finding.gate in apart for own in finding.blocked]
    known = {node.request: node for node in picture.nodes if node.request}
    missing = dict.fromkeys(own.request for _, own in blocked if own.request not in known)
    added = {own: Node(f"blocked:{number}", "request", str(own), request=own) for number, own in enumerate(missing)}
    known |= added
    edges = (Edge(known[own.request].id, gate.id, own.certainty == "certain") for gate, own in blocked)
    return replace(picture, nodes=(*picture.nodes, *added.values()), edges=(*picture.edges, *edges))


def _rank(node: Node) -> tuple[bool, int, str]:
    request = node.request
    return (bool(request.doubt), IMPACTS.index(request.impact), request.when) if request else (False, -1, node.id)


def _following(links: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    following: dict[str, set[str]] = defaultdict(set)
    for source, target in links:
        following[source].add(target)
    return following


def _reached(start: Iterable[T], following: Mapping[T, set[T]]) -> set[T]:
    seen = set(start)
    pending = list(seen)
    while pending:
        new = following.get(pending.pop(), set()) - seen
        seen |= new
        pending += new
    return seen


def _around(gates: set[str], picture: NeedsPicture) -> set[str]:
    """The gates at fault, their neighbours, and the cycles that they are on."""
    innocent = {node.id for node in picture.nodes if node.gate} - gates
    edges = [edge for edge in picture.edges if edge.source not in innocent]
    waiting = _reached(gates, _following((edge.target, edge.source) for edge in edges))
    needed = _reached(gates, _following((edge.source, edge.target) for edge in edges))
    cyclic = waiting & needed & frozenset().union(*picture.components)
    touching = [edge for edge in edges if edge.source in gates or edge.target in gates]
    return cyclic.union(gates, (edge.source for edge in touching), (edge.target for edge in touching))


def _roles(nodes: Sequence[Node], edges: Sequence[Edge]) -> dict[str, int]:
    """Nodes keep one role while their neighbours have the same roles."""
    policies = sum(bool(node.gate and not node.gate.webhook) for node in nodes)

    def may_merge(node: Node) -> bool:
        is_webhook = bool(node.gate and node.gate.webhook)
        return node.kind == "request" or (node.kind in _PLURALS and not is_webhook and policies > _POLICIES_KEPT_APART)

    def roles_of(names: Iterable[str]) -> frozenset[int]:
        return frozenset(map(role.__getitem__, names))

    needs = _following((edge.source, edge.target) for edge in edges)
    needed_by = _following((edge.target, edge.source) for edge in edges)
    role = _numbered({node.id: node.kind if may_merge(node) else node.id for node in nodes})
    while True:
        refined = _numbered(
            {name: (own, roles_of(needs[name]), roles_of(needed_by[name])) for name, own in role.items()}
        )
        if refined == role:
            return role
        role = refined


def _numbered(keys: Mapping[str, object]) -> dict[str, int]:
    numbers: dict[object, int] = {}
    return {name: numbers.setdefault(key, len(numbers)) for name, key in keys.items()}


class _GatesBehind:
    def __init__(self, joins: Iterable[tuple[int, int]], groups: Mapping[int, Sequence[Node]]) -> None:
        self._gates = {number for number, members in groups.items() if members[0].kind == "gate"}
        self._needs: dict[int, set[int]] = defaultdict(set)
        self._waiting: dict[int, set[int]] = defaultdict(set)
        for source, target in joins:
            if source in self._gates:
                self._waiting[target].add(source)
            else:
                self._needs[source].add(target)

    def of(self, box: int) -> set[int]:
        """Returns the nearest gates that a box waits for, and any gate that waits for it directly."""
        return (_reached([box], self._needs) & self._gates) | self._waiting[box]
