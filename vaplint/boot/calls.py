"""Turns a boot request into a real call to an API server."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from vaplint.model.objects import Labels
from vaplint.model.requests import BootRequest
from vaplint.settings.data import read_rules

Manifest = dict[str, Any]


def collection_path(group: str, version: str, resource: str, namespace: str = "") -> str:
    parts = ("apis" if group else "api", group, version, namespace and "namespaces", namespace, resource)
    return "".join(f"/{quote(part, safe='')}" for part in parts if part)


def crd_manifest(group: str, plural: str, kind: str, versions: Iterable[str], namespaced: bool) -> Manifest:
    """It takes any content, and has no conversion webhook to call."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": {"api-approved.kubernetes.io": "unapproved"}},
        "spec": {
            "group": group,
            "scope": "Namespaced" if namespaced else "Cluster",
            "names": {"plural": plural, "kind": kind},
            "versions": [
                {"name": name, "served": True, "storage": not index, "schema": schema, "subresources": {"status": {}}}
                for index, name in enumerate(dict.fromkeys(versions))
            ],
        },
    }


def body_of(resource: str, name: str, labels: Labels | None) -> Manifest:
    template: Mapping[str, Any] = read_rules("rehearsal")["bodies"].get(resource, {})
    if resource == "customresourcedefinitions":
        plural, _, group = name.partition(".")
        template = crd_manifest(group, plural, plural.title().replace("-", "") + "Item", ["v1"], True)
    return {**template, "metadata": {**template.get("metadata", {}), "name": name, "labels": dict(labels or {})}}


def concrete(request: BootRequest) -> BootRequest:
    """One of the real requests that this one stands for."""
    own = "r" + hashlib.sha256(f"{request.profile}/{request.id}".encode()).hexdigest()[:6]
    suffix = ".rehearsal.example" if request.resource == "customresourcedefinitions" else ""
    usual = read_rules("rehearsal")["bodies"].get(request.resource, {}).get("metadata", {}).get("name")
    return replace(
        request,
        name=request.name or usual or request.name_prefix + own + suffix,
        user=request.user or request.user_prefix + "rehearsal",
        groups=request.groups or ("system:authenticated",),
        labels=request.labels or {},
        varying_labels=(),
    )


def kind_of(request: BootRequest) -> str:
    return request.kind or re.sub(r"\W", "", request.resource.title()) + "Item"


def header_of(group: str, version: str, kind: str) -> Manifest:
    return {"apiVersion": f"{group}/{version}".lstrip("/"), **({"kind": kind} if kind else {})}


def call_for(request: BootRequest) -> tuple[str, str, Manifest | None]:
    collection = collection_path(request.group, request.version, request.resource, request.namespace)
    name = request.name or ""
    path = "/".join(filter(None, (collection, quote(name, safe=""), request.subresource)))
    if request.operation == "DELETE":
        return "DELETE", path, None
    if request.operation == "UPDATE":
        return "PATCH", path, {}
    body = {
        **header_of(request.group, request.version, kind_of(request)),
        **body_of(request.path, name, request.labels),
    }
    if request.resource.endswith("accessreviews"):
        del body["metadata"]  # a review with a name is refused
    return "POST", path if request.subresource else collection, body
