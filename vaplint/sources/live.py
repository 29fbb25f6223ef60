"""Reads a cluster through the user's kubectl. It only lists, and never asks for Secrets."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.engines import EngineInputs
from vaplint.model.locations import InputError
from vaplint.parse import dump_yaml
from vaplint.settings.builtin_kinds import built_in_kinds
from vaplint.sources import dump_info
from vaplint.sources.slim import slim
from vaplint.sources.tools import ToolError, in_parallel, run_tool

Progress = Callable[[str], None] | None
Kind = tuple[str, str]  # group and kind
_ADMISSION = "admissionregistration.k8s.io"
_CRD: Kind = ("apiextensions.k8s.io", "CustomResourceDefinition")
_BUILT_IN: list[Kind] = [
    _CRD,
    *(("", kind) for kind in ("Namespace", "Node", "Service")),
    *(("apps", kind) for kind in ("Deployment", "DaemonSet", "StatefulSet")),
    ("apiregistration.k8s.io", "APIService"),
]
_CERTIFICATE: Kind = ("cert-manager.io", "Certificate")


class _Reader:
    def __init__(self, context: str | None, progress: Progress, engines: Sequence[EngineInputs]) -> None:
        self._command = ["kubectl", "--request-timeout=60s", *([f"--context={context}"] if context else [])]
        self._progress = progress
        self._engines = engines
        self.objects: dict[Kind, list[dict[str, Any]]] = {}
        self.unread: dict[str, str] = {}
        self.not_served: set[str] = set()
        self._discovered: dict[str, Any] = {}

    def kubectl(self, *arguments: str) -> Any:
        try:
            return json.loads(run_tool([*self._command, *arguments], {}, seconds=300))
        except ValueError:
            raise ToolError("kubectl printed no JSON") from None

    def list_all(self, resources: dict[Kind, str]) -> None:
        wanted = [entry for entry in resources.items() if entry[0] not in self.objects]
        in_parallel(lambda entry: self._list(*entry), wanted, workers=6)

    def _list(self, kind: Kind, resource: str) -> None:
        if self._progress:
            self._progress(f"listing {resource}")
        try:
            items = dig(self.kubectl("get", resource, "--all-namespaces", "--output=json"), "items")
        except ToolError as error:
            if self._is_not_served(kind):
                self.objects[kind] = []
                self.not_served.add(kind[1])
            else:
                self.unread[resource] = str(error).removeprefix("kubectl failed: ")[:200]
        else:
            self.objects[kind] = [slim(item, self._engines) for item in items or ()]

    def _is_not_served(self, kind: Kind) -> bool:
        """Says whether discovery shows that the server has no such kind. It is False when discovery fails."""
        # `kubectl api-resources` fails while any aggregated API is down, so only this kind's group is asked.
        group, name = kind
        paths = ["/api/v1"]
        if group:
            groups = dig(self._discover("/apis"), "groups")
            if not isinstance(groups, list):
                return False
            paths = [f"/apis/{v['groupVersion']}" for own in groups if own["name"] == group for v in own["versions"]]
        lists = (dig(self._discover(path), "resources") for path in paths)
        return all(isinstance(served, list) and all(entry["kind"] != name for entry in served) for served in lists)

    def _discover(self, path: str) -> Any:
        if path not in self._discovered:
            try:
                self._discovered[path] = self.kubectl("get", "--raw", path)
            except ToolError:
                self._discovered[path] = None
        return self._discovered[path]


def read_cluster(context: str | None, progress: Progress, engines: Sequence[EngineInputs]) -> bytes:
    """Returns a dump that `check` reads. Raises InputError when the cluster cannot be reached."""
    reader = _Reader(context, progress, engines)
    try:
        version = str(dig(reader.kubectl("version", "--output=json"), "serverVersion", "gitVersion") or "")
    except ToolError as error:
        raise InputError(f"cannot read the cluster: {error}") from None
    resources = {kind: ".".join(filter(None, (info.plural, kind[0]))) for kind, info in built_in_kinds().items()}
    reader.list_all({kind: name for kind, name in resources.items() if kind[0] == _ADMISSION or kind in _BUILT_IN})
    if not reader.objects:
        raise InputError(f"cannot read the cluster: {next(iter(reader.unread.values()))}")
    for crd in reader.objects.get(_CRD, ()):
        resources[crd["spec"]["group"], crd["spec"]["names"]["kind"]] = crd["metadata"]["name"]
    params = set(_param_kinds([item for items in reader.objects.values() for item in items])) - {("", "Secret")}
    extra = {kind for kind in resources if kind == _CERTIFICATE or kind in params or _is_for_engine(kind, engines)}
    reader.list_all({kind: resources[kind] for kind in extra})
    complete = {kind for _, kind in reader.objects}
    if _CRD in reader.objects:
        # A kind that has no CRD has no objects.
        named = {(group, kind) for engine in engines for group, kinds in engine.live_kinds.items() for kind in kinds}
        complete |= {kind for _, kind in named - resources.keys()}
    items = [item for kind in sorted(reader.objects) for item in reader.objects[kind]]
    documents = (
        dump_info.record(version, complete, reader.not_served, reader.unread),
        {"apiVersion": "v1", "kind": "List", "items": items},
    )
    return "---\n".join(map(dump_yaml, documents)).encode()


def _is_for_engine(kind: Kind, engines: Sequence[EngineInputs]) -> bool:
    group, name = kind
    wanted = (engine.live_kinds[group] for engine in engines if group in engine.live_kinds)
    return any(not kinds or name in kinds for kinds in wanted)


def _param_kinds(objects: Sequence[dict[str, Any]]) -> Iterator[Kind]:
    for item in objects:
        if param := dig(item, "spec", "paramKind"):
            yield str(param.get("apiVersion")).rpartition("/")[0], str(param.get("kind"))
