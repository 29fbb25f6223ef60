"""Builds a kustomization, with all that it includes, with the real kustomize."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from itertools import chain
from operator import or_
from typing import Any

from vaplint.model.documents import Document, Place, dig
from vaplint.model.locations import ON_PATH, InputError, Unread
from vaplint.model.matching import has_placeholder
from vaplint.model.records import record
from vaplint.parse import Index, open_source
from vaplint.sources.apply import Apply, Chart, Variables
from vaplint.sources.files import path_of, shown_path_of
from vaplint.sources.kinds import Emits
from vaplint.sources.render.downloads import Downloads
from vaplint.sources.render.job import Capabilities, Job, Rendered
from vaplint.sources.render.kustomization import Kustomization
from vaplint.sources.render.marks import MARK, numbered, without_marks
from vaplint.sources.render.origins import KustomizeOrigin
from vaplint.sources.render.patches import UNPATCHED, Patch, patch_documents, patch_text, patches_in
from vaplint.sources.render.quick_build import ORIGIN_ANNOTATION, QuickBuild
from vaplint.sources.render.stage import Runner, Shortcut, Stage, staged
from vaplint.sources.render.substitution import substitute
from vaplint.sources.setup import Setup
from vaplint.sources.tools import ToolError, ToolMissing

_STAND_INS = "vaplint-stand-ins.yaml"
_GENERATED = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}
# A JSON patch, a patch's options or a replacement can give an object another kind.
_CHANGES_KIND = re.compile(
    r"""[\s"']/(kind|apiVersion)\b|path\W{1,4}(""|'')|(?i:allowKindChange)|(?i:fieldPaths)[^:]*:[^:]*(?<![\w.])(kind|apiVersion)\b(?!\\?"?:)"""
)


@record(eq=False)
class Build:
    parts: Sequence[Kustomization]  # the one to build, and then all that it includes
    inner: Sequence[tuple[Kustomization, Job]]  # jobs whose output is a resource of a part, such as its charts
    remote_charts: Sequence[Apply]  # the charts that are not in the build, and the releases of those that were pulled
    variables: Variables | None
    setup: Setup
    runner: Runner
    downloads: Downloads

    def job(self, key: object, definitions: frozenset[str]) -> Job:
        """`definitions` are the files of the kustomizations themselves."""
        jobs = [job for _, job in self.inner]
        own = frozenset(path for part in self.parts for path in (*part.resources, *part.patches, *part.other_files))
        objects = (path for part in self.parts for path in (*part.resources, *part.patches))
        gate_files = frozenset(filter(self.setup.shows_gate, objects)).union(*(job.gate_files for job in jobs))
        shows_gate = bool(gate_files) or any(job.shows_gate for job in jobs) or any(p.stand_ins for p in self.parts)
        unread = [entry for part in self.parts for entry in part.unread]
        sources = Index.of([self._resources, self._patch_files])
        return Job(
            key=("kustomize", key),
            render=lambda capabilities: self._render(capabilities, shows_gate),
            runs_tool=True,
            emits=reduce(or_, (job.emits for job in jobs), self._emits()),
            paths=self._own(definitions.union(own, *(job.paths for job in jobs))),
            bases=self._own(part.folder for part in self.parts[1:] if not part.is_component),
            gate_files=self._own(gate_files),
            shows_gate=shows_gate,
            asks_version=any(job.asks_version for job in jobs),
            asks_apis=frozenset[str]().union(*(job.asks_apis for job in jobs)),
            applies=tuple(
                map(self._unpatched, (*self.remote_charts, *(apply for job in jobs for apply in job.applies)))
            ),
            assumptions=tuple(chain(*(part.assumptions for part in self.parts), *(job.assumptions for job in jobs))),
            commented=tuple(own for own in sources.find(None, ["vaplint"]) if not self._is_pulled(own)),
            unread=tuple(
                map(self._relocated, (*unread, *sources.file_faults, *(e for job in jobs for e in job.unread)))
            ),
        )

    def _own(self, paths: Iterable[str]) -> frozenset[str]:
        return frozenset(path for path in paths if not self.downloads.root_of(path))

    def _is_pulled(self, document: Document) -> bool:
        return bool(self.downloads.root_of(path_of(document)))

    def _entry_of(self, path: str) -> Place | None:
        """Returns the line of the user's that brings in a downloaded file, or None for any other file."""
        if not self.downloads.root_of(path):
            return None
        listing = (part.pulled.get(path, part.place) for part in self.parts if path in (*part.resources, *part.patches))
        return next(listing, None) or next(
            (place for part in self.parts for place in part.pulled.values()), self.parts[0].place
        )

    def _relocated(self, entry: Unread) -> Unread:
        place = self._entry_of(os.path.abspath(entry.location.path))
        return replace(entry, location=place.locate(), broken=False) if place else entry

    @cached_property
    def _resources(self) -> Index:
        return Index.of([self.setup.files.index(path) for part in self.parts for path in part.resources])

    @cached_property
    def _patch_files(self) -> Index:
        return Index.of([self.setup.files.index(path) for part in self.parts for path in part.patches])

    @cached_property
    def _own_patch_files(self) -> Index:
        paths = (path for part in self.parts for path in part.patches if not self.downloads.root_of(path))
        return Index.of(list(map(self.setup.files.index, paths)))

    def _patch_texts(self, part: Kustomization) -> Mapping[str, bytes]:
        return {
            os.path.join(os.curdir, os.path.relpath(p, part.folder)): self.setup.files.content(p) for p in part.patches
        }

    @cached_property
    def _patches(self) -> list[Patch]:
        holders = ((fields, self._patch_texts(part)) for part in self.parts for fields in (part.safe, *part.plugins))
        return [patch for fields, texts in holders for patch in patches_in(fields, texts)]

    def _emits(self) -> Emits:
        texts = [part.safe_text for part in self.parts]
        texts += (chunk.text for chunk in self._patch_files.chunks)
        kinds, groups = set(self._resources.kinds()), set(self._resources.groups())
        if any(map(_may_change_kind, texts)) or any(map(has_placeholder, (*kinds, *groups))):
            return Emits()
        for part in self.parts:
            kinds.update(kind for key, kind in _GENERATED.items() if part.safe.get(key) or part.safe.get("generators"))
            for item in (item for _, objects in part.stand_ins for item in objects):
                kinds.add(item["kind"])
                groups.add(item["apiVersion"].rpartition("/")[0])
        return Emits(frozenset(kinds), frozenset({"", *groups}))

    def _unpatched(self, apply: Apply) -> Apply:
        """A remote chart is not in the build, so the build's patches do not reach it."""
        chart, gates = apply.source, self.setup.gates.names
        if isinstance(chart, Chart) and any(patch.may_change_chart(gates) for patch in self._patches):
            return replace(apply, source=replace(chart, release=replace(chart.release, doubt=UNPATCHED)))
        return apply

    def _render(self, capabilities: Capabilities, shows_gate: bool) -> Rendered:
        results = [job.render(capabilities) for _, job in self.inner]
        inner = {os.path.join(self.inner[n][0].folder, f"vaplint-{n}.yaml"): own for n, own in enumerate(results)}
        unread = tuple(entry for result in results for entry in result.unread)
        unbuilt = [result.objects for result in results if result.text is None]
        applies = (*self.remote_charts, *(apply for _, job in self.inner for apply in job.applies))
        lacks_chart = any(isinstance(apply.source, Chart) for apply in applies)
        incomplete = any(part.incomplete for part in self.parts) or bool(unbuilt) or lacks_chart
        try:
            files = self._files(inner, incomplete)
            resources = self._resource_files(files, inner)
            output = self._run(files, resources)
        except (ToolError, InputError) as error:
            objects = Index.of([self._as_written(), *(self._in_doubt(result.objects) for result in results)])
            return Rendered(objects, (*unread, self._failure(error, incomplete, shows_gate)))
        output = substitute(output, self.variables) if self.variables else output
        by_mark = numbered(resources)
        objects = open_source(
            shown_path_of(self.parts[0].place.document),
            output,
            "kustomize",
            exhaustive=self.setup.options.exhaustive,
            finish=lambda document: self._traced(document, inner, by_mark),
        )
        return Rendered(Index.of([objects, *map(self._in_doubt, unbuilt)]), unread, output)

    def _files(self, inner: Mapping[str, Rendered], incomplete: bool) -> dict[str, bytes]:
        files = {path: without_marks(own.text) for path, own in inner.items() if own.text and b"kind" in own.text}
        for part in self.parts:
            data = {**part.safe, **({"buildMetadata": ["originAnnotations"]} if part is self.parts[0] else {})}
            if stand_ins := {item["metadata"]["name"]: item for _, own in part.stand_ins for item in own}:
                files[os.path.join(part.folder, _STAND_INS)] = "\n---\n".join(
                    map(json.dumps, stand_ins.values())
                ).encode()
            added = [path for path in (*inner, os.path.join(part.folder, _STAND_INS)) if path in files]
            names = [os.path.basename(path) for path in added if os.path.dirname(path) == part.folder]
            # kustomize refuses a kustomization with nothing in it, so the key is always there.
            data["resources"] = [*(data.get("resources") or ()), *names]
            if incomplete:
                data["patches"] = list(_with_targets(data, self._patch_texts(part)))
                data.pop("patchesStrategicMerge", None)
            files |= {path: self.setup.files.read(path) for path in (*part.resources, *part.patches, *part.other_files)}
            files[os.path.join(part.folder, "kustomization.yaml")] = json.dumps(data, ensure_ascii=False).encode(
                errors="replace"
            )
        return files

    def _resource_files(self, files: Mapping[str, bytes], inner: Mapping[str, Rendered]) -> set[str]:
        """Returns the staged files that hold objects."""
        stand_ins = (os.path.join(part.folder, _STAND_INS) for part in self.parts if part.stand_ins)
        return files.keys() & chain(inner, stand_ins, *(part.resources for part in self.parts))

    def _run(self, files: Mapping[str, bytes], resources: set[str]) -> bytes:
        def shortcut(plain: Stage) -> Shortcut:
            quick = QuickBuild(plain, self.parts, resources)
            if self.setup.options.exhaustive:
                return quick.only_marked()
            return quick.shortcut(self._patches, keeps_kinds=self._emits().kinds is not None)

        arguments = (staged(self.parts[0].folder), "--load-restrictor", "LoadRestrictionsNone")
        for command in (("kustomize", "build"), ("kubectl", "kustomize")):
            try:
                return self.runner.run(Stage((*command, *arguments), files), shortcut)
            except ToolMissing:
                continue
        raise ToolMissing(f"neither kustomize nor kubectl is {ON_PATH}")

    def _failure(self, error: Exception, incomplete: bool, shows_gate: bool) -> Unread:
        missing = isinstance(error, ToolMissing)
        fetches = any(part.pulled for part in self.parts)
        return Unread(
            self.parts[0].place.locate(),
            f"{error}; its files were read without their patches",
            broken=shows_gate and not (missing or fetches or incomplete),
            advice="install kustomize or kubectl" if missing else "",
            shows_gate=shows_gate,
        )

    def _as_written(self) -> Index:
        files = self.setup.files
        paths = dict.fromkeys(path for part in self.parts for path in part.resources)
        exhaustive = self.setup.options.exhaustive
        return Index.of(
            [open_source(files.show(p), files.content(p), exhaustive=exhaustive, finish=self._doubted) for p in paths]
        )

    def _in_doubt(self, objects: Index) -> Index:
        return Index(documents=map(self._doubted, objects.find(None)))

    def _doubted(self, document: Document) -> Document:
        may_change = any(patch.may_change(document.kind, document.name) for patch in self._patches)
        if entry := self._entry_of(path_of(document)):
            document = Document(document.data, KustomizeOrigin(document.data, entry, self.parts[0].place))
        return replace(document, doubt=UNPATCHED if may_change else document.doubt, listed=False)

    def _traced(self, rendered: Document, inner: Mapping[str, Rendered], by_mark: Mapping[int, str]) -> Document:
        """Returns the object with the way back to the files that it was built from."""
        path, top = self._path_of(rendered, by_mark), self.parts[0].place
        data = {key: value for key, value in rendered.data.items() if key != MARK}
        origin = KustomizeOrigin(data, top, top, patch_files=self._own_patch_files)
        if path not in inner and os.path.basename(path) != _STAND_INS and (entry := self._entry_of(path)):
            origin = replace(origin, entry=entry)
        elif path in inner or any(path in part.resources for part in self.parts):
            holder = inner[path].objects if path in inner else self.setup.files.index(path)
            origin = replace(origin, written_in=holder)
        elif os.path.basename(path) == _STAND_INS:
            origin = replace(origin, provenance="library", entry=self._stand_in_entry(rendered) or top)
        else:
            owner = next((part.place for part in self.parts if part.folder == os.path.dirname(path)), None)
            origin = replace(origin, entry=owner or top)
        return Document(data, origin, doubt=origin.source.doubt if path in inner and origin.source else "")

    def _path_of(self, rendered: Document, by_mark: Mapping[int, str]) -> str:
        """Returns the staged file that an object comes from, by its mark or else by kustomize's annotation."""
        if isinstance(mark := rendered.data.get(MARK), int) and mark in by_mark:
            return by_mark[mark]
        fields = dict(re.findall(r"(?m)^(\w+): ['\"]?(.*?)['\"]?$", rendered.annotations.get(ORIGIN_ANNOTATION, "")))
        relative = fields.get("path") or fields.get("configuredIn") or rendered.annotations.get(MARK, "")
        return os.path.normpath(os.path.join(self.parts[0].folder, relative))

    def _stand_in_entry(self, rendered: Document) -> Place | None:
        entries = (entry for part in self.parts for entry in part.stand_ins)
        return next((p for p, own in entries if any(item["metadata"]["name"] in rendered.name for item in own)), None)


@lru_cache(maxsize=4096)
def _may_change_kind(text: str) -> bool:
    """A base is part of many builds, and is searched once."""
    return _CHANGES_KIND.search(text) is not None


def _with_targets(data: Mapping[str, Any], texts: Mapping[str, bytes]) -> Iterator[Any]:
    """A patch with no target must find its object. With a target, it passes over one that was left out."""
    for entry in (*(data.get("patchesStrategicMerge") or ()), *(data.get("patches") or ())):
        documents = [] if dig(entry, "target") else patch_documents(patch_text(entry, texts))
        if not documents and isinstance(entry, dict):
            yield entry
        for document in documents:
            target = {"kind": document.kind, "name": document.name.replace(".", r"\.")}
            yield {"patch": json.dumps(document.data, ensure_ascii=False), "target": target}
