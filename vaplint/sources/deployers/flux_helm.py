"""Flux HelmReleases."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from vaplint.model.documents import Document, Place, items_at, text_at, value_at
from vaplint.model.locations import InputError
from vaplint.model.matching import has_placeholder
from vaplint.model.records import record
from vaplint.model.releases import ValuesLayer, merged_value
from vaplint.model.tri import MAYBE, NO, YES
from vaplint.sources.apply import Apply, Chart, Edits, Remote
from vaplint.sources.deployers.deployer import Context, Deployer, label_of, without_source
from vaplint.sources.deployers.flux import common_metadata, destination_of, owner_labels
from vaplint.sources.deployers.flux_artifacts import Copy
from vaplint.sources.deployers.flux_sources import source_of, trace, trace_copy
from vaplint.sources.deployers.paths import chart_in_repository, local_chart
from vaplint.sources.fields import unknown_fields
from vaplint.sources.remote import GitChart
from vaplint.sources.render.chart_files import read_chart
from vaplint.sources.repository import below
from vaplint.sources.values import Values, names_in

# With no strategy, it depends on the release of Flux and on a feature gate.
_PATCHES_HOOKS = {"nohooks": NO, "combined": YES, "separate": YES}


@record
class _ChartSource:
    name: str
    url: str
    version: Place
    spec: Place  # the mapping that has `valuesFiles`
    root: str | None = None  # of this repository, when the chart is in it
    path: str = ""
    remote: Remote | None = None  # set when the chart is in another git repository
    copies: tuple[Copy, ...] = ()  # those by which an ArtifactGenerator changes the chart


def _read(document: Document, context: Context) -> Iterator[Apply]:
    spec = Place(document, ("spec",))
    chart = _chart(spec, context)
    if not chart.name:
        yield from without_source(spec, label_of("Flux", document), "flux")
        return
    values = _values(spec, chart, context)
    target = text_at(spec, "targetNamespace")
    release = values.release(
        chart=chart.name,
        repository=chart.url,
        version=chart.version,
        name=text_at(spec, "releaseName") or "-".join(filter(None, (target, document.name))),
        namespace=target or document.namespace,
        values_place=spec.at("values"),
    )
    skip_crds = value_at(spec, "install", "skipCRDs") is True or text_at(spec, "install", "crds") == "Skip"
    patches_hooks = _PATCHES_HOOKS.get(text_at(spec, "postRenderStrategy"), MAYBE)
    source = Chart(replace(release, document=document), chart.path, skip_crds=skip_crds, patches_hooks=patches_hooks)
    yield Apply(
        source=GitChart(**vars(source), remote=chart.remote) if chart.remote else source,
        label=label_of("Flux", document),
        place=spec,
        edits=tuple(_post_renderers(spec)),
        destination=destination_of(spec),
        creates_namespace=target if value_at(spec, "install", "createNamespace") is True else "",
        owner_labels=owner_labels(document),
        uses=tuple(values.paths),
        unread=(*values.unread, *unknown_fields(spec, "flux", "HelmRelease")),
    )


def _chart(spec: Place, context: Context) -> _ChartSource:
    chart, reference = spec.at("chart", "spec"), spec.at("chartRef")
    if text_at(reference, "kind") == "ExternalArtifact":
        return _from_path(reference, ".", chart, context)
    if value_at(reference):
        source = source_of(reference, context)
        if source is None:
            return _ChartSource(text_at(reference, "name"), "", reference.at("version"), chart)
        if source.kind == "OCIRepository":
            tag = Place(source, ("spec", "ref"))
            return _ChartSource(source.text_at("spec", "url"), "", tag.at(_pinned_by(tag)), chart)
        chart = Place(source, ("spec",))
    if text_at(chart, "sourceRef", "kind") in ("GitRepository", "Bucket") and text_at(chart, "chart"):
        return _from_path(chart.at("sourceRef"), text_at(chart, "chart"), chart, context)
    repository = source_of(chart.at("sourceRef"), context) if value_at(chart, "sourceRef") else None
    url = repository.text_at("spec", "url") if repository else ""
    return _ChartSource(text_at(chart, "chart"), url, chart.at("version"), chart)


def _pinned_by(reference: Place) -> str:
    """A digest with no tag beside it is an unknown version, and must not pass for the newest."""
    return next((key for key in ("semver", "tag", "digest") if text_at(reference, key)), "tag")


def _from_path(reference: Place, path: str, chart: Place, context: Context) -> _ChartSource:
    origin = trace(reference, path, context)
    root = origin.root(reference.document, context)
    version = chart.at("version")
    if origin.source and root is None:
        tag = Place(origin.source, ("spec", "ref"))
        version = next((tag.at(key) for key in ("semver", "tag") if text_at(tag, key)), version)
    name = chart_in_repository(origin.url or origin.name, origin.path)
    if root is None:
        remote = Remote(origin.url, origin.path, origin.revision)
        return _ChartSource(name, origin.url, version, chart, remote=remote, copies=origin.copies)
    folder = local_chart(below(root, origin.path))
    return _ChartSource(name, origin.url, version, chart, root, folder, copies=origin.copies)


def _values(spec: Place, chart: _ChartSource, context: Context) -> Values:
    values = context.values()
    optional = value_at(chart.spec, "ignoreMissingValuesFiles") is True
    defaults = ("values.yaml", posixpath.normpath(f"{text_at(chart.spec, 'chart')}/values.yaml"))
    for entry in (chart.spec.at("valuesFile"), *items_at(chart.spec, "valuesFiles")):
        # A remote chart's own values.yaml holds its defaults, which are known.
        if text_at(entry) and (chart.root or posixpath.normpath(text_at(entry)) not in defaults):
            values.file(entry, below(chart.root, text_at(entry)) if chart.root else None, optional=optional)
    replaces_defaults = chart.path and any(layer.values for layer in values.layers)
    for copy in chart.copies:
        _add_copy(copy, chart, values, context)

    def meets_inline(entry: Place) -> bool:
        target = text_at(entry, "targetPath")
        return bool(target) and value_at(spec, "values", *names_in(target)) is not None

    references = list(items_at(spec, "valuesFrom"))
    for entry in filterfalse(meets_inline, references):
        _reference(entry, values, context)
    values.inline(spec.at("values"))
    # A value with a targetPath wins over the inline values.
    for entry in filter(meets_inline, references):
        _reference(entry, values, context)
    if replaces_defaults:
        _drop_defaults(chart, values, context)
    return values


def _add_copy(copy: Copy, chart: _ChartSource, values: Values, context: Context) -> None:
    """Only a merge into the chart's own values is followed. Any other copy may change all that the chart makes."""
    own_values = ("/values.yaml", f"/{chart.name}/values.yaml")
    if text_at(copy.place, "strategy") != "Merge" or copy.target not in own_values:
        values.unknown(copy.place, "this copy")
        return
    origin = trace_copy(copy, copy.path, context)
    root = origin.root(copy.place.document, context)
    values.file(copy.place.at("from"), below(root, origin.path) if root else None)


