"""The graph as a plain mapping."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from vaplint.model.needs import Node


class Need(NamedTuple):
    certain: bool
    level: int  # numbers the mildest occasion on which it arises; each later occasion has it too


Graph = dict[Node, dict[Node, Need]]  # every node, with the nodes that it needs


def reachable(starts: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> Iterator[Node]:
    """Yields the starts and all that they lead to, nearest first."""
    nodes = list(starts)
    seen = set(nodes)
    for node in nodes:
        yield node
        new = [other for other in step(node) if other not in seen]
        seen.update(new)
        nodes += new
