"""Finds cycles by strongly connected component. It never lists them all: a dense graph has millions."""

from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vaplint.model.needs import Node

if TYPE_CHECKING:
    import networkx as nx

_STARTS_TRIED = 25  # past this many gates in one component, a short cycle is as good as the shortest


@dataclass(frozen=True)
class Cycle:
    nodes: tuple[Node, ...]  # from a gate; each needs the next, and the last needs the first
    certain: bool

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(node.label for node in (*self.nodes, self.nodes[0]))


@dataclass(frozen=True)
class Component:
    """A strongly connected component."""

    cycle: Cycle
    members: tuple[Node, ...]
    cut: Node  # the gate whose change breaks the most
    cut_is_enough: bool


def shortest_cycle(
    graph: "nx.DiGraph[Node]",
    start: Node,
    may_pass: Callable[[Node], bool] = lambda _: True,
    may_close: Callable[[Node], bool] = lambda _: True,
) -> Cycle | None:
    """The shortest certain cycle through `start`, or else the shortest possible one."""
    for certain in (True, False):
        came_from = {start: start}
        queue = deque([start])
        while queue:
            node = queue.popleft()
            needs = graph.succ[node]
            if start in needs and (needs[start]["certain"] or not certain) and may_close(node):
                path = [node]
                while path[-1] is not start:
                    path.append(came_from[path[-1]])
                return Cycle(tuple(reversed(path)), certain)
            if not may_pass(node):
                continue
            for target, edge in needs.items():
                if target not in came_from and (edge["certain"] or not certain):
                    came_from[target] = node
                    queue.append(target)
    return None


def components(graph: "nx.DiGraph[Node]") -> list[set[Node]]:
    import networkx as nx

    return [members for members in nx.strongly_connected_components(graph) if len(members) > 1]


def drop_redundant_backends(graph: "nx.DiGraph[Node]") -> None:
    """One workload is enough for a Service. If one can start, the others hold nothing up."""
    import networkx as nx

    for service in [node for node in graph if node.kind == "service"]:
        workloads = [node for node in graph.succ[service] if node.kind == "workload"]
        if len(workloads) > 1:
            free = [workload for workload in workloads if not nx.has_path(graph, workload, service)]
            graph.remove_edges_from((service, workload) for workload in workloads if free and workload not in free)


def cyclic_components(graph: "nx.DiGraph[Node]", without: Collection[Node]) -> list[Component]:
    inner = graph.copy()
    inner.remove_nodes_from(without)
    found = (_describe(inner, members) for members in components(inner))
    return sorted(filter(None, found), key=lambda component: component.cycle.nodes[0].id)


def _describe(graph: "nx.DiGraph[Node]", members: set[Node]) -> Component | None:
    ordered = tuple(sorted(members, key=lambda node: node.id))
    part = _part(graph, ordered, certain_only=False)
    sure = _part(graph, ordered, certain_only=True)
    certain = {node for component in components(sure) for node in component}
    gates = [node for node in ordered if node.gate and node in certain] or [n for n in ordered if n.gate]
    cycles = [c for gate in gates[:_STARTS_TRIED] if (c := shortest_cycle(part, gate))]
    if not cycles:
        return None
    cycle = min(cycles, key=lambda cycle: len(cycle.nodes))
    left = {
        gate: sum(map(len, components(_part(graph, [n for n in ordered if n is not gate], cycle.certain))))
        for gate in cycle.nodes
        if gate.gate
    }
    cut = min(left, key=left.__getitem__)
    at = cycle.nodes.index(cut)
    return Component(Cycle(cycle.nodes[at:] + cycle.nodes[:at], cycle.certain), ordered, cut, not left[cut])


def _part(graph: "nx.DiGraph[Node]", nodes: Collection[Node], certain_only: bool) -> "nx.DiGraph[Node]":
    """A subgraph that keeps the order of edges, which networkx's own does not."""
    inside = set(nodes)
    part = graph.__class__()
    part.add_nodes_from(nodes)
    part.add_edges_from(
        (node, target, edge)
        for node in nodes
        for target, edge in graph.succ[node].items()
        if target in inside and (edge["certain"] or not certain_only)
    )
    return part
