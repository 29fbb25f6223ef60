"""The writes that bring a backend up when none of its pods is left."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from vaplint.admission import may_reach
from vaplint.model.cluster import Cluster
from vaplint.model.gates import Gate, Params, ParamSource
from vaplint.model.objects import Crd, ObjectName, Workload
from vaplint.model.requests import BootRequest

BACKEND = "backend"  # the profile of these requests
_POD_CREATORS = {"DaemonSet": "daemon-set-controller", "StatefulSet": "statefulset-controller"}
_ADDED_LABELS = ("pod-template-*", "controller-revision-hash", "statefulset.kubernetes.io/*", "apps.kubernetes.io/*")
_ACCOUNTS = "system:serviceaccount:kube-system:"
_CONTROLLER = BootRequest(
    id="",
    operation="CREATE",
    group="",
    version="v1",
    resource="pods",
    user_prefix=_ACCOUNTS,
    groups=("system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"),
    impact="delay",
    profile=BACKEND,
)
_CREATE_CRD = BootRequest(
    id="param-crd",
    operation="CREATE",
    group="apiextensions.k8s.io",
    version="v1",
    resource="customresourcedefinitions",
    kind="CustomResourceDefinition",
    labels={},
    impact="outage",
    when="restore",
    effect="the paramKind's CRD cannot be installed",
    profile=BACKEND,
)
_CRD_REQUESTS = (
    _CREATE_CRD,
    replace(
        _CREATE_CRD, id="param-crd-status", operation="UPDATE", subresource="status", effect="it is not established"
    ),
)
_ORDERED_CRD_REQUESTS = tuple(
    replace(request, id=f"own-{request.id}", doubt="if the policy is applied before the CRD")
    for request in _CRD_REQUESTS
)


def workload_requests(workload: Workload) -> Iterator[BootRequest]:
    name, seen = workload.name, bool(workload.kind)
    pod = replace(
        _CONTROLLER,
        id=f"{name}/pod",
        kind="Pod",
        namespace=name.namespace,
        name_prefix=name.name if seen else "",
        labels=workload.labels,
        varying_labels=_ADDED_LABELS if seen else ("*",),
        user=_ACCOUNTS + _POD_CREATORS.get(workload.kind, "replicaset-controller") if seen else None,
        effect=f"{name} gets no pod",
    )
    # Nothing replaces a bare Pod, but whoever made it must make it again.
    yield replace(pod, user=None, user_prefix="", groups=None) if workload.kind == "Pod" else pod
    if workload.kind in ("Deployment", ""):
        yield replace(
            pod,
            id=f"{name}/replica-set",
            group="apps",
            resource="replicasets",
            kind="ReplicaSet",
            user=_ACCOUNTS + "deployment-controller",
            effect=f"{name} cannot roll out",
            doubt="" if seen else "if it is a Deployment",
        )
    bare = replace(pod, labels={}, varying_labels=())
    scheduler = replace(bare, user="system:kube-scheduler", groups=("system:authenticated",))
    yield replace(scheduler, id=f"{name}/binding", subresource="binding", effect="its pod stays Pending")
    kubelet = replace(pod, user=None, user_prefix="system:node:", groups=("system:nodes", "system:authenticated"))
    yield replace(
        kubelet, id=f"{name}/status", operation="UPDATE", subresource="status", effect="its pod never shows Ready"
    )
    if workload.mounts_token:
        yield replace(
            kubelet,
            id=f"{name}/token",
            resource="serviceaccounts",
            subresource="token",
            kind="ServiceAccount",
            name=workload.service_account if seen and workload.service_account else None,
            name_prefix="",
            labels={},
            varying_labels=(),
            effect="its pod cannot mount its token",
        )


def endpoints_request(service: ObjectName) -> BootRequest:
    own = {
        "kubernetes.io/service-name": service.name,
        "endpointslice.kubernetes.io/managed-by": "endpointslice-controller.k8s.io",
    }
    return replace(
        _CONTROLLER,
        id=f"{service}/endpoint-slice",
        operation="UPDATE",
        group="discovery.k8s.io",
        resource="endpointslices",
        kind="EndpointSlice",
        namespace=service.namespace,
        name_prefix=f"{service.name}-",
        labels=own,
        varying_labels=("*",),  # it inherits its Service's
        user=_ACCOUNTS + "endpointslice-controller",
        effect=f"Service {service} keeps dead addresses",
    )


def certificate_requests(service: ObjectName) -> Iterator[BootRequest]:
    """cert-manager writes these when it first issues a backend's certificate, or renews it."""
    base = replace(_CONTROLLER, namespace=service.namespace, user_prefix="system:serviceaccount:", groups=None)
    yield replace(
        base,
        id=f"{service}/certificate",
        resource="secrets",
        kind="Secret",
        labels={},
        varying_labels=("*cert-manager.io/*",),
        when="restore",
        effect=f"the certificate of {service} is not issued",
    )


def awaits_crd(params: Params) -> bool:
    """Whether the CRD may still have to be created while the policy is in force."""
    if params.crd:
        return not params.crd.place.document.live
    return params.source in (ParamSource.CRD_UNSEEN, ParamSource.CRD_MISSING)


def tells_crds_apart(gates: Iterable[Gate]) -> bool:
    """Unless some gate does, one request can stand for the creation of every CRD."""
    return any(
        any(rule.names for rule in (*gate.match.rules, *gate.match.excluded)) or gate.match.object_selector
        for gate in gates
        if may_reach(gate, _CREATE_CRD)
    )


def crd_requests(crd: Crd | None, by_name: bool) -> tuple[BootRequest, ...]:
    if crd is None:
        return _CRD_REQUESTS
    if not by_name:
        return _ORDERED_CRD_REQUESTS
    labels = crd.place.document.labels
    return tuple(replace(r, id=f"{r.id}/{crd.name}", name=crd.name, labels=labels) for r in _ORDERED_CRD_REQUESTS)


def every_request(cluster: Cluster) -> Iterator[BootRequest]:
    """All that some gate of the cluster might wait for."""
    backends = cluster.backends
    for workloads in (*backends.serving.values(), *backends.providers.values()):
        for workload in workloads:
            yield from workload_requests(workload)
    yield from map(endpoints_request, backends.serving)
    for service in backends.certified:
        yield from certificate_requests(service)
    by_name = tells_crds_apart(cluster.gates)
    awaited = dict.fromkeys(gate.params.crd for gate in cluster.policies if gate.params and awaits_crd(gate.params))
    yield from dict.fromkeys(request for crd in awaited for request in crd_requests(crd, by_name))
