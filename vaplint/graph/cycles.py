"""Finds cycles by strongly connected component. It never lists them all: a dense graph has millions."""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from vaplint.model.needs import Node
from vaplint.model.records import record
from vaplint.model.requests import OCCASIONS, Occasion

if TYPE_CHECKING:
    import networkx as nx

Edge = Mapping[str, Any]  # `certain` and `level`
_STARTS_TRIED = 25  # past this many gates in one component, a short cycle is as good as the shortest


@record
class Cycle:
    nodes: tuple[Node, ...]  # from a gate; each needs the next, and the last needs the first
    certain: bool
    when: Occasion  # the mildest occasion on which it closes

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """Sorts first the cycle that is most certain, and then the one that closes on the mildest occasion."""
        return not self.certain, not all(map(_is_sent, self.nodes)), OCCASIONS.index(self.when)

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(node.label for node in (*self.nodes, self.nodes[0]))


@record
class Component:
    """A strongly connected component."""

    cycle: Cycle
    members: tuple[Node, ...]
    cut: Node  # the gate whose change breaks the most
    cut_is_enough: bool


def _is_sent(node: Node) -> bool:
    return node.request is None or not node.request.doubt


def best_cycle(
    graph: "nx.DiGraph[Node]",
    start: Node,
    may_pass: Callable[[Node], bool] = lambda _: True,
    may_close: Callable[[Node], bool] = lambda _: True,
) -> Cycle | None:
    """Returns the shortest of the cycles through `start` that have the best rank."""

    def search(certain: bool, sent: bool, level: int) -> tuple[Node, ...]:
        def usable(target: Node, edge: Edge) -> bool:
            return edge["level"] <= level and (edge["certain"] or not certain) and (not sent or _is_sent(target))

        return _shortest(graph, start, usable, may_pass, may_close)

    for certain, sent in ((True, True), (False, True), (False, False)):
        if search(certain, sent, len(OCCASIONS)):
            found = ((search(certain, sent, level), when) for level, when in enumerate(OCCASIONS))
            return next(Cycle(nodes, certain, when) for nodes, when in found if nodes)
    return None


def _shortest(
    graph: "nx.DiGraph[Node]",
    start: Node,
    usable: Callable[[Node, Edge], bool],
    may_pass: Callable[[Node], bool],
    may_close: Callable[[Node], bool],
) -> tuple[Node, ...]:
    came_from = {start: start}
    queue = deque([start])
    while queue:
        node = queue.popleft()
        needs = graph.succ[node]
        if start in needs and usable(start, needs[start]) and may_close(node):
            path = [node]
            while path[-1] is not start:
                path.append(came_from[path[-1]])
            return tuple(reversed(path))
        for target, edge in needs.items() if may_pass(node) else ():
            if target not in came_from and usable(target, edge):
                came_from[target] = node
                queue.append(target)
    return ()


def components(graph: "nx.DiGraph[Node]") -> list[set[Node]]:
    import networkx as nx

    return [members for members in nx.strongly_connected_components(graph) if len(members) > 1]


def drop_redundant_backends(graph: "nx.DiGraph[Node]") -> None:
    """One workload is enough for a Service. If one can start, the others hold nothing up."""
    import networkx as nx

    sure = nx.subgraph_view(graph, filter_edge=lambda source, target: graph[source][target]["certain"])
    for service in [node for node in graph if node.kind == "service"]:
        workloads = [node for node in graph.succ[service] if node.kind == "workload"]
        if len(workloads) < 2:
            continue
        if free := [workload for workload in workloads if not nx.has_path(graph, workload, service)]:
            graph.remove_edges_from((service, workload) for workload in workloads if workload not in free)
        elif not all(nx.has_path(sure, workload, service) for workload in workloads):
            for workload in workloads:
                graph[service][workload]["certain"] = False


def cyclic_components(graph: "nx.DiGraph[Node]", without: Collection[Node]) -> list[Component]:
    found = (_describe(graph, members) for members in _components_among(graph, graph.nodes - set(without), False))
    return sorted(filter(None, found), key=lambda component: component.cycle.nodes[0].id)


def _describe(graph: "nx.DiGraph[Node]", members: set[Node]) -> Component | None:
    ordered = tuple(sorted(members, key=lambda node: node.id))
    certain = {node for component in _components_among(graph, members, True) for node in component}
    gates = [node for node in ordered if node.gate and node in certain] or [n for n in ordered if n.gate]
    cycles = [
        c
        for gate in gates[:_STARTS_TRIED]
        if (c := best_cycle(graph, gate, members.__contains__, members.__contains__))
    ]
    if not cycles:
        return None
    cycle = min(cycles, key=lambda cycle: (cycle.rank, len(cycle.nodes)))
    left = {
        gate: sum(map(len, _components_among(graph, members - {gate}, cycle.certain)))
        for gate in cycle.nodes
        if gate.gate
    }
    cut = min(left, key=left.__getitem__)
    at = cycle.nodes.index(cut)
    return Component(replace(cycle, nodes=cycle.nodes[at:] + cycle.nodes[:at]), ordered, cut, not left[cut])


def _components_among(graph: "nx.DiGraph[Node]", nodes: Set[Node], certain_only: bool) -> list[set[Node]]:
    """Works on a bare copy, which is several times as quick as a view of the graph."""
    part = graph.__class__()
    part.add_edges_from(
        (node, target)
        for node, needs in graph.adjacency()
        if node in nodes
        for target, edge in needs.items()
        if target in nodes and (edge["certain"] or not certain_only)
    )
    return components(part)
