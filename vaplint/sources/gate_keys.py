"""Finds the values of a chart that can change its gates, or those that it deploys."""

from collections.abc import Callable, Iterable, Iterator

from vaplint.model.documents import Place, text_at
from vaplint.model.locations import Keys
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_files import ChartFile, ChartFiles, is_crd_file
from vaplint.sources.render.chart_gates import gate_files, is_put_out_itself
from vaplint.sources.render.dependency_values import conditions_of, key_of, tags_of
from vaplint.sources.render.per_chart import once_per_chart
from vaplint.sources.render.values_read import ALL_VALUES, values_read_by
from vaplint.sources.setup import Setup
from vaplint.sources.values import Values
from vaplint.sources.wrapper_table import TABLE


@once_per_chart
def keys_of_gates(chart: ChartFiles, setup: Setup) -> frozenset[str]:
    """A key that a deployer of the chart reads counts too, since it may decide on the gates of another source."""
    return keys_of_own_gates(chart, setup) | _keys_of(FOLLOWED_KINDS, chart, _deploying_dependencies(chart))


@once_per_chart
def keys_of_own_gates(chart: ChartFiles, setup: Setup) -> frozenset[str]:
    return frozenset(_keys_of(setup.gates, chart, _dependencies_with_gates(chart, setup)))


def _keys_of(kinds: Kinds, chart: ChartFiles, dependencies: list[Place]) -> set[str]:
    """Returns every key of the chart when its text does not tell which of them the objects of these kinds depend on."""
    files = gate_files(chart, kinds)
    own = (_values_behind(name, file) for name, file in files.items() if not name.startswith("charts/"))
    paths = set[tuple[str, ...]]().union(*own)
    if ALL_VALUES in paths or (chart.defaults and kinds.shown_in(chart.default_values)):
        return {*chart.known_keys, "global"}
    subcharts = _subcharts_with(kinds, chart)
    keys = {path[0] for path in paths}.union(subcharts, ["global"] if subcharts else ())
    for entry in dependencies:
        keys.add(key_of(entry))
        keys.update(switch[0] for switch in (*conditions_of(entry), *tags_of(entry)))
    return keys


def dependency_switches(chart: ChartFiles, setup: Setup) -> Iterator[Keys]:
    """Yields the keys of the values that switch on a dependency with gates, at any depth."""
    return _switches(chart, lambda own: _dependencies_with_gates(own, setup))


def deploying_dependency_switches(chart: ChartFiles) -> Iterator[Keys]:
    return _switches(chart, _deploying_dependencies)


def _switches(chart: ChartFiles, dependencies_of: Callable[[ChartFiles], list[Place]]) -> Iterator[Keys]:
    for entry in dependencies_of(chart):
        yield from (*conditions_of(entry), *tags_of(entry))
    for name, subchart in chart.subcharts.items():
        aliases = {key_of(own) for own in chart.dependencies if text_at(own, "name") == name}
        for keys in _switches(subchart, dependencies_of):
            yield from [keys] if keys[0] in ("tags", "global") else ((own, *keys) for own in aliases or [name])


def _subcharts_with(kinds: Kinds, chart: ChartFiles) -> set[str]:
    return {name.split("/")[1] for name in gate_files(chart, kinds) if name.startswith("charts/")}


def _dependencies_with_gates(chart: ChartFiles, setup: Setup) -> list[Place]:
    names = _subcharts_with(setup.gates, chart)
    named = ((own, text_at(own, "name"), text_at(own, "repository")) for own in chart.dependencies)
    return [own for own, name, url in named if name in names or is_known_to_an_engine(name, url, own, setup)]


def _deploying_dependencies(chart: ChartFiles) -> list[Place]:
    names = _subcharts_with(FOLLOWED_KINDS, chart).union(TABLE["chart_specs"])
    return [own for own in chart.dependencies if text_at(own, "name") in names]


def _values_behind(name: str, file: ChartFile) -> set[tuple[str, ...]]:
    """Another template decides whether a helper or a data file is put out."""
    if is_put_out_itself(name, file):
        return values_read_by(file.text)
    return set() if is_crd_file(name) else {ALL_VALUES}


def is_known_to_an_engine(chart: str, repository: str, entry: Place, setup: Setup) -> bool:
    """`entry` is what names the chart, and may have its version."""
    release = Values(setup.files).release(
        chart=chart, repository=repository, version=entry.at("version"), name=chart, namespace="", values_place=entry
    )
    return setup.models_chart(release)


def first_known_chart(charts: Iterable[str], repository: str, path: str, setup: Setup) -> str:
    """Returns the name of the first chart that vaplint would judge offline, if any. The file at `path` names them."""
    place = Place(setup.files.stub(path))
    return next((own for own in charts if is_known_to_an_engine(own, repository, place, setup)), "").rpartition("/")[2]
