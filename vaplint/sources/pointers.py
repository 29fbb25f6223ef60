"""Flux Kustomizations, Flux instances and Argo CD Applications: objects that apply a path."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from vaplint.model.documents import Document, Inventory, Place, dig, items_at, text_at, value_at
from vaplint.model.releases import ChartRelease
from vaplint.sources.releases import argo_destination, argo_sources, source_of
from vaplint.sources.render.substitution import Variables
from vaplint.sources.values import data_of

POINTER_KINDS = ("Kustomization", "Application", "FluxInstance")
POINTER_GROUPS = ("kustomize.toolkit.fluxcd.io", "argoproj.io", "fluxcd.controlplane.io")
INSTANCE_CHART = "flux-instance"
_PASSED_ON = ("patches", "patchesStrategicMerge", "patchesJson6902", "images", "components", "namePrefix", "nameSuffix")


@dataclass(frozen=True, kw_only=True)
class Pointer:
    place: Place  # the mapping that has `path` and the patches
    path: str
    url: str = ""
    revision: str = ""
    source_name: str = ""
    edits: Mapping[str, Any] = field(default_factory=dict)  # as a kustomization's fields
    variables: Variables | None = None
    recursive: bool = True
    destination: str = ""  # another cluster


def pointers_in(document: Document, inventory: Inventory) -> Iterator[Pointer]:
    spec = Place(document, ("spec",))
    if document.group == POINTER_GROUPS[0] and value_at(spec, "sourceRef"):
        yield _flux(spec, inventory)
    elif document.group == POINTER_GROUPS[1]:
        yield from _argo(document)
    elif document.group == POINTER_GROUPS[2] and text_at(spec, "sync", "path"):
        yield Pointer(place=spec.at("sync"), path=text_at(spec, "sync", "path"), source_name="flux-system")


def instance_pointer(release: ChartRelease) -> Iterator[Pointer]:
    path = release.value("instance", "sync", "path")
    if release.chart == INSTANCE_CHART and isinstance(path, str):
        yield Pointer(place=release.place_of("instance", "sync"), path=path, source_name="flux-system")


def _edits(place: Place, namespace_key: str) -> dict[str, Any]:
    edits = {key: value_at(place, key) for key in _PASSED_ON if value_at(place, key)}
    if namespace := text_at(place, namespace_key):
        edits["namespace"] = namespace
    if labels := value_at(place, "commonMetadata", "labels"):
        edits["labels"] = [{"pairs": labels}]
    if isinstance(edits.get("images"), list):
        edits["images"] = list(map(_image, edits["images"]))
    return edits


def _image(entry: Any) -> Any:
    """Argo CD writes [old=]new:tag."""
    if not isinstance(entry, str):
        return entry
    old, _, new = entry.rpartition("=")
    name, _, tag = new.partition("@")[0].rpartition(":")
    return {"name": old or name or new, "newName": name or new, "newTag": tag if name else ""}


def _flux(spec: Place, inventory: Inventory) -> Pointer:
    name, path = text_at(spec, "sourceRef", "name"), text_at(spec, "path") or "."
    if text_at(spec, "sourceRef", "kind") == "ExternalArtifact":
        name, path = next(_copied_from(name, path, inventory), (name, path))
    source = source_of(spec.at("sourceRef"), inventory) if name != "flux-system" else None
    reference = dig(source.data, "spec", "ref") if source else None
    return Pointer(
        place=spec,
        path=path,
        url=source.text_at("spec", "url") if source else "",
        revision=next((str(v) for key in ("commit", "name", "tag", "branch") if (v := dig(reference, key))), ""),
        source_name=name,
        edits=_edits(spec, "targetNamespace"),
        variables=_variables(spec.at("postBuild"), inventory) if value_at(spec, "postBuild") else None,
        destination=text_at(spec, "kubeConfig", "secretRef", "name"),
    )


def _copied_from(artifact: str, path: str, inventory: Inventory) -> Iterator[tuple[str, str]]:
    """The source and the path in it that an ArtifactGenerator copies to this path of its artifact."""
    for generator in inventory.find(["ArtifactGenerator"], [artifact]):
        spec = Place(generator, ("spec",))
        sources = {f"@{text_at(entry, 'alias')}": text_at(entry, "name") for entry in items_at(spec, "sources")}
        own = (entry for entry in items_at(spec, "artifacts") if text_at(entry, "name") == artifact)
        for copy in (copy for entry in own for copy in items_at(entry, "copy")):
            alias, _, folder = text_at(copy, "from").removesuffix("**").partition("/")
            rest = posixpath.relpath(f"/{path}", text_at(copy, "to").removeprefix("@artifact") or "/")
            if alias in sources and not rest.startswith(".."):
                yield sources[alias], posixpath.join(folder, rest)


def _variables(post_build: Place, inventory: Inventory) -> Variables:
    values: dict[str, str] = {}
    complete = True
    for entry in items_at(post_build, "substituteFrom"):
        found = data_of(inventory, text_at(entry, "kind"), text_at(entry, "name"), post_build.document.namespace)
        complete &= found is not None
        values |= {key: text for key, (text, _) in (found or {}).items()}
    own = value_at(post_build, "substitute")
    for key, value in own.items() if isinstance(own, dict) else ():
        values[key] = str(value).lower() if isinstance(value, bool) else str(value)
    return Variables(tuple(sorted(values.items())), complete)


def _argo(document: Document) -> Iterator[Pointer]:
    spec, sources = argo_sources(document)
    for source in sources:
        if text_at(source, "path") and not text_at(source, "chart") and not value_at(source, "helm"):
            edits = _edits(source.at("kustomize"), "namespace")
            yield Pointer(
                place=source.at("kustomize") if edits else source,
                path=text_at(source, "path"),
                url=text_at(source, "repoURL"),
                revision=text_at(source, "targetRevision"),
                edits=edits,
                recursive=value_at(source, "directory", "recurse") is True,
                destination=argo_destination(spec),
            )
