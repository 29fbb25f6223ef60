"""Finds the top-level values of a chart that can change its gates."""

from collections.abc import Iterator

from vaplint.model.documents import Place, text_at, value_at
from vaplint.sources.render.chart_files import ChartFile, ChartFiles, is_crd_file
from vaplint.sources.render.chart_gates import gate_files, is_put_out_itself
from vaplint.sources.render.values_read import ALL_VALUES, values_read_by
from vaplint.sources.setup import Setup
from vaplint.sources.values import Values


def keys_of_gates(chart: ChartFiles, setup: Setup) -> set[str]:
    """Returns every key of the chart when its text does not tell which of them a gate depends on."""
    files = gate_files(chart, setup.gates)
    own = (_values_behind(name, file) for name, file in files.items() if not name.startswith("charts/"))
    paths = set[tuple[str, ...]]().union(*own)
    if ALL_VALUES in paths or (chart.defaults and setup.gates.shown_in(chart.default_values)):
        return {*chart.known_keys, "global"}
    with_gates = {name.split("/")[1] for name in files if name.startswith("charts/")}
    keys = {path[0] for path in paths}.union(with_gates, ["global"] if with_gates else ())
    for entry in chart.dependencies:
        if text_at(entry, "name") in with_gates or _is_known_to_an_engine(entry, setup):
            keys.update(_keys_of_dependency(entry))
    return keys


def _values_behind(name: str, file: ChartFile) -> set[tuple[str, ...]]:
    """Another template decides whether a helper or a data file is put out."""
    if is_put_out_itself(name, file):
        return values_read_by(file.text)
    return set() if is_crd_file(name) else {ALL_VALUES}


def _is_known_to_an_engine(dependency: Place, setup: Setup) -> bool:
    name = text_at(dependency, "name")
    release = Values(setup.files).release(
        chart=name,
        repository=text_at(dependency, "repository"),
        version=dependency.at("version"),
        name=name,
        namespace="",
        values_place=dependency,
    )
    return any(engine.models_chart(release) for engine in setup.engines)


def _keys_of_dependency(dependency: Place) -> Iterator[str]:
    """Yields the key of its values, and those that switch it on."""
    yield text_at(dependency, "alias") or text_at(dependency, "name")
    conditions = filter(None, text_at(dependency, "condition").split(","))
    yield from (condition.strip().partition(".")[0] for condition in conditions)
    if value_at(dependency, "tags"):
        yield "tags"
