"""The dependencies of a local chart that its rendering does not show in full, each with the values that it gets."""

import os
from collections.abc import Iterator
from dataclasses import replace

from vaplint.model.documents import Document, Place, text_at
from vaplint.model.matching import is_unknown_value
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.remote import Installed
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.dependency_values import ChartValues, key_of
from vaplint.sources.render.origins import AbsentFileOrigin
from vaplint.sources.render.predicted import as_defined, predict
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME

_MAY_BE_OFF = "a value that is not known may switch this dependency off"


def remote_dependencies(chart: ChartFiles, source: Chart, setup: Setup) -> Iterator[Apply]:
    values = ChartValues.of(chart, source.release.layers)
    known = [layer.place for layer in values.layers if layer.unknown is None]
    if source.has_deployer and not source.release.values_as_text:
        known.insert(0, source.release.values_place)
    path = os.path.join(os.path.dirname(setup.files.show(chart.path)), "values.yaml")
    yield from _dependencies(values, source, setup, known[-1] if known else path)


def _dependencies(values: ChartValues, source: Chart, setup: Setup, holder: Place | str) -> Iterator[Apply]:
    """`holder` is where a new value of this chart belongs, or the path of a file for it that does not exist."""
    chart, release = values.chart, source.release

    def place_for(key: str, entry: Place) -> Place:
        if isinstance(holder, Place):
            return holder.at(key)
        return Place(Document({}, AbsentFileOrigin(entry.locate(), path=holder)), (key,))

    for entry in chart.dependencies:
        if not (switch := values.switch_of(entry)):
            continue
        name, key = text_at(entry, "name"), key_of(entry)
        own = replace(
            release,
            chart=name,
            repository=text_at(entry, "repository"),
            version=text_at(entry, "version"),
            document=entry.document,
            version_place=entry.at("version"),
            values_place=place_for(key, entry),
            layers=values.given_to(key),
            values_as_text=False,
            doubt=release.doubt or (_MAY_BE_OFF if is_unknown_value(switch) else ""),
        )
        if (subchart := chart.subcharts.get(name)) is None:
            yield Apply(source=Chart(own, only_templates=source.only_templates), label=f"dependency {key}", place=entry)
            continue
        inner = replace(source, release=own)
        if subchart.files[CHART_NAME].named_at:
            installed = Installed((), release=replace(own, version=subchart.version))
            yield Apply(source=installed, label=f"dependency {key}", place=entry)
        else:
            yield from _vendored(subchart, inner, entry, setup)
        yield from _dependencies(values.of_subchart(subchart, key), inner, setup, own.values_place)
    for name in chart.subcharts.keys() - {text_at(entry, "name") for entry in chart.dependencies}:
        subchart, place = chart.subcharts[name], Place(chart.definition)
        inner = replace(source, release=replace(release, layers=values.given_to(name)))
        yield from _vendored(subchart, inner, place, setup)
        yield from _dependencies(values.of_subchart(subchart, name), inner, setup, place_for(name, place))


def _vendored(subchart: ChartFiles, source: Chart, place: Place, setup: Setup) -> Iterator[Apply]:
    """A subchart is rendered with its parent, which leaves out what its controller registers."""
    release = as_defined(source.release, subchart.definition)
    prediction = predict(release, setup)
    # A library of charts offers several networks, and only a deployer says which one a cluster runs.
    if prediction and prediction.at_run_time and (prediction.has_gates or source.has_deployer):
        yield Apply(source=Installed((), release=release), label=f"dependency {subchart.name}", place=place)
