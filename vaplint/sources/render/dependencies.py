"""The dependencies of a local chart that its rendering does not show in full, each with the values that it gets."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vaplint.model.documents import Document, Place, items_at, text_at
from vaplint.model.locations import Keys
from vaplint.model.matching import is_variable
from vaplint.model.releases import ValuesLayer, merged_value
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.remote import Installed
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.origins import AbsentFileOrigin
from vaplint.sources.render.predicted import as_defined, predict
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME

_MAY_BE_OFF = "a variable that is not in the input may switch this dependency off"


def remote_dependencies(chart: ChartFiles, source: Chart, setup: Setup) -> Iterator[Apply]:
    release = source.release
    layers = (*_defaults(chart), *release.layers)
    listed = {text_at(entry, "name") for entry in chart.dependencies}
    for entry in chart.dependencies:
        if not _is_enabled(entry, layers):
            continue
        name, key = text_at(entry, "name"), text_at(entry, "alias") or text_at(entry, "name")
        known = [layer for layer in layers if layer.unknown is None]
        own = replace(
            release,
            chart=name,
            repository=text_at(entry, "repository"),
            version=text_at(entry, "version"),
            document=entry.document,
            version_place=entry.at("version"),
            values_place=(known[-1].place if known else _first_values(source, entry)).at(key),
            layers=tuple(_below(layers, key)),
            values_as_text=False,
            doubt=release.doubt or (_MAY_BE_OFF if is_variable(_deciding_value(entry, layers)) else ""),
        )
        if name in chart.subcharts:
            subchart = chart.subcharts[name]
            if subchart.files[CHART_NAME].named_at:
                installed = Installed((), release=replace(own, version=subchart.version))
                yield Apply(source=installed, label=f"dependency {key}", place=entry)
            else:
                yield from _vendored(subchart, replace(source, release=own), entry, setup)
            yield from remote_dependencies(subchart, replace(source, release=own), setup)
        else:
            yield Apply(source=Chart(own), label=f"dependency {key}", place=entry)
    for name in chart.subcharts.keys() - listed:
        subchart, own = chart.subcharts[name], replace(release, layers=tuple(_below(layers, name)))
        yield from _vendored(subchart, replace(source, release=own), Place(chart.definition), setup)
        yield from remote_dependencies(subchart, replace(source, release=own), setup)


def enabled_subcharts(chart: ChartFiles, given: Sequence[ValuesLayer]) -> Iterator[ChartFiles]:
    """Yields the charts below this one that helm renders with the `given` values."""
    layers = (*_defaults(chart), *given)
    for name, subchart in chart.subcharts.items():
        entries = [entry for entry in chart.dependencies if text_at(entry, "name") == name]
        keys = [] if entries else [name]
        for entry in entries:
            key = text_at(entry, "alias") or name
            # A condition may name one of the dependency's own defaults.
            own = (ValuesLayer({key: layer.values}, layer.place) for layer in _defaults(subchart))
            if _is_enabled(entry, (*own, *layers)):
                keys.append(key)
        for key in keys:
            yield subchart
            yield from enabled_subcharts(subchart, tuple(_below(layers, key)))


def _first_values(source: Chart, entry: Place) -> Place:
    """Returns where the values of a chart belong that has none yet. `entry` is the dependency that they are for."""
    if source.has_deployer and not source.release.values_as_text:
        return source.release.values_place
    path = os.path.join(os.path.dirname(entry.locate().path), "values.yaml")
    return Place(Document({}, AbsentFileOrigin(path, entry)))


def _defaults(chart: ChartFiles) -> list[ValuesLayer]:
    return [ValuesLayer(chart.defaults.data, Place(chart.defaults))] if chart.defaults else []


def _vendored(subchart: ChartFiles, source: Chart, place: Place, setup: Setup) -> Iterator[Apply]:
    """A subchart is rendered with its parent, which leaves out what its controller registers."""
    release = as_defined(source.release, subchart.definition)
    prediction = predict(release, setup)
    # A library of charts offers several networks, and only a deployer says which one a cluster runs.
    if prediction and prediction.at_run_time and (prediction.has_gates or source.has_deployer):
        yield Apply(source=Installed((), release=release), label=f"dependency {subchart.name}", place=place)


def conditions_of(entry: Place) -> list[Keys]:
    """Returns the keys of the values that a dependency's `condition` names."""
    return [tuple(condition.strip().split(".")) for condition in text_at(entry, "condition").split(",") if condition]


def tags_of(entry: Place) -> list[Keys]:
    return [("tags", text_at(tag)) for tag in items_at(entry, "tags")]


def _is_enabled(entry: Place, layers: Sequence[ValuesLayer]) -> bool:
    return _deciding_value(entry, layers) is not False


def _deciding_value(entry: Place, layers: Sequence[ValuesLayer]) -> object:
    """The first condition that is set decides. With none, the dependency is off when all its tags are."""
    for keys in conditions_of(entry):
        if isinstance(switch := merged_value(layers, *keys), bool) or is_variable(switch):
            return switch
    tags = [merged_value(layers, *keys) for keys in tags_of(entry)]
    return True in tags or next(filter(is_variable, tags), False not in tags)


def _below(layers: Sequence[ValuesLayer], key: str) -> Iterator[ValuesLayer]:
    for layer in layers:
        if layer.unknown is not None and layer.unknown[:1] in ((), (key,)):
            yield ValuesLayer({}, layer.place, unknown=layer.unknown[1:])
        if isinstance(layer.values.get(key), dict):
            yield ValuesLayer(layer.values[key], layer.place.at(key))
        # The tags of the top chart switch dependencies at any depth.
        if shared := {own: layer.values[own] for own in ("global", "tags") if isinstance(layer.values.get(own), dict)}:
            yield ValuesLayer(shared, layer.place)