def _drop_defaults(chart: _ChartSource, values: Values, context: Context) -> None:
    """The valuesFiles take the place of the chart's values.yaml. helm drops a default that is set to null."""
    try:
        files = read_chart(chart.path, context.setup)
    except InputError:
        return  # rendering the chart reports it
    place = chart.spec.at("valuesFiles")
    dropped = _nulls(files.defaults.data if files.defaults else {}, merged_value(values.layers))
    subcharts = {*files.subcharts, *(text_at(entry, key) for entry in files.dependencies for key in ("name", "alias"))}
    for key in sorted(dropped.keys() & subcharts):
        # A null would drop the subchart's own default too.
        del dropped[key]
        values.unknown(place, f"valuesFiles for the subchart {key}", (key,))
    if dropped:
        values.layers.insert(0, ValuesLayer(dropped, place))


def _nulls(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a null for each default that is not given."""
    nulls: dict[str, Any] = {}
    for key, value in defaults.items():
        if key not in given:
            nulls[key] = None
        elif isinstance(value, dict) and isinstance(given[key], dict) and (inner := _nulls(value, given[key])):
            nulls[key] = inner
    return nulls


def _reference(entry: Place, values: Values, context: Context) -> None:
    kind, name, target = (text_at(entry, key) for key in ("kind", "name", "targetPath"))
    key = text_at(entry, "valuesKey") or "values.yaml"
    found = context.data_of(kind, name, entry.document.namespace)
    if found is None or key not in found:
        # Secrets are often made outside the repository, so one that is not here may well exist.
        is_hidden = found is None and (kind == "Secret" or context.named(kind, name, entry.document.namespace))
        may_exist = is_hidden or has_placeholder(kind + name + key)
        if value_at(entry, "optional") is not True or may_exist:
            values.unknown(entry, f"{kind} {name}", names_in(target) if target else ())
    elif has_placeholder(target):
        values.unknown(entry, f"{kind} {name}")
    elif target:
        text = context.setup.concealer.text(found[key][0]) if kind == "Secret" else found[key][0]
        is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
        if value_at(entry, "literal") is True:
            values.literal(entry, target, text)
        else:
            values.setting(entry, target, text[1:-1] if is_quoted else text, as_string=is_quoted)
    else:
        context.add_values(values, kind, *found[key])


def _post_renderers(spec: Place) -> Iterator[Edits]:
    for entry in items_at(spec, "postRenderers"):
        if isinstance(fields := value_at(entry, "kustomize"), dict) and any(fields.values()):
            keys = ("patches", "patchesStrategicMerge", "patchesJson6902", "images")
            yield Edits({key: fields[key] for key in keys if fields.get(key)}, entry.at("kustomize"))
    if labels := common_metadata(spec):
        yield Edits(labels, spec.at("commonMetadata"))


DEPLOYER = Deployer(read=_read)
