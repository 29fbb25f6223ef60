"""Turns boot requests into real calls, and puts in place the objects that those need."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal
from urllib.parse import quote

from vaplint.kinds.manifests import Manifest
from vaplint.model.objects import Labels
from vaplint.model.requests import BootRequest
from vaplint.rehearse.client import Answer
from vaplint.rehearse.control_plane import ControlPlane
from vaplint.settings.builtin_kinds import built_in_kinds
from vaplint.settings.data import read_rules

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
DENIAL = re.compile(r"denied request|failed calling webhook|resulted in error|failed to configure|denied the request")


@dataclass(frozen=True)
class Reply:
    result: Literal["denied", "admitted", "not sent"]
    message: str = ""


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


class Sender:
    def __init__(self, plane: ControlPlane, *, dry_run: bool = True) -> None:
        """A dry run passes through all of admission and changes nothing, so it can be repeated."""
        self._plane, self._client, self._dry_run = plane, plane.client, dry_run
        self._unsendable: dict[BootRequest, str] = {}

    def prepare(
        self,
        requests: Collection[BootRequest],
        namespaces: Mapping[str, Labels],
        held_back: Collection[tuple[str, str]] = (),
    ) -> None:
        """Call it before any gate is loaded. `held_back` has the group and kind of CRDs that must stay absent."""
        for name in sorted({request.namespace for request in requests} - {""} | namespaces.keys()):
            self.put("", "v1", "namespaces", "", name, namespaces.get(name))
        held_groups = {group for group, _ in held_back}
        for request in requests:
            about_crd = request.resource == "customresourcedefinitions" and request.operation != "CREATE"
            if (request.group, request.kind) in held_back or (
                about_crd and (request.name or "").partition(".")[2] in held_groups
            ):
                self._unsendable[request] = "it needs the CRD that is held back"
        sendable = [request for request in requests if request not in self._unsendable]
        groups = self._client.send("GET", "/apis").body["groups"]
        built_in = {*(group for group, _ in built_in_kinds()), *(group["name"] for group in groups)}
        self._install_crds([request for request in sendable if request.group not in built_in])
        for request in sendable:
            if request.operation != "CREATE" or request.subresource:
                own = concrete(request)
                self.put(own.group, own.version, own.resource, own.namespace, own.name or "", own.labels, _kind(own))

    def _install_crds(self, requests: Collection[BootRequest]) -> None:
        for group, resource in dict.fromkeys((request.group, request.resource) for request in requests):
            own = [request for request in requests if (request.group, request.resource) == (group, resource)]
            crd = crd_manifest(group, resource, _kind(own[0]), (r.version for r in own), bool(own[0].namespace))
            self.install(crd)

    def install(self, crd: Manifest) -> Answer:
        answer, spec = self._client.send("POST", CRDS, crd), crd["spec"]
        if answer.ok:
            discovery = collection_path(spec["group"], spec["versions"][0]["name"], "")
            plural = repr(spec["names"]["plural"])
            self._plane.wait_for(lambda: plural in str(self._client.send("GET", discovery).body), "a CRD", 30)
        return answer

    def put(
        self, group: str, version: str, resource: str, namespace: str, name: str, labels: Labels | None, kind: str = ""
    ) -> None:
        path = collection_path(group, version, resource, namespace)
        body = {**_header(group, version, kind), **body_of(resource, name, labels)}
        if self._client.send("POST", path, body).status == 409 and labels:
            self._client.send("PATCH", f"{path}/{quote(name, safe='')}", {"metadata": {"labels": dict(labels)}})

    def send(self, request: BootRequest) -> Reply:
        if request in self._unsendable or request.operation == "CONNECT":
            return Reply("not sent", self._unsendable.get(request, "CONNECT cannot be rehearsed"))
        own = concrete(request)
        method, path, body = _call(own)
        dry = self._dry_run or own.operation == "DELETE" or own.resource == "customresourcedefinitions"
        answer = self._client.send(method, path + "?dryRun=All" * dry, body, own.user or "", own.groups or ())
        # Admission comes before the check for an existing object.
        if answer.ok or answer.status == 409:
            return Reply("admitted")
        if DENIAL.search(answer.message):
            return Reply("denied", answer.message)
        return Reply("not sent", "this server does not serve it" if answer.status == 404 else answer.message)


def _kind(request: BootRequest) -> str:
    return request.kind or re.sub(r"\W", "", request.resource.title()) + "Item"


def _header(group: str, version: str, kind: str) -> Manifest:
    return {"apiVersion": f"{group}/{version}".lstrip("/"), **({"kind": kind} if kind else {})}


def _call(request: BootRequest) -> tuple[str, str, Manifest | None]:
    collection = collection_path(request.group, request.version, request.resource, request.namespace)
    name = request.name or ""
    path = "/".join(filter(None, (collection, quote(name, safe=""), request.subresource)))
    if request.operation == "DELETE":
        return "DELETE", path, None
    if request.operation == "UPDATE":
        return "PATCH", path, {}
    body = {**_header(request.group, request.version, _kind(request)), **body_of(request.path, name, request.labels)}
    if request.resource.endswith("accessreviews"):
        del body["metadata"]  # a review with a name is refused
    return "POST", path if request.subresource else collection, body
