"""The files of a Fleet bundle: which of them it holds, and what its overlays and its kustomization do to them."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from vaplint.model.documents import Place, dig, items_at, text_at, value_at
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.records import record
from vaplint.parse import dump_json, load_data
from vaplint.sources.apply import Edits, Manifests
from vaplint.sources.files import is_within, resolved
from vaplint.sources.go_globs import matches_name
from vaplint.sources.render.patches import patch_documents
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

FILE_NAMES = ("fleet.yaml", "fleet.yml")
OVERLAYS = "overlays"
Part = tuple[Manifests, tuple[Edits, ...]]
_PATCHES = ("patches", "patchesStrategicMerge", "patchesJson6902")
_WITHOUT_PATHS = ("namespace", "namePrefix", "nameSuffix", "commonLabels", "commonAnnotations", "labels", "images")
_WITHOUT_EFFECT = ("apiVersion", "kind", "metadata", "replicas")


@record(eq=False)
class BundleFiles:
    folder: str
    setup: Setup

    @cached_property
    def listing(self) -> Listing:
        return self.setup.walker.walk(self.folder, self.setup.repository.top_of(self.folder))

    @cached_property
    def definitions(self) -> list[str]:
        return [path for path in self.listing.manifests if os.path.basename(path) in FILE_NAMES]

    @cached_property
    def own(self) -> list[str]:
        """The YAML and JSON files that belong to no chart or bundle further down."""
        nested = {os.path.dirname(path) for path in (*self.definitions, *self.listing.charts)} - {self.folder}
        paths = (path for path in self.listing.manifests if path.endswith((".yaml", ".yml", ".json")))
        return [p for p in paths if p not in self.definitions and not any(is_within(p, own) for own in nested)]

    @cached_property
    def _not_ignored(self) -> list[str]:
        return [path for path in self.own if not self.is_ignored(path)]

    def is_ignored(self, path: str) -> bool:
        """A pattern of a .fleetignore is held against each name below it, and never against a path."""
        folder, patterns = self.folder, [".*"]
        for name in os.path.relpath(path, self.folder).split(os.sep):
            lines = self.setup.files.content(os.path.join(folder, ".fleetignore")).decode(errors="replace").splitlines()
            patterns += (line.rstrip() for line in lines if not line.startswith("#"))
            folder = os.path.join(folder, name)
            if any(matches_name(name, own) or (own == f"{name}/*" and folder != path) for own in patterns):
                return True
        return False

    def raw(self, overlays: Sequence[str], values_files: Sequence[str], uses: list[str]) -> Iterator[Part]:
        """Yields the plain files, after each overlay has replaced, added or patched some. Raises InputError."""
        kept = [path for path in self._not_ignored if path not in values_files]
        top = os.path.join(self.folder, OVERLAYS)
        files = {os.path.relpath(path, self.folder): path for path in kept if not is_within(path, top)}
        patches: dict[str, list[str]] = {}
        for overlay in (os.path.normpath(os.path.join(top, name)) for name in overlays):
            for path in (path for path in kept if is_within(path, overlay)):
                folder, name = os.path.split(os.path.relpath(path, overlay))
                target = os.path.join(folder, name.replace("_patch.", ".", 1))
                if "_patch." not in name:
                    files[target] = path
                    patches.pop(target, None)
                elif target in files:
                    patches.setdefault(target, []).append(path)
                    uses.append(path)
                else:
                    raise InputError(f"the bundle has no {target} to patch", Location(self.setup.files.show(path)))
        yield Manifests(tuple(path for name, path in files.items() if name not in patches)), ()
        for name, own in patches.items():
            yield Manifests((files[name],)), tuple(edits for path in own for edits in self._patch(files[name], path))

    def _patch(self, base: str, path: str) -> Iterator[Edits]:
        """Fleet's patch need not name its object, and kustomize's must."""
        files = self.setup.files
        document = next(files.index(base).find(None), None)
        if document and document.kind != "Secret":
            try:
                patch = load_data(files.text(path))
            except InputError as error:
                raise InputError(error.reason, Location(files.show(path))) from None
            if isinstance(patch, dict):
                metadata = patch["metadata"] if isinstance(patch.get("metadata"), dict) else {}
                identity = {"apiVersion": document.api_version, "kind": document.kind}
                patch = {**identity, **patch, "metadata": {"name": document.name, **metadata}}
            if patch:
                entry = {"target": {"kind": document.kind}, "patch": dump_json(patch)}
                yield Edits({"patches": [entry]}, Place(files.stub(path)))


def over_chart(path: str, setup: Setup, uses: list[str], unread: list[Unread]) -> tuple[Manifests, Edits]:
    """Splits a kustomization that Fleet lays over a chart into its own resources and its edits. Raises InputError."""
    top, folder = Place(setup.files.value(path)), os.path.dirname(path)
    fields: dict[str, Any] = {"patches": []}
    files, kustomizations = [], []
    uses.append(path)

    def not_read(place: Place) -> None:
        reason = "this is not applied to the chart that Fleet lays the kustomization over"
        unread.append(Unread(place.locate(), reason, advice="check the rendered output"))

    for key, value in top.document.data.items():
        if key in _WITHOUT_PATHS:
            fields[key] = value
        elif key in _PATCHES:
            fields["patches"] += (own for item in items_at(top, key) for own in _targeted(item, folder, setup, uses))
        elif key in ("resources", "bases"):
            for item in (item for item in items_at(top, key) if text_at(item) != "fleet-manifests.yaml"):
                own = resolved(folder, text_at(item))
                if setup.repository.holds(own) and os.path.isfile(own):
                    files.append(own)
                elif setup.repository.holds(own) and (inner := setup.walker.kustomization_in(own)):
                    kustomizations.append(inner)
                else:
                    not_read(item)
        elif value and key not in _WITHOUT_EFFECT:
            not_read(top.at(key))
    return Manifests(tuple(files), tuple(kustomizations)), Edits(fields, top)


def _targeted(item: Place, folder: str, setup: Setup, uses: list[str]) -> Iterator[dict[str, Any]]:
    """The chart and the resources are built apart, and only a patch with a target may find nothing to change."""
    text = text_at(item, "patch") or text_at(item, "path") or text_at(item)
    if not text_at(item, "patch") and "\n" not in text:
        path = resolved(folder, text)
        if not setup.repository.holds(path):
            raise InputError(f"{text} is outside the repository", item.locate())
        uses.append(path)
        text = setup.files.text(path)
        if faults := setup.files.index(path).all_faults():
            raise InputError(faults[0].reason, faults[0].location)
    if target := value_at(item, "target"):
        yield {"target": target, "patch": text}
        return
    for document in (document for document in patch_documents(text) if dig(document.data, "kind") != "Secret"):
        yield {"target": {"kind": document.kind, "name": document.name}, "patch": dump_json(document.data)}
