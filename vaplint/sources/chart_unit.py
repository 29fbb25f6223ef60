"""A Helm chart with its values."""

import json
import os
import re
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from vaplint.model.documents import Document, Origin, Place, dig
from vaplint.model.locations import InputError, Unread
from vaplint.model.releases import ChartRelease, ValuesLayer
from vaplint.parse import FileOrigin, Index, open_source
from vaplint.settings.data import read_rules
from vaplint.sources.files import Files
from vaplint.sources.kustomize_build import below, write_below
from vaplint.sources.render.origins import HelmOrigin, KustomizeOrigin
from vaplint.sources.tools import OFFLINE, ToolError, ToolMissing, run_tool
from vaplint.sources.units import Unit

_SOURCE = re.compile(rb"# Source: [^/\n]+/([^\r\n]+)")
_MAX_UNPACKED = 50 << 20
_API_VERSIONS = [f"admissionregistration.k8s.io/v1/{action}AdmissionPolicy" for action in ("Validating", "Mutating")]


class ChartUnit(Unit):
    """`folder` is empty for a remote chart, which is made only when the network is allowed."""

    def __init__(self, folder: str, release: ChartRelease, workspace: Files) -> None:
        super().__init__(folder or release.chart)
        self._release, self._workspace, self._local = release, workspace, bool(folder)
        self._chart: Document | None = None
        self._vendored: list[Any] = []
        if self._local:
            try:
                self._read_dependencies()
            except InputError as error:
                self.faults.append(error.as_unread())

    def _read_dependencies(self) -> None:
        self._chart = chart = self._workspace.value(os.path.join(self.folder, "Chart.yaml"))
        listed = chart.data.get("dependencies")
        vendored = {
            os.path.relpath(path, self.folder).split(os.sep)[1]
            for path in self._files
            if path.startswith(os.path.join(self.folder, "charts", ""))
        }
        for index, entry in enumerate(listed if isinstance(listed, list) else ()):
            name = str(dig(entry, "name"))
            if any(re.fullmatch(rf"{re.escape(name)}(-v?\d.*\.tgz)?", found) for found in vendored):
                self._vendored.append(entry)
            elif release := self._dependency(Place(chart, ("dependencies", index)), entry):
                self.releases.append(release)

    def _dependency(self, place: Place, entry: Any) -> ChartRelease | None:
        defaults = os.path.join(self.folder, "values.yaml")
        own = self._workspace.value(defaults) if os.path.isfile(defaults) else None
        layers = (*([ValuesLayer(own.data, Place(own))] if own else []), *self._release.layers)
        switch = str(dig(entry, "condition") or "").split(",")[0].split(".")
        settings = [value for layer in layers if (value := dig(layer.values, *switch)) is not None]
        if settings and settings[-1] is False:
            return None
        key = str(dig(entry, "alias") or dig(entry, "name"))
        return ChartRelease(
            chart=str(dig(entry, "name")),
            repository=str(dig(entry, "repository") or ""),
            version=str(dig(entry, "version") or ""),
            name=self._release.name,
            namespace=self._release.namespace,
            document=place.document,
            version_place=place.at("version"),
            values_place=layers[-1].place.at(key) if layers else place,
            layers=tuple(
                ValuesLayer(v, layer.place.at(key)) for layer in layers if isinstance(v := layer.values.get(key), dict)
            ),
            values_complete=self._release.values_complete,
        )

    @cached_property
    def _files(self) -> dict[str, bytes]:
        files = {}
        for folder, below_it, names in os.walk(self.folder):
            below_it[:] = [name for name in below_it if not name.startswith(".")]
            for path in (os.path.join(folder, name) for name in names if name != "values.schema.json"):
                try:
                    files[path] = self._workspace.read(path)
                except InputError as error:
                    self.faults.append(Unread(error.as_unread().location, error.reason))
        return files

    @cached_property
    def _texts(self) -> list[bytes]:
        values = json.dumps([layer.values for layer in self._release.layers]).encode()
        return [
            values,
            *(
                _unpacked(text) if p.endswith(".tgz") else text
                for p, text in self._files.items()
                if not p.endswith(".md")
            ),
        ]

    def _mentions(self, strings: Collection[str]) -> bool:
        return not self._local or any(string.encode() in text for text in self._texts for string in strings)

    def may_hold(self, kinds: Collection[str] | None, mentioning: Collection[str]) -> bool:
        # Names are put together by templates, so only a chart that has a gate is rendered for them.
        return kinds is not None and self._mentions(kinds) and (not mentioning or self._mentions(mentioning))

    def may_hold_group(self, group: str) -> bool:
        return self._mentions([f"{group}/"])

    def has_objects(self) -> bool:
        return True

    def render(self) -> Index:
        if self._local and (self._chart is None or self._chart.text_at("type") == "library"):
            return Index()
        place = Place(self._chart) if self._chart else self._release.version_place
        if not self._release.values_complete:
            self.doubt = "some of the chart's values are out of sight"
        try:
            return open_source(place.locate().path, self._template(), "helm")
        except (ToolError, OSError) as error:
            advice = "install helm" if isinstance(error, ToolMissing) else "render it with its values, and check that"
            malformed = "parse error" in str(error).lower()
            self.faults.append(Unread(place.locate(), f"the chart was not rendered: {error}"[:400], malformed, advice))
        # What has no template action in it reads the same without helm.
        plain = (p for p, text in self._files.items() if p.endswith((".yaml", ".yml")) and b"{{" not in text)
        return Index.of([self._workspace.index(path) for path in sorted(plain)])

    def _template(self) -> bytes:
        import tempfile

        release = self._release
        with tempfile.TemporaryDirectory(prefix="vaplint-") as stage:
            command = [
                "helm",
                "template",
                "--include-crds",
                "--skip-tests",
                f"--namespace={release.namespace or 'default'}",
            ]
            command += [
                f"--kube-version={read_rules('kubernetes')['newest']}.0",
                *(f"--api-versions={v}" for v in _API_VERSIONS),
            ]
            for number, layer in enumerate(release.layers):
                write_below(stage, f"{number}.json", json.dumps(layer.values, ensure_ascii=False).encode())
                command.append(f"--values={os.path.join(stage, f'{number}.json')}")
            environment = {"KUBECONFIG": os.devnull, "HELM_PLUGINS": os.path.join(stage, "no-plugins")}
            command += self._stage(stage) if self._local else self._remote()
            try:
                return run_tool(command, environment | (OFFLINE if self._local else {}))
            except ToolError as error:
                raise type(error)(str(error).replace(stage, "")) from None

    def _stage(self, stage: str) -> list[str]:
        for path, content in self._files.items():
            write_below(stage, path, content)
        chart: Mapping[str, Any] = self._chart.data if self._chart else {}
        own = {**chart, "dependencies": self._vendored, "kubeVersion": ""}
        own |= {key: str(own[key]) for key in ("version", "appVersion") if key in own}
        write_below(stage, os.path.join(self.folder, "Chart.yaml"), json.dumps(own, ensure_ascii=False).encode())
        return ["--", self._name, below(stage, self.folder)]

    def _remote(self) -> list[str]:
        release = self._release
        version = [f"--version={release.version}"] if release.version else []
        if release.repository.startswith(("http://", "https://")):
            return [*version, f"--repo={release.repository}", "--", self._name, release.chart]
        registry = release.repository.removeprefix("oci://").rstrip("/")
        return [*version, "--", self._name, f"oci://{registry}/{release.chart}"]

    @property
    def _name(self) -> str:
        return re.sub(r"[^a-z0-9]+", "-", self._release.name.lower())[:53].strip("-") or "release"

    @cached_property
    def _values_place(self) -> Place:
        place = self._release.values_place
        with suppress(InputError):
            return place if place.keys else Place(self._workspace.value(os.path.join(self.folder, "values.yaml")))
        return place

    def origin_of(self, rendered: Document) -> Origin:
        origin = rendered.origin
        if not isinstance(origin, FileOrigin) or origin.provenance != "helm":
            return origin
        content = origin.chunk.source.content
        source = _SOURCE.match(content, max(content.rfind(b"# Source: ", 0, origin.chunk.end), 0))
        path = os.path.join(self.folder, source[1].decode(errors="replace")) if source else ""
        if self._local and path in self._files:
            template = self._files[path].decode(errors="replace")
            return HelmOrigin(rendered, self._workspace.show(path), template, self._values_place)
        place = Place(self._chart) if self._chart else self._release.values_place
        return KustomizeOrigin(rendered.data, None, (), place, place, "helm")


def _unpacked(archive: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(archive, _MAX_UNPACKED)
    except zlib.error:
        return b""
