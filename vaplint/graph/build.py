"""Builds the graph. Every edge reads "needs"."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from vaplint.admission import matches
from vaplint.boot.workloads import BACKEND, service_requests, workload_requests
from vaplint.graph import cold_start
from vaplint.graph.denials import Denial, Requests, is_unlikely_delay
from vaplint.graph.needs import Graph, Need, reachable
from vaplint.model.cluster import Cluster
from vaplint.model.documents import Place
from vaplint.model.gates import BoundPolicy, Gate, ParamKind, Params, ParamSource, Webhook
from vaplint.model.needs import Node, NodeKind
from vaplint.model.objects import ObjectName, Workload
from vaplint.model.requests import OCCASIONS, BootRequest, Occasion
from vaplint.model.tri import NO, YES, any_of

API_SERVER = "api-server"
# What the control plane itself provides. A cycle through one of these belongs to a boot rule.
CONTROL_PLANE = {
    API_SERVER: "an API server that stays up",
    "api-access": "a route from pods to the API server",
    "controller-manager": "the controller manager",
    "scheduler": "the scheduler",
    "nodes": "Ready nodes",
}
# The kubelet starts the pods that are bound to it without these. Only a new pod needs them.
_FOR_NEW_PODS = ("scheduler", "nodes")
_ADD_ONS = {"pod-network": "the pod network", "dns": "cluster DNS", "certificates": "the certificate issuer"}

# A dense graph has millions of edges, which share these few values.
_NEEDS = {(certain, when): Need(certain, level) for certain in (True, False) for level, when in enumerate(OCCASIONS)}


class Builder:
    def __init__(self, cluster: Cluster, denials: Mapping[Gate, Sequence[Denial]]) -> None:
        self.cluster = cluster
        self.graph: Graph = {}
        self.nodes: dict[object, Node] = {}
        self.workloads: dict[Node, Workload] = {}
        self._crds_by_name = cold_start.tells_crds_apart(cluster.gates)
        self._serving = {(w.kind, w.name) for own in cluster.backends.serving.values() for w in own}
        self._ids: Counter[tuple[str, str]] = Counter()
        self._backend_requests: list[BootRequest] = []
        # A policy that waits only for discovery heals by itself, so it holds no backend down.
        lasting = [gate for gate in cluster.gates if self._add_gate(gate)]
        for gate, denied in denials.items():
            for denial in denied:
                self._deny(gate, denial, denial.certain)
        self._link([g for g in lasting if isinstance(g, Webhook)], self._backend_requests)
        policies = [gate for gate in lasting if isinstance(gate, BoundPolicy)]
        self._link(policies, [request for request in self._backend_requests if not request.namespace])
        # A policy closes a cycle through a workload only if it waits for one.
        workloads = [node for node in self.graph if node.kind == "workload"]
        waiting = self._waiting_for(workloads)
        namespaced = [request for request in self._backend_requests if request.namespace]
        self._link([gate for gate in policies if self.nodes[gate] in waiting], namespaced)

    def _waiting_for(self, nodes: list[Node]) -> set[Node]:
        """Other than by way of the control plane."""
        control_plane = {self.nodes[name] for name in CONTROL_PLANE if name in self.nodes}
        needed_by: dict[Node, list[Node]] = defaultdict(list)
        for node in self.graph.keys() - control_plane:
            for target in self.graph[node]:
                needed_by[target].append(node)
        return set(reachable(nodes, needed_by.__getitem__))

    def _link(self, gates: Sequence[Gate], requests: Sequence[BootRequest]) -> None:
        index = Requests(requests)
        for gate in gates:
            for denial in index.denied_by(gate, self.cluster.namespace_labels):
                self._deny_backend(gate, denial)

    def _node(self, key: object, kind: NodeKind, label: str, place: Place | None = None) -> Node:
        self._ids[kind, label] += 1
        identifier = f"{kind}:{label}:{self._ids[kind, label]}"
        gate = key.id if isinstance(key, BoundPolicy | Webhook) else None
        request = key if isinstance(key, BootRequest) else None
        node = self.nodes[key] = Node(identifier, kind, label, place, gate, request)
        self.graph[node] = {}
        return node

    def _needs(self, source: Node, target: Node, certain: bool = True, when: Occasion = "restart") -> None:
        self.graph[source][target] = _NEEDS[certain, target.request.when if target.request else when]

    def _request(self, request: BootRequest) -> Node:
        if request not in self.nodes:
            self._node(request, "request", str(request))
            if request.profile == BACKEND:
                self._backend_requests.append(request)
        return self.nodes[request]

    def _deny(self, gate: Gate, denial: Denial, certain: bool) -> None:
        if denial.verdict.stage in ("param-kind", "backend"):
            self._needs(self._request(denial.request), self.nodes[gate], certain)

    def _deny_backend(self, gate: Gate, denial: Denial) -> None:
        applies = YES
        if isinstance(gate, BoundPolicy) and gate.params and gate.params.crd and denial.request.namespace:
            # With its CRD in place the kind resolves, and only a binding that matches waits for the objects.
            labels = self.cluster.namespace_labels
            applies = any_of(matches(b.match, denial.request, labels) for b in gate.bindings if b.param_ref)
        if applies is not NO:
            self._deny(gate, denial, denial.certain and applies is YES)

    def _add_gate(self, gate: Gate) -> bool:
        """Whether it waits for more than the API server."""
        node = self._node(gate, "gate", str(gate.id), gate.place)
        if isinstance(gate, Webhook):
            if gate.service and gate.fails_closed is not NO:
                self._needs(node, self._service(gate.service, gate.place))
                return True
        elif gate.policy.param_kind and gate.params and gate.params.source is not ParamSource.BUILT_IN:
            param = self._param(gate.policy.param_kind, gate.params)
            self._needs(node, param)
            return len(self.graph[param]) > 1
        return False

    def _param(self, kind: ParamKind, params: Params) -> Node:
        key = (kind, params.source)
        if key in self.nodes:
            return self.nodes[key]
        node, crd = self._node(key, "param", f"discovery of {kind.kind}"), params.crd
        self._needs(node, self._capability(API_SERVER))
        if cold_start.awaits_crd(params):
            crd_node = self._node((*key, "crd"), "crd", f"the CRD of {kind.kind}", crd.place if crd else None)
            self._needs(node, crd_node)
            for request in cold_start.crd_requests(crd, self._crds_by_name):
                self._needs(crd_node, self._request(request))
            for workload in self.cluster.backends.providers.get(f"crd:{kind.group}", ()) if not crd else ():
                self._needs(crd_node, self._workload(workload))
        if crd and crd.conversion:
            converts = set(crd.stored) != {kind.version}
            if converts or (len(crd.served) > 1 and not crd.place.document.live):
                self._needs(node, self._service(crd.conversion, crd.place), converts)
        return node

    def _service(self, name: ObjectName, caller: Place) -> Node:
        if name in self.nodes:
            return self.nodes[name]
        workloads = self.cluster.backends.serving.get(name, ())
        node = self._node(name, "service", f"Service {name}", self.cluster.backends.service_places.get(name, caller))
        if not workloads:
            return node
        for request in service_requests(name, self.cluster.backends):
            self._needs(node, self._request(request))
        for workload in workloads:
            self._needs(node, self._workload(workload))
        if name in self.cluster.backends.certified:
            self._needs(node, self._capability("certificates"), when="restore")
        return node

    def _workload(self, workload: Workload) -> Node:
        key = (workload.kind, workload.name)
        if key in self.nodes:
            return self.nodes[key]
        label = f"{workload.kind} {workload.name}" if workload.kind else f"the pods of {workload.name}"
        node = self._node(key, "workload", label, workload.place)
        self.workloads[node] = workload
        for request in workload_requests(workload, self.cluster.backends, serves=key in self._serving):
            self._needs(node, self._request(request))
        for name in CONTROL_PLANE:
            when: Occasion = "pods-lost" if name in _FOR_NEW_PODS else "restart"
            self._needs(node, self._capability(name), name != "api-access", when)
        provided = {
            name for name, own in self.cluster.backends.providers.items() if key in {(w.kind, w.name) for w in own}
        }
        for name in sorted(workload.add_ons_needed(provided), reverse=True):
            self._needs(node, self._capability(name))
        return node

    def _capability(self, name: str) -> Node:
        if name in self.nodes:
            return self.nodes[name]
        node = self._node(name, "capability", (CONTROL_PLANE | _ADD_ONS)[name])
        providers = self.cluster.backends.providers.get(name, ())
        for request in self.cluster.requests:
            is_needed = name in request.provides or (name == API_SERVER and request.impact == "fatal")
            if is_needed and not is_unlikely_delay(request):
                self._needs(node, self._request(request))
        for workload in providers:
            self._needs(node, self._workload(workload))
        return node
