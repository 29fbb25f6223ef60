"""Keeps two webhook configurations of one name from waiting for each other.

A repository may offer a chart and a kustomization of the same operator. A cluster holds only one object of a name, so
the webhooks of one copy never stand in the way of the other copy's backend.
"""

from collections import defaultdict

from vaplint.graph.needs import Graph
from vaplint.model.needs import Node


def drop_denials_by_rivals(graph: Graph) -> None:
    copies: dict[tuple[str, str], dict[object, set[Node]]] = defaultdict(lambda: defaultdict(set))
    for node in graph:
        if node.gate and node.gate.webhook and node.place:
            copies[node.gate.kind, node.gate.name][node.place.document].add(node)
    contested = [list(own.values()) for own in copies.values() if len(own) > 1]
    needed_by: dict[Node, set[Node]] = defaultdict(set)
    for node in graph if contested else ():
        for target in graph[node]:
            needed_by[target].add(node)
    # An operator mostly has a mutating and a validating configuration with one backend.
    in_doubt = {node for rivals in contested for webhooks in rivals for node in webhooks}
    for rivals in contested:
        services = {service for webhooks in rivals for node in webhooks for service in graph[node]}
        for webhooks in rivals:
            foreign = {own for own in services if needed_by[own] <= in_doubt and needed_by[own].isdisjoint(webhooks)}
            for request in _requests_only_for(foreign, graph, needed_by):
                graph[request] = {gate: need for gate, need in graph[request].items() if gate not in webhooks}


def _requests_only_for(services: set[Node], graph: Graph, needed_by: dict[Node, set[Node]]) -> list[Node]:
    """Returns the requests that nothing needs but these Services and their workloads."""
    held = set(services)
    for kind in ("workload", "request"):
        held |= {target for node in held for target in graph[node] if target.kind == kind and needed_by[target] <= held}
    return [node for node in held if node.request]
