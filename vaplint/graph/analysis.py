"""The facts that the checks ask about one cluster."""

from functools import cached_property

from vaplint.graph import cycles
from vaplint.graph.build import API_SERVER, CONTROL_PLANE, Builder
from vaplint.graph.cold_start import every_request
from vaplint.graph.components import components
from vaplint.graph.cycles import Component, Cycle
from vaplint.graph.denials import Denial, Requests
from vaplint.graph.rivals import drop_denials_by_rivals
from vaplint.model.cluster import Cluster
from vaplint.model.gates import BoundPolicy, Gate, ParamSource
from vaplint.model.needs import Edge, NeedsPicture, Node
from vaplint.model.requests import BootRequest
from vaplint.model.tri import NO


class Analysis:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._requests = Requests(cluster.requests)
        self._boot_requests = frozenset(cluster.requests)
        labels = cluster.namespace_labels
        # While paramKinds are undiscovered and backends are down.
        self.at_boot = {gate: list(self._requests.denied_by(gate, labels)) for gate in cluster.gates}

    @cached_property
    def once_up(self) -> dict[Gate, list[Denial]]:
        """What each gate goes on denying when its paramKind is known and its backend is up."""
        return {gate: self._denied_once_up(gate) for gate in self.cluster.gates}

    def _denied_once_up(self, gate: Gate) -> list[Denial]:
        if isinstance(gate, BoundPolicy):
            refs = [binding.param_ref for binding in gate.bindings if binding.param_ref]
            scoped = gate.params is not None and (gate.params.namespaced or any(ref.namespace for ref in refs))
            if not (gate.policy.conditions or scoped or any(ref.deny_when_missing for ref in refs)):
                return []
        elif not gate.conditions or gate.service:
            return []  # `at_boot` has all that an in-cluster webhook denies
        return list(self._requests.denied_by(gate, self.cluster.namespace_labels, up=True))

    @cached_property
    def _built(self) -> Builder:
        builder = Builder(self.cluster, self.at_boot)
        drop_denials_by_rivals(builder.graph)
        cycles.drop_redundant_backends(builder.graph, builder.workloads)
        return builder

    def gate_at(self, node: Node) -> Gate:
        return self._gates[node]

    @cached_property
    def _gates(self) -> dict[Node, Gate]:
        return {self._built.nodes[gate]: gate for gate in self.cluster.gates}

    def boot_cycle(self, gate: Gate, *, through_api_server: bool) -> Cycle | None:
        """Returns the likeliest way in which the gate waits for a boot request that it denies itself."""
        built = self._built
        avoided = None if through_api_server else built.nodes.get(API_SERVER)
        return cycles.best_cycle(
            built.graph,
            built.nodes[gate],
            may_pass=lambda node: node.kind != "request" and node is not avoided,
            may_close=lambda node: node.request in self._boot_requests,
        )

    @cached_property
    def cyclic_components(self) -> list[Component]:
        """The cycles that would hold even under a healthy control plane."""
        if not any(map(self._may_hold_backends, self.cluster.gates)):
            return []
        nodes = self._built.nodes
        return cycles.cyclic_components(self._built.graph, [nodes[name] for name in CONTROL_PLANE if name in nodes])

    def _may_hold_backends(self, gate: Gate) -> bool:
        """This quick test spares most clean runs the building of the graph."""
        if isinstance(gate, BoundPolicy):
            lasting = gate.params and gate.params.source not in (ParamSource.BUILT_IN, ParamSource.CRD_GENERATED)
            if not lasting or gate.policy.fails_closed is NO:
                return False
        elif gate.fails_closed is NO or gate.service is None:
            return False
        return bool(self.at_boot[gate]) or any(self._backend_requests.denied_by(gate, self.cluster.namespace_labels))

    @cached_property
    def backend_requests(self) -> tuple[BootRequest, ...]:
        return tuple(every_request(self.cluster))

    @cached_property
    def _backend_requests(self) -> Requests:
        return Requests(self.backend_requests)

    def denied_within(self, component: Component) -> list[tuple[Node, bool]]:
        """The requests in the component that a gate in it denies, and whether that is certain."""
        graph, inside = self._built.graph, set(component.members)
        return [
            (node, any(need.certain for gate, need in graph[node].items() if gate in inside))
            for node in component.members
            if node.request
        ]

    def picture(self) -> NeedsPicture:
        graph = self._built.graph
        edges = (Edge(node.id, target.id, need.certain) for node in graph for target, need in graph[node].items())
        cyclic = (frozenset(node.id for node in members) for members in components(graph))
        return NeedsPicture(self.cluster.name, tuple(graph), tuple(edges), tuple(sorted(cyclic, key=min)))
