"""Finds cycles by strongly connected component. It never lists them all: a dense graph has millions."""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import replace
from functools import cache

from vaplint.graph.components import components
from vaplint.graph.needs import Graph, Need, reachable
from vaplint.model.needs import Node
from vaplint.model.objects import Workload
from vaplint.model.records import record
from vaplint.model.requests import OCCASIONS, Occasion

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
    graph: Graph,
    start: Node,
    may_pass: Callable[[Node], bool] = lambda _: True,
    may_close: Callable[[Node], bool] = lambda _: True,
) -> Cycle | None:
    """Returns the shortest of the cycles through `start` that have the best rank."""

    def search(certain: bool, sent: bool, level: int) -> tuple[Node, ...]:
        return _shortest(graph, start, _needs_up_to(level, certain), sent, may_pass, may_close)

    for certain, sent in ((True, True), (False, True), (False, False)):
        if search(certain, sent, len(OCCASIONS)):
            found = ((search(certain, sent, level), when) for level, when in enumerate(OCCASIONS))
            return next(Cycle(nodes, certain, when) for nodes, when in found if nodes)
    return None


@cache
def _needs_up_to(level: int, only_certain: bool) -> frozenset[Need]:
    return frozenset(Need(certain, own) for certain in (True, only_certain) for own in range(level + 1))


def _shortest(
    graph: Graph,
    start: Node,
    usable: Set[Need],
    only_sent: bool,
    may_pass: Callable[[Node], bool],
    may_close: Callable[[Node], bool],
) -> tuple[Node, ...]:
    came_from = {start: start}
    queue = deque([start])
    while queue:
        node = queue.popleft()
        needs = graph[node]
        if needs.get(start) in usable and (not only_sent or _is_sent(start)) and may_close(node):
            path = [node]
            while path[-1] is not start:
                path.append(came_from[path[-1]])
            return tuple(reversed(path))
        for target, need in needs.items() if may_pass(node) else ():
            if target not in came_from and need in usable and (not only_sent or _is_sent(target)):
                came_from[target] = node
                queue.append(target)
    return ()


def drop_redundant_backends(graph: Graph, workload_at: Mapping[Node, Workload]) -> None:
    """One workload is enough for a Service. If one can start, the others that run its images hold nothing up.

    Of two different programs, it is not known which one answers the calls.
    """

    def certainly_needed(node: Node) -> list[Node]:
        return [target for target, need in graph[node].items() if need.certain]

    for service, needs in graph.items():
        workloads = [node for node in needs if node.kind == "workload"] if service.kind == "service" else []
        if len(workloads) < 2:
            continue
        waiting = [workload for workload in workloads if service in reachable([workload], graph.__getitem__)]
        if starting := [workload for workload in workloads if workload not in waiting]:
            for workload in waiting:
                if any(workload_at[workload].programs <= workload_at[other].programs for other in starting):
                    del needs[workload]
                else:
                    needs[workload] = needs[workload]._replace(certain=False)
        elif not all(service in reachable([workload], certainly_needed) for workload in workloads):
            for workload in workloads:
                needs[workload] = needs[workload]._replace(certain=False)


def cyclic_components(graph: Graph, without: Collection[Node]) -> list[Component]:
    found = (_describe(graph, members) for members in _components_among(graph, graph.keys() - set(without), False))
    return sorted(filter(None, found), key=lambda component: component.cycle.nodes[0].id)


def _describe(graph: Graph, members: set[Node]) -> Component | None:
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


def _components_among(graph: Graph, nodes: Set[Node], certain_only: bool) -> list[set[Node]]:
    def needs_of(node: Node) -> list[Node]:
        return [
            target for target, need in graph[node].items() if target in nodes and (need.certain or not certain_only)
        ]

    return components({node: needs_of(node) for node in nodes})
