"""Strongly connected components, by Kosaraju's algorithm.

Importing networkx for this one function would take a third of a short run, so only the tests use it, as the judge.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from vaplint.graph.needs import reachable
from vaplint.model.needs import Node


def components(graph: Mapping[Node, Collection[Node]]) -> list[set[Node]]:
    """Returns each largest set of two or more nodes that all lead to one another."""
    needed_by: dict[Node, list[Node]] = defaultdict(list)
    for node, needs in graph.items():
        for other in needs:
            needed_by[other].append(node)
    found: list[set[Node]] = []
    placed: set[Node] = set()
    for start in reversed(list(_depth_first(graph))):
        if start not in placed:
            found.append(set(reachable([start], lambda node: (o for o in needed_by[node] if o not in placed))))
            placed.update(found[-1])
    return [members for members in found if len(members) > 1]


def _depth_first(graph: Mapping[Node, Collection[Node]]) -> Iterator[Node]:
    """Yields each node when the search leaves it. It does not recurse, since a chain may be long."""
    seen: set[Node] = set()
    path: list[Node] = []
    untried = [iter(graph)]
    while untried:
        if (node := next((other for other in untried[-1] if other not in seen), None)) is not None:
            seen.add(node)
            path.append(node)
            untried.append(iter(graph[node]))
        else:
            untried.pop()
            if path:
                yield path.pop()
