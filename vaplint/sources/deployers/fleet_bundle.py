"""What one Fleet bundle applies with one choice of its customizations."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Place, items_at, text_at, value_at
from vaplint.model.locations import InputError, Unread
from vaplint.model.objects import MANAGED_BY_HELM
from vaplint.model.releases import as_text
from vaplint.model.tri import MAYBE
from vaplint.sources.apply import Apply, Chart, Manifests
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.deployers.fleet_files import BundleFiles, over_chart
from vaplint.sources.deployers.namespaces import created_namespace
from vaplint.sources.deployers.paths import local_chart
from vaplint.sources.inner import UNKNOWN
from vaplint.sources.repository import below
from vaplint.sources.values import Values

_REFERENCES = {"configMapKeyRef": "ConfigMap", "secretKeyRef": "Secret"}
_POD_SECURITY = "pod-security.kubernetes.io/"  # older releases of Fleet set these labels, and newer ones refuse to


def bundle_applies(
    files: BundleFiles, options: Sequence[Place], namespace: str, label: str, context: Context
) -> list[Apply]:
    """`options` are the fleet.yaml and then the customizations. `namespace` is one that the GitRepo forces."""
    # Fleet installs every bundle with helm, and reads this switch only at the top of the file.
    created = "" if value_at(options[0], "createNamespace") is False else _namespace(options, namespace)
    try:
        applies = _applies(files, options, namespace, label, context)
        return [replace(own, creates_namespace=created, owner_labels=MANAGED_BY_HELM) for own in applies]
    except InputError as error:
        return [Apply(source=None, label=label, place=options[-1], unread=(replace(error.as_unread(), broken=False),))]


def labelled_namespace(
    options: Sequence[Place], customizations: Sequence[Place], namespace: str, label: str
) -> Iterator[Apply]:
    """Yields the bundle's namespace, if it has labels. Fleet gives every cluster the labels of all customizations."""
    fields = (own.at("namespaceLabels") for own in (options[0], *customizations))
    if places := [place for place in fields if isinstance(value_at(place), dict)]:
        labels = {key: as_text(value) for place in places for key, value in value_at(place).items()}
        labels |= {key: UNKNOWN for key in labels if key.startswith(_POD_SECURITY)}
        yield created_namespace(_namespace(options, namespace) or "default", {"labels": labels}, places[-1], label)


def _namespace(options: Sequence[Place], forced: str) -> str:
    return forced or text_at(_last(options, "namespace")) or text_at(_last(options, "defaultNamespace"))


def _last(options: Sequence[Place], *keys: str) -> Place:
    return next((own for own in reversed(options) if text_at(own, *keys)), options[0]).at(*keys)


def _path(folder: str, place: Place) -> str:
    return below(folder, text_at(place).replace("\0", ""))


def values_files(folder: str, options: Sequence[Place]) -> list[str]:
    return [_path(folder, item) for own in options for item in items_at(own, "helm", "valuesFiles")]


def _applies(
    files: BundleFiles, options: Sequence[Place], namespace: str, label: str, context: Context
) -> Iterator[Apply]:
    setup, place = context.setup, options[-1]
    uses: list[str] = []
    directory = _last(options, "kustomize", "dir")
    kustomization = os.path.join(_path(files.folder, directory), "kustomization.yaml")
    is_kustomized = os.path.isfile(kustomization) and setup.repository.holds(kustomization)
    if text_at(directory) and not is_kustomized:
        reason = f"{text_at(directory)} has no kustomization.yaml, so Fleet builds nothing from it"
        yield Apply(source=None, label=label, place=place, unread=(Unread(directory.locate(), reason),))
    if chart := _chart(files.folder, options, namespace, label, context):
        if is_kustomized:
            unread: list[Unread] = []
            resources, edits = over_chart(kustomization, setup, uses, unread)
            chart = replace(chart, edits=(edits,))
            own = (edits,) if resources.files or resources.kustomizations else ()
            yield Apply(source=resources, label=label, place=place, edits=own, uses=tuple(uses), unread=tuple(unread))
        yield chart
    elif is_kustomized:
        yield Apply(source=Manifests(kustomizations=(kustomization,)), label=label, place=place)
    else:
        overlays = [text_at(item) for own in options for item in items_at(own, "yaml", "overlays")]
        parts = list(files.raw(overlays, values_files(files.folder, options), uses))
        yield from (Apply(source=part, label=label, place=place, edits=own, uses=tuple(uses)) for part, own in parts)


def _chart(folder: str, options: Sequence[Place], namespace: str, label: str, context: Context) -> Apply | None:
    chart, repository = _last(options, "helm", "chart"), text_at(_last(options, "helm", "repo"))
    path = _path(folder, chart)
    is_remote = bool(repository) or not os.path.exists(path)
    local = "" if is_remote or not context.setup.repository.holds(path) else local_chart(path)
    if not is_remote and not local:
        if text_at(chart):
            raise InputError(f"{text_at(chart)} is not a chart of this repository", chart.locate())
        return None
    namespace = _namespace(options, namespace)
    values = _values(folder, options, namespace, context)
    release = values.release(
        # An OCI chart's whole address is in `repo`.
        chart=os.path.basename(local) or text_at(chart) or repository,
        repository=repository if text_at(chart) else "",
        version=_last(options, "helm", "version"),
        name=text_at(_last(options, "helm", "releaseName")) or os.path.basename(folder).lower(),
        namespace=namespace or "default",
        values_place=options[-1].at("helm", "values"),
    )
    uses, unread = tuple(values.paths), tuple(values.unread)
    source = Chart(release, local, patches_hooks=MAYBE)  # it depends on the helm that Fleet is built with
    return Apply(source=source, label=label, place=options[-1], uses=uses, unread=unread)


def _values(folder: str, options: Sequence[Place], namespace: str, context: Context) -> Values:
    values, helms = context.values(), [own.at("helm") for own in options]
    for helm in helms:
        values.inline(helm.at("values"))
        # Fleet passes over the values files at the top of a fleet.yaml that names no chart.
        if helm is not helms[0] or text_at(helm, "chart") or text_at(helm, "repo"):
            for item in items_at(helm, "valuesFiles"):
                path = _path(folder, item)
                values.file(item, os.path.realpath(path) if context.setup.repository.holds(path) else None)
    if not any(value_at(helm, "disablePreProcess") for helm in helms):
        layers, values.layers = values.layers, []
        for layer in layers:
            values.layers.append(layer)
            for keys in _templated(layer.values, ()):
                values.unknown(layer.place.at(*keys), "this template", keys)
        for helm in helms:
            templates = value_at(helm, "templateValues")
            for key in templates if isinstance(templates, dict) else ():
                values.unknown(helm.at("templateValues", key), "this template", (key,))
    for item in (item for helm in helms for item in items_at(helm, "valuesFrom")):
        for reference, kind in ((item.at(key), kind) for key, kind in _REFERENCES.items() if value_at(item, key)):
            name, key = text_at(reference, "name"), text_at(reference, "key") or "values.yaml"
            found = context.data_of(kind, name, text_at(reference, "namespace") or namespace) or {}
            if key in found:
                context.add_values(values, kind, *found[key])
            else:
                values.unknown(reference, f"{kind} {name}")
    return values


def _templated(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Yields the keys of the values that Fleet fills in from the cluster."""
    if isinstance(value, dict) and not any("${" in key for key in value):
        yield from (found for key, item in value.items() for found in _templated(item, (*keys, key)))
    elif "${" in str(value) or "global.fleet.clusterLabels." in str(value):
        yield keys
