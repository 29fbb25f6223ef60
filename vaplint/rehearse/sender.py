"""Sends boot requests to a server, and puts in place the objects that they need."""

import re
from collections.abc import Collection, Mapping
from typing import Literal
from urllib.parse import quote

from vaplint.boot.calls import body_of, call_for, collection_path, concrete, crd_manifest, header_of, kind_of
from vaplint.kinds.manifests import Manifest
from vaplint.model.objects import Labels
from vaplint.model.records import record
from vaplint.model.requests import BootRequest
from vaplint.rehearse.client import Answer
from vaplint.rehearse.control_plane import ControlPlane
from vaplint.settings.builtin_kinds import built_in_kinds

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
DENIAL = re.compile(r"denied request|failed calling webhook|resulted in error|failed to configure|denied the request")


@record
class Reply:
    result: Literal["denied", "admitted", "not sent"]
    message: str = ""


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
                self.put(own.group, own.version, own.resource, own.namespace, own.name or "", own.labels, kind_of(own))

    def _install_crds(self, requests: Collection[BootRequest]) -> None:
        for group, resource in dict.fromkeys((request.group, request.resource) for request in requests):
            own = [request for request in requests if (request.group, request.resource) == (group, resource)]
            crd = crd_manifest(group, resource, kind_of(own[0]), (r.version for r in own), bool(own[0].namespace))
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
        body = {**header_of(group, version, kind), **body_of(resource, name, labels)}
        if self._client.send("POST", path, body).status == 409 and labels:
            self._client.send("PATCH", f"{path}/{quote(name, safe='')}", {"metadata": {"labels": dict(labels)}})

    def send(self, request: BootRequest) -> Reply:
        if request in self._unsendable or request.operation == "CONNECT":
            return Reply("not sent", self._unsendable.get(request, "CONNECT cannot be rehearsed"))
        own = concrete(request)
        method, path, body = call_for(own)
        dry = self._dry_run or own.operation == "DELETE" or own.resource == "customresourcedefinitions"
        answer = self._client.send(method, path + "?dryRun=All" * dry, body, own.user or "", own.groups or ())
        # Admission comes before the check for an existing object.
        if answer.ok or answer.status == 409:
            return Reply("admitted")
        if DENIAL.search(answer.message):
            return Reply("denied", answer.message)
        return Reply("not sent", "this server does not serve it" if answer.status == 404 else answer.message)
