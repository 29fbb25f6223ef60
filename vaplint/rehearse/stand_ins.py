"""Workloads for a rehearsal: those that the gates wait for, with their names and labels and no real container."""

from collections.abc import Iterator

from vaplint.kinds.manifests import Manifest
from vaplint.model.cluster import Cluster
from vaplint.model.objects import Labels, ObjectName, Workload
from vaplint.model.records import record
from vaplint.model.requests import BootRequest

OWNER = "vaplint.io/stand-in"  # the annotation by which a pod is traced to its stand-in


@record(eq=False)
class StandIn:
    kind: str
    name: ObjectName
    labels: Labels
    provides: frozenset[str] = frozenset()  # pod-network or dns
    needs: frozenset[str] = frozenset()
    serves: frozenset[ObjectName] = frozenset()

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    def manifest(self) -> Manifest:
        labels = dict(self.labels) or {OWNER: "true"}
        template = {
            "metadata": {"labels": labels, "annotations": {OWNER: str(self)}},
            "spec": {"containers": [{"name": "main", "image": "none"}], "tolerations": [{"operator": "Exists"}]},
        }
        return {
            "apiVersion": "apps/v1",
            "kind": self.kind,
            "metadata": {"name": self.name.name},
            "spec": {"selector": {"matchLabels": labels}, "template": template},
        }


def stand_ins(cluster: Cluster) -> list[StandIn]:
    backends = cluster.backends
    workloads = {(w.kind, w.name): w for own in (*backends.serving.values(), *backends.providers.values()) for w in own}
    found = (*_system_workloads(cluster), *(_for_workload(workload, cluster) for workload in workloads.values()))
    return list({str(stand_in): stand_in for stand_in in found}.values())


def _for_workload(workload: Workload, cluster: Cluster) -> StandIn:
    def is_among(others: tuple[Workload, ...]) -> bool:
        return any((other.kind, other.name) == (workload.kind, workload.name) for other in others)

    provides = frozenset(name for name, own in cluster.backends.providers.items() if is_among(own))
    return StandIn(
        workload.kind if workload.kind in ("DaemonSet", "StatefulSet") else "Deployment",
        workload.name,
        workload.labels or {},
        provides,
        workload.add_ons_needed(provides),
        frozenset(service for service, own in cluster.backends.serving.items() if is_among(own)),
    )


def _system_workloads(cluster: Cluster) -> Iterator[StandIn]:
    """Yields the network and DNS workloads that the profiles know, such as kube-proxy."""
    for request in filter(_replaces_system_pod, cluster.requests):
        kind = "DaemonSet" if (request.user or "").endswith("daemon-set-controller") else "Deployment"
        name = ObjectName(request.namespace, request.name_prefix.rstrip("-") or request.id)
        yield StandIn(kind, name, request.labels or {}, frozenset(request.provides))


def _replaces_system_pod(request: BootRequest) -> bool:
    is_pod = (request.operation, request.group, request.path) == ("CREATE", "", "pods")
    return is_pod and bool(request.provides) and not request.doubt
