"""Flux Kustomizations, and the FluxInstance that makes the first of them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Document, Place, items_at, text_at, value_at
from vaplint.model.locations import Unread
from vaplint.model.matching import is_encrypted
from vaplint.model.releases import as_text
from vaplint.sources.apply import Apply, Chart, Edits, Manifests, Variables
from vaplint.sources.deployers.deployer import Context, Deployer, label_of, without_source
from vaplint.sources.deployers.flux_sources import (
    BOOTSTRAP_SOURCE,
    SourcePath,
    artifact_filter,
    folders_gathered_in,
    included_below,
    trace,
)
from vaplint.sources.deployers.paths import elsewhere, with_kustomizations
from vaplint.sources.fields import unknown_fields
from vaplint.sources.inner import UNKNOWN
from vaplint.sources.remote import RemoteFolder
from vaplint.sources.repository import below

_INSTANCE_CHART = "flux-instance"
_PASSED_ON = ("patches", "patchesStrategicMerge", "patchesJson6902", "images", "namePrefix", "nameSuffix")


def _read(document: Document, context: Context) -> Iterator[Apply]:
    spec, label = Place(document, ("spec",)), label_of("Flux", document)
    if document.stored:
        return
    if document.kind == "FluxInstance" and value_at(spec, "sync"):
        yield _sync(spec.at("sync"), text_at(spec, "sync", "path"), label, context)
    elif value_at(spec, "sourceRef"):
        yield from (_kustomization(spec, path, label, context) for path in _applied_paths(spec, context))
    elif document.kind == "Kustomization":
        yield from without_source(spec, label, "flux")


def _repositories(document: Document, context: Context) -> Iterator[str]:
    spec = Place(document, ("spec",))
    for path in _applied_paths(spec, context):
        yield text_at(spec, "sync", "url") or trace(spec.at("sourceRef"), path, context).url


def _applied_paths(spec: Place, context: Context) -> list[str]:
    """Flux applies all the folders below a path that has no kustomization. Components count from the path itself."""
    path = _stated_path(spec)
    gathered = [] if value_at(spec, "components") else folders_gathered_in(path, spec.at("sourceRef"), context)
    return gathered or [path]


def _stated_path(spec: Place) -> str:
    return text_at(spec, "path") or "."


def _read_release(apply: Apply, context: Context) -> Iterator[Apply]:
    if isinstance(apply.source, Chart) and (release := apply.source.release).chart == _INSTANCE_CHART:
        path = release.value("instance", "sync", "path")
        if isinstance(path, str) and not release.document.stored:
            yield _sync(release.place_of("instance", "sync"), path, "Flux FluxInstance", context)


def _sync(place: Place, path: str, label: str, context: Context) -> Apply:
    return _path(SourcePath(BOOTSTRAP_SOURCE, None, path or "."), place, label, context)


def _path(origin: SourcePath, place: Place, label: str, context: Context) -> Apply:
    setup = context.setup
    root = origin.root(place.document, context)
    if root is None:
        components = tuple(map(text_at, items_at(place, "components")))
        remote = RemoteFolder(origin.url, origin.path, origin.revision, origin.name, components=components)
        return elsewhere(remote, label, place, setup, is_own=origin.is_bootstrap)
    folder = below(root, origin.path)
    unread = tuple(included_below(origin))
    if (kustomization := setup.walker.kustomization_in(folder)) and origin.is_copied(kustomization, root):
        source = Manifests(kustomizations=(kustomization,))
    elif os.path.isdir(folder):
        listing, keeps = setup.repository.listing(folder), artifact_filter(origin.source, root, context)
        source = with_kustomizations(
            listing, lambda path: _is_scanned(path) and keeps(path) and origin.is_copied(path, root), setup
        )
        unread += tuple(listing.unread)
    else:
        source = Manifests((folder,))
    return Apply(source=source, label=label, place=place, folder=folder, unread=unread)


def _with_copies(apply: Apply, origin: SourcePath) -> Apply:
    """What else an ArtifactGenerator copies there is judged where it stands."""
    if not origin.copies:
        return apply
    reason, advice = "this copy was not laid over the other files of its artifact", "check the cluster with --cluster"
    unread = (Unread(copy.place.locate(), reason, advice=advice, shows_gate=False) for copy in origin.copies)
    return replace(apply, unread=(*apply.unread, *unread), open_ended=True)


def _is_scanned(path: str) -> bool:
    return path.endswith((".yaml", ".yml", f"{os.sep}Kustomization"))


def _kustomization(spec: Place, path: str, label: str, context: Context) -> Apply:
    origin = trace(spec.at("sourceRef"), path, context)
    apply = _with_copies(_path(origin, spec, label, context), origin)
    fields = {key: value_at(spec, key) for key in _PASSED_ON if value_at(spec, key)} | common_metadata(spec)
    if namespace := text_at(spec, "targetNamespace"):
        fields["namespace"] = namespace
    components = [os.path.join(apply.folder, text_at(entry)) for entry in items_at(spec, "components")]
    if value_at(spec, "ignoreMissingComponents"):
        components = list(filter(os.path.exists, components))
    if components and apply.folder:
        fields["components"] = components
    return replace(
        apply,
        edits=(Edits(fields, spec, in_place=path == _stated_path(spec)),) if fields else (),
        variables=_variables(spec.at("postBuild"), context) if value_at(spec, "postBuild") else None,
        destination=destination_of(spec),
        owner_labels=owner_labels(spec.document),
        unread=(*apply.unread, *unknown_fields(spec, "flux", "Kustomization")),
    )


def common_metadata(spec: Place) -> dict[str, Any]:
    """Returns `commonMetadata` as the fields of a kustomization."""
    labels = value_at(spec, "commonMetadata", "labels")
    return {"labels": [{"pairs": labels}]} if labels else {}


def owner_labels(owner: Document) -> tuple[tuple[str, str], ...]:
    """Returns the labels by which Flux marks what a Kustomization or a HelmRelease applies."""
    return (f"{owner.group}/name", owner.name), (f"{owner.group}/namespace", owner.namespace or UNKNOWN)


def destination_of(spec: Place) -> str:
    return text_at(spec, "kubeConfig", "secretRef", "name") or text_at(spec, "kubeConfig", "configMapRef", "name")


def _variables(post_build: Place, context: Context) -> Variables:
    values: dict[str, str] = {}
    complete = True
    for entry in items_at(post_build, "substituteFrom"):
        kind = text_at(entry, "kind")
        found = context.data_of(kind, text_at(entry, "name"), post_build.document.namespace)
        complete &= found is not None
        for name, (text, _) in (found or {}).items():
            values[name] = context.setup.concealer.text(text) if kind == "Secret" else text
    own = value_at(post_build, "substitute")
    values |= {name: as_text(value) for name, value in (own.items() if isinstance(own, dict) else ())}
    # Flux decrypts a value before it is used, so the variable stays as one whose value is not known.
    values |= {name: f"${{{name}}}" for name, text in values.items() if is_encrypted(text)}
    pairs = sorted((name, text.replace("\n", "")) for name, text in values.items())
    return Variables(tuple(pairs), complete, always=text_at(post_build, "substituteStrategy") == "Always")


DEPLOYER = Deployer(read=_read, repositories=_repositories, read_release=_read_release)
