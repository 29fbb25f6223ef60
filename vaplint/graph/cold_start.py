"""The writes that a gate may wait for: those of its backend, and those that install its paramKind's CRD."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from vaplint.admission import may_reach
from vaplint.boot.workloads import BACKEND, service_requests, workload_requests
from vaplint.model.cluster import Cluster
from vaplint.model.gates import Gate, Params, ParamSource
from vaplint.model.objects import Crd
from vaplint.model.requests import BootRequest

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
    for serves, groups in ((True, backends.serving), (False, backends.providers)):
        for workload in (workload for workloads in groups.values() for workload in workloads):
            yield from workload_requests(workload, backends, serves=serves)
    for service in backends.serving:
        yield from service_requests(service, backends)
    by_name = tells_crds_apart(cluster.gates)
    awaited = dict.fromkeys(gate.params.crd for gate in cluster.policies if gate.params and awaits_crd(gate.params))
    yield from dict.fromkeys(request for crd in awaited for request in crd_requests(crd, by_name))
