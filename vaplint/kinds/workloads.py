"""Services and the workloads behind them."""

from collections.abc import Iterator, Mapping

from vaplint.kinds.fields import Fields, mappings_in
from vaplint.model.documents import dig
from vaplint.model.matching import has_placeholder
from vaplint.model.objects import ObjectName, Port, Service, Workload

WORKLOAD_KINDS = ("Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "Pod")


def read_service(fields: Fields) -> Service | None:
    """Returns None for a patch fragment that says nothing about where requests go."""
    document, spec = fields.place.document, fields.child("spec")
    if document.group or not (
        spec.data.keys() & {"selector", "ports", "clusterIP"} or spec.text("type") == "ExternalName"
    ):
        return None
    selector, labels = spec.labels("selector"), fields.child("metadata").labels("labels")
    may_be_patch = document.partial or not (document.live or selector)
    in_doubt = bool(document.doubt) or any(map(has_placeholder, (*labels, *labels.values())))
    return Service(
        ObjectName(document.namespace, document.name),
        selector,
        fields.place,
        external=spec.text("type") == "ExternalName",
        labels=None if may_be_patch or in_doubt else labels,
        target_ports=tuple(_target_ports(spec)),
    )


def read_workload(fields: Fields) -> Workload | None:
    """None for a patch fragment, and for what another workload owns or the kubelet runs on its own."""
    document = fields.place.document
    if document.group not in ("", "apps") or dig(document.data, "metadata", "ownerReferences", 0, "kind") in (
        *WORKLOAD_KINDS,
        "Job",
    ):
        return None
    pod = fields if document.kind == "Pod" else fields.child("spec", "template")
    spec, labels = pod.child("spec"), pod.child("metadata").labels("labels")
    if not labels or dig(document.data, "spec", "replicas") == 0:
        return None
    host_network = bool(spec.optional("hostNetwork", bool))
    dns_policy = spec.text("dnsPolicy", "ClusterFirst")
    secrets = (volume.child("secret") for volume in spec.children("volumes"))
    return Workload(
        kind=document.kind,
        name=ObjectName(document.namespace, document.name),
        labels=labels,
        place=fields.place,
        host_network=host_network,
        uses_cluster_dns=dns_policy == ("ClusterFirstWithHostNet" if host_network else "ClusterFirst"),
        service_account=spec.text("serviceAccountName", "default"),
        mounts_token=spec.optional("automountServiceAccountToken", bool) is not False,
        images=tuple(container.text("image") for container in spec.children("containers")),
        secrets=tuple(s.text("secretName") for s in secrets if s.present and not s.optional("optional", bool)),
        ports=frozenset(_container_ports(spec)),
    )


def _target_ports(service_spec: Fields) -> Iterator[tuple[int, Port]]:
    for entry in _ports_of(service_spec):
        port, target = entry.get("port"), entry.get("targetPort")
        if isinstance(port, int):
            yield port, target if target and isinstance(target, Port) else port


def _container_ports(pod_spec: Fields) -> Iterator[Port]:
    for container in pod_spec.children("containers"):
        for entry in _ports_of(container):
            yield from (port for key in ("containerPort", "name") if isinstance(port := entry.get(key), Port))


def _ports_of(fields: Fields) -> list[Mapping[str, object]]:
    """Ports only tell workloads apart, so a placeholder among them does not make the object unreadable."""
    return mappings_in(fields.data.get("ports"))
