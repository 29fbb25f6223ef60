"""Loads admission objects into the API server, and waits until they are in force.

Nothing reports that they are. So after each kind, a marker of that kind is made and watched for: the server
takes in the objects of one kind in order.
"""

import itertools
import select
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from vaplint.boot.calls import collection_path
from vaplint.kinds.admission_objects import GROUP
from vaplint.kinds.manifests import Manifest
from vaplint.kinds.policies import POLICY_KINDS
from vaplint.model.gates import WEBHOOK_KINDS
from vaplint.rehearse.client import Answer
from vaplint.rehearse.control_plane import ControlPlane, loopback_socket, mutating_policy_api
from vaplint.settings.builtin_kinds import built_in_kinds

_MARKER = "000-vaplint-marker"  # mutating webhooks are called in the order of their names
# A deleted marker stays in force for up to a second, so no loader may use the name of another's.
_MARKER_NUMBERS = itertools.count(1)
_INFORMER_SECONDS = 0.5
_EMPTY_PATCH = "[JSONPatch{}].filter(patch, false)"  # a bare [] has the wrong type
NO_MUTATION = {
    "reinvocationPolicy": "Never",
    "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": _EMPTY_PATCH}}],
}


def manifest(kind: str, name: str, **fields: object) -> Manifest:
    return {"kind": kind, "metadata": {"name": name}, **fields}


def _rule(group: str, resource: str) -> Manifest:
    return {"apiGroups": [group], "apiVersions": ["*"], "operations": ["CREATE"], "resources": [resource]}


class GateLoader:
    def __init__(self, plane: ControlPlane) -> None:
        self._plane, self._client = plane, plane.client
        self._loaded: list[Manifest] = []

    def load(self, manifests: Sequence[Manifest]) -> list[tuple[Manifest, str]]:
        """Returns what the server refused, and why. Webhooks go first, since a policy can deny them."""
        refused: list[tuple[Manifest, str]] = []
        for kind in (*WEBHOOK_KINDS, *POLICY_KINDS):
            own = [m for m in manifests if m["kind"].removesuffix("Binding") == kind]
            answers = [(m, self.create(m)) for m in own]
            self._loaded += (m for m, answer in answers if answer.ok)
            refused += ((m, answer.message) for m, answer in answers if not answer.ok)
            if any(answer.ok for _, answer in answers):
                self._settle(kind)
        return refused

    def unload(self, *, next_kind: str = "") -> None:
        """There is no need to wait for `next_kind`, if that is about to be loaded."""
        loaded, self._loaded = self._loaded, []
        for kind in reversed((*WEBHOOK_KINDS, *POLICY_KINDS)):
            own = [m for m in loaded if m["kind"].removesuffix("Binding") == kind]
            for entry in own:
                self._delete(entry)
            if own and kind != next_kind:
                self._settle(kind)

    def _path(self, kind: str) -> str:
        version = mutating_policy_api(self._plane.assets.version) if kind.startswith(POLICY_KINDS[1]) else "v1"
        return collection_path(GROUP, version or "v1", built_in_kinds()[GROUP, kind].plural)

    def create(self, entry: Manifest, port: int = 0) -> Answer:
        """Whatever a webhook named, it calls a loopback port."""
        harmless = {
            "clientConfig": {"url": f"https://127.0.0.1:{port or self._plane.dead_port}/"},
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
        if "webhooks" in entry:
            entry = {**entry, "webhooks": [webhook | harmless for webhook in entry["webhooks"]]}
        return self._client.send("POST", self._path(entry["kind"]), entry)

    def _delete(self, entry: Manifest) -> None:
        self._client.send("DELETE", f"{self._path(entry['kind'])}/{entry['metadata']['name']}")

    def _settle(self, kind: str) -> None:
        name = f"{_MARKER}-{next(_MARKER_NUMBERS)}"
        if kind in WEBHOOK_KINDS:
            self._settle_webhooks(kind, name)
        else:
            self._settle_policies(kind, name)

    def _settle_webhooks(self, kind: str, name: str) -> None:
        """The marker fails open, and is seen when it calls a port of ours."""
        selector = {"matchLabels": {"marker": name}}
        entry = {
            "name": "marker.vaplint.example",
            "failurePolicy": "Ignore",
            "timeoutSeconds": 1,
            "objectSelector": selector,
        }
        marker = manifest(kind, name, webhooks=[{**entry, "rules": [_rule("", "configmaps")]}])
        probe = {"metadata": {"name": name, "labels": {"marker": name}}}
        with loopback_socket() as listener, ThreadPoolExecutor(1) as pool:
            listener.listen()
            self.create(marker, listener.getsockname()[1])

            def is_called() -> bool:
                call = pool.submit(self._client.send, "POST", "/api/v1/namespaces/default/configmaps?dryRun=All", probe)
                called = False
                while not call.done():
                    if select.select([listener], [], [], 0.002)[0]:
                        with suppress(OSError):
                            listener.accept()[0].close()
                        called = True
                # A condition that fails stops the request before any validating webhook is called.
                if not called and "resulted in error" in call.result().message:
                    time.sleep(_INFORMER_SECONDS)
                    return True
                return called

            self._plane.wait_for(is_called, "webhooks to take effect", 30)
        self._delete(marker)

    def _settle_policies(self, kind: str, name: str) -> None:
        """The marker matches a resource that no webhook sees, and its name comes back in the answer."""
        spec: Manifest = {
            "matchConstraints": {
                "resourceRules": [{**_rule(GROUP, "validatingwebhookconfigurations"), "resourceNames": [name]}]
            }
        }
        binding: Manifest = {"policyName": f"{name}-policy"}
        if kind == POLICY_KINDS[0]:
            spec["validations"], binding["validationActions"] = [{"expression": "false"}], ["Warn"]
        else:
            spec |= {**NO_MUTATION, "matchConditions": [{"name": "fails", "expression": "object.absent == 1"}]}
        markers = [manifest(kind, f"{name}-policy", spec=spec), manifest(f"{kind}Binding", name, spec=binding)]
        for marker in markers:
            self.create(marker)

        def is_seen() -> bool:
            answer = self._client.send(
                "POST", f"{self._path(WEBHOOK_KINDS[0])}?dryRun=All", manifest(WEBHOOK_KINDS[0], name)
            )
            return f"{name}-policy" in f"{answer.warnings}{answer.body}"

        self._plane.wait_for(is_seen, "policies to take effect", 30)
        for marker in markers:
            self._delete(marker)
