"""The charts that a kustomization inflates, with their values in kustomize's order."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace

from vaplint.model.documents import Document, FixedOrigin, Place, items_at, text_at, value_at
from vaplint.settings.data import read_rules
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.fields import unknown_fields
from vaplint.sources.files import resolved
from vaplint.sources.setup import Setup
from vaplint.sources.values import Values
from vaplint.sources.walk import CHART_NAME


def listed_charts(fields: Mapping[str, Place], folder: str, setup: Setup) -> Iterator[Apply]:
    """`fields` has the place of each field of the kustomization."""
    for chart in items_at(fields["helmCharts"]) if "helmCharts" in fields else ():
        apply = chart_apply(chart, fields.get("helmGlobals", chart), folder, setup)
        namespace = text_at(fields["namespace"]) if "namespace" in fields else ""
        if isinstance(apply.source, Chart) and not apply.source.release.namespace:
            apply = replace(
                apply, source=replace(apply.source, release=replace(apply.source.release, namespace=namespace))
            )
        yield apply


def _respelt(place: Place) -> Place:
    """kustomize takes a key in any letter case. A mapping that has such a key is located as a whole."""
    lists, written = read_rules("deployers/kustomize")["helmCharts"], value_at(place)
    if not isinstance(written, dict):
        return place
    spelling = {key.casefold(): key for key in (*lists["followed"], *lists["harmless"])}
    data = {str(spelling.get(key.casefold(), key)): value for key, value in written.items()}
    return place if data.keys() == written.keys() else Place(Document(data, FixedOrigin(place.locate())))


def chart_apply(chart: Place, settings: Place, folder: str, setup: Setup) -> Apply:
    chart, settings = _respelt(chart), _respelt(settings)
    name, version, url = text_at(chart, "name"), text_at(chart, "version"), text_at(chart, "repo")
    home = os.path.join(folder, text_at(settings, "chartHome") or "charts")
    # kustomize keeps a chart that it has pulled in a folder named after its version.
    path = resolved(home, f"{name}-{version}" if url and version else "", name)
    is_local = os.path.isfile(os.path.join(path, CHART_NAME))
    values = _values(chart, folder, path if is_local else "", setup)
    release = values.release(
        chart=name,
        repository=url,
        version=chart.at("version"),
        name=text_at(chart, "releaseName") or text_at(chart, "nameTemplate") or "release-name",
        namespace=text_at(chart, "namespace"),
        values_place=chart.at("valuesInline"),
    )
    source = Chart(
        release,
        path if is_local else "",
        text_at(chart, "kubeVersion"),
        tuple(map(text_at, items_at(chart, "apiVersions"))),
        skip_crds=value_at(chart, "includeCRDs") is not True,
        only_templates=True,
    )
    unread = (*values.unread, *unknown_fields(chart, "kustomize", "helmCharts"))
    return Apply(source=source, label=f"chart {name}", place=chart, uses=tuple(values.paths), unread=unread)


def _values(chart: Place, folder: str, path: str, setup: Setup) -> Values:
    values, mode = Values(setup.files), text_at(chart, "valuesMerge")
    has_inline = bool(value_at(chart, "valuesInline"))
    if mode == "merge":
        values.inline(chart.at("valuesInline"))
    if text_at(chart, "valuesFile") and not (mode == "replace" and has_inline):
        values.file(chart.at("valuesFile"), resolved(folder, text_at(chart, "valuesFile")))
    elif mode == "merge" and has_inline:
        # With no file of the user's, the chart's own values are the ones that win.
        values.file(chart.at("valuesMerge"), os.path.join(path, "values.yaml") if path else None, optional=True)
    if mode != "merge":
        values.inline(chart.at("valuesInline"))
    for entry in items_at(chart, "additionalValuesFiles"):
        values.file(entry, resolved(folder, text_at(entry)))
    return values
