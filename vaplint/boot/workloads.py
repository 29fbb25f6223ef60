"""The writes that bring a backend up, made from the entries of rules/workloads.yaml."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from vaplint.boot.profiles import boot_request
from vaplint.model.cluster import Backends
from vaplint.model.objects import ObjectName, Workload
from vaplint.model.requests import BootRequest

BACKEND = "backend"  # the profile of these requests
_SERVICE_NAME_LABEL = "kubernetes.io/service-name"


def workload_requests(workload: Workload, backends: Backends, *, serves: bool) -> Iterator[BootRequest]:
    """`serves` says that the workload stands behind a gate."""
    name, seen = workload.name, bool(workload.kind)
    prefix = name.name if seen else ""
    added = tuple(backends.needs["pod_labels"]) if seen else ("*",)
    document = workload.place.document
    subjects: dict[str, dict[str, Any]] = {
        "pod": {"name_prefix": prefix, "labels": workload.labels, "varying_labels": added},
        "binding": {"name_prefix": prefix, "labels": {}},
        "workload": {"name": name.name, "labels": document.labels if document.kind == workload.kind else None},
    }
    if workload.mounts_token:
        subjects["account"] = {"name": workload.service_account if seen else None, "labels": {}}
    for entry in backends.needs["requests"]:
        is_for_kind = "kinds" not in entry or (workload.kind or "unseen") in entry["kinds"]
        if entry["about"] in subjects and is_for_kind and (serves or not entry.get("backends")):
            yield replace(_request(entry, name, workload.doubt), **subjects[entry["about"]])


def service_requests(service: ObjectName, backends: Backends) -> Iterator[BootRequest]:
    """Yields the writes of the Service's EndpointSlice, and of its certificate if an issuer makes that."""
    own = backends.service_labels.get(service)
    varying = ("*",) if own is None else tuple(backends.needs["service_labels"])
    # A Service is made with its workloads, so it shares their doubt.
    doubt = next((workload.doubt for workload in backends.serving.get(service, ())), "")
    for entry in backends.needs["requests"]:
        if entry["about"] == "service":
            labels = {**(own or {}), **entry["labels"], _SERVICE_NAME_LABEL: service.name}
            request = _request(entry, service, doubt)
            yield replace(request, name_prefix=f"{service.name}-", labels=labels, varying_labels=varying)
        elif entry["about"] == "certificate" and service in backends.certified:
            yield _request(entry, service, doubt)


def _request(entry: Mapping[str, Any], owner: ObjectName, doubt: str) -> BootRequest:
    own = {
        "id": f"{owner}/{entry['id']}",
        "namespace": owner.namespace,
        "effect": entry.get("effect", "").format(name=owner),
    }
    return boot_request({**entry, **own}, BACKEND, entry.get("rare") or doubt)
