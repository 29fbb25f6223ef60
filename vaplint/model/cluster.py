"""One cluster, interpreted: its gates, what they depend on, and the writes that it needs."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import Any

from vaplint.model.documents import Place
from vaplint.model.findings import ClusterSummary
from vaplint.model.gates import Binding, BoundPolicy, Gate, GateName, Policy, Webhook
from vaplint.model.locations import Unread
from vaplint.model.objects import Crd, Labels, ObjectName, Service, Workload
from vaplint.model.records import record
from vaplint.model.requests import BootRequest, Occasion
from vaplint.model.snapshot import Snapshot


@record(kw_only=True)
class Objects:
    """Typed objects: those in the input, and after each generator those that it adds."""

    policies: tuple[Policy, ...] = ()
    bindings: tuple[Binding, ...] = ()
    webhooks: tuple[Webhook, ...] = ()
    # Only what charts install. Those in the input are read later, for the gates that need them.
    services: tuple[Service, ...] = ()
    workloads: tuple[Workload, ...] = ()
    namespace_labels: Mapping[str, Labels] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()

    def plus(self, other: "Objects") -> "Objects":
        return Objects(
            policies=self.policies + other.policies,
            bindings=self.bindings + other.bindings,
            webhooks=self.webhooks + other.webhooks,
            services=self.services + other.services,
            workloads=self.workloads + other.workloads,
            namespace_labels={**self.namespace_labels, **other.namespace_labels},
            assumptions=self.assumptions + other.assumptions,
            unread=self.unread + other.unread,
        )


@record(kw_only=True)
class Backends:
    """The workloads that gates wait for."""

    # A Service that is served from outside the cluster has no workloads.
    serving: Mapping[ObjectName, tuple[Workload, ...]] = field(default_factory=dict)
    service_labels: Mapping[ObjectName, Labels] = field(default_factory=dict)  # only where they are certain
    service_places: Mapping[ObjectName, Place] = field(default_factory=dict)  # only those in the input
    # By what they provide: pod-network, dns, certificates, or "crd:" and an API group.
    providers: Mapping[str, tuple[Workload, ...]] = field(default_factory=dict)
    certified: frozenset[ObjectName] = frozenset()  # Services whose certificate an issuer writes
    needs: Mapping[str, Any] = field(default_factory=dict)  # valid against rules/workloads.schema.json


@record
class MissingServices:
    """The Services that are called, and that a dump lacks."""

    doubts: Mapping[ObjectName, str] = field(default_factory=dict)  # for each, why it may exist after all, or ""
    converted: tuple[Crd, ...] = ()  # the CRDs whose conversion webhook is one of them


@record(eq=False, kw_only=True)
class Cluster:
    snapshot: Snapshot
    kubernetes_version: str
    distributions: tuple[str, ...]  # empty when none was named or detected
    requests: tuple[BootRequest, ...]
    restart_includes: frozenset[Occasion]  # what a restart brings with it here, such as the loss of all pods
    policies: tuple[BoundPolicy, ...]
    webhooks: tuple[Webhook, ...]
    namespace_labels: Mapping[str, Labels]  # without kubernetes.io/metadata.name, which is implied
    unbound: tuple[Policy, ...]
    dangling: tuple[Binding, ...]  # their policies are not in this cluster
    backends: Backends
    missing: MissingServices
    admission_limits: Mapping[str, int]  # in seconds: for a whole `request`, and for one admission `plugin`
    assumptions: tuple[str, ...]
    unread: tuple[Unread, ...]

    @property
    def name(self) -> str:
        return self.snapshot.name

    @property
    def summary(self) -> ClusterSummary:
        return ClusterSummary(self.name, self.distributions, self.kubernetes_version)

    @property
    def gates(self) -> tuple[Gate, ...]:
        return (*self.policies, *self.webhooks)

    @cached_property
    def gates_by_id(self) -> Mapping[GateName, Sequence[Gate]]:
        """An object that stands twice in the input gives two gates of one id."""
        found: dict[GateName, list[Gate]] = {}
        for gate in self.gates:
            found.setdefault(gate.id, []).append(gate)
        return found
