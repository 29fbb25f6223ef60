"""Tells a chart's own files from the others in its folder, such as the values of its environments."""

import os
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from vaplint.model.documents import text_at
from vaplint.model.locations import InputError
from vaplint.sources.layout import is_fixture
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.setup import Setup
from vaplint.sources.values_names import WORD_VALUES
from vaplint.sources.walk import CHART_NAME, MANIFEST_SUFFIXES

_OWN_FOLDERS = ("templates/", "crds/")
_OWN_FILES = ("values.yaml", CHART_NAME, "requirements.yaml")
# Each load reads its own charts, and a chart may have many releases.
_RENDERED_PATHS: WeakKeyDictionary[ChartFiles, frozenset[str]] = WeakKeyDictionary()


def values_files(chart: ChartFiles, setup: Setup) -> frozenset[str]:
    """Returns the files in the chart's folder that hold other values for it."""
    neighbours = _neighbours(chart)
    elsewhere = (".", "charts/", *_nested_charts(neighbours))
    own = (
        path
        for name, path in neighbours.items()
        if may_hold_values(name) and not name.startswith(elsewhere)
        if not (name in chart.ignored and _is_for_tools(name))
        # A file that a template names is data, which the chart reads itself.
        if not (chart.may_read(name) and name.encode() in chart.templates) or name.startswith("values")
    )
    named = (path for path in own if _is_named_values(path) or takes_values(chart, path, setup))
    return frozenset(path for path in named if not setup.files.index(path).has_objects())


def rendered_paths(chart: ChartFiles, setup: Setup) -> frozenset[str]:
    """Returns the files that a release of the chart stands for. The others in its folder may be deployed apart."""
    if chart not in _RENDERED_PATHS:
        _RENDERED_PATHS[chart] = frozenset(chart.paths - _left_out(chart, setup))
    return _RENDERED_PATHS[chart]


def _left_out(chart: ChartFiles, setup: Setup) -> set[str]:
    linked = (own for _, own in chart.walk() if not chart.vendors(own))
    # The chart may itself stand in the folder of one that it links.
    own = {file.path for file in chart.files.values()}
    return _apart(chart, setup).union(*(_apart(dependency, setup) - own for dependency in linked))


def _apart(chart: ChartFiles, setup: Setup) -> set[str]:
    """Returns the values files, the other charts and the manifests in the chart's folder that helm does not render."""
    neighbours = _neighbours(chart)
    nested = _nested_charts(neighbours)

    def is_manifest(name: str, path: str) -> bool:
        may_be_read = name not in chart.ignored and chart.may_read(name)
        return name.endswith(MANIFEST_SUFFIXES) and not may_be_read and setup.files.index(path).has_objects()

    others = {path for name, path in neighbours.items() if name.startswith(nested) or is_manifest(name, path)}
    vendored = (own.paths for own in chart.subcharts.values() if chart.vendors(own))
    return others.difference(*vendored) | values_files(chart, setup)


def _neighbours(chart: ChartFiles) -> dict[str, str]:
    """Returns the paths of the files that are no fixed part of a chart, by their names in it."""
    on_disk = {name: file.path for name, file in chart.files.items() if not file.is_packed and not file.named_at}
    paths = on_disk | chart.ignored
    return {name: path for name, path in paths.items() if name not in _OWN_FILES and not name.startswith(_OWN_FOLDERS)}


def _is_for_tools(name: str) -> bool:
    """Most of what .helmignore lists is for tests or for editors."""
    *folders, file_name = name.split("/")
    return is_fixture(tuple(folders)) or ".schema." in file_name


def _nested_charts(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.removesuffix(CHART_NAME) for name in names if name.endswith(f"/{CHART_NAME}"))


def takes_values(chart: ChartFiles, path: str, setup: Setup) -> bool:
    """Says whether a file sets a key that the chart has or reads, or the key of one of its dependencies."""
    keys = {*(chart.defaults.data if chart.defaults else ()), *chart.subcharts, *chart.keys_read}
    keys.update(text_at(entry, key) for entry in chart.dependencies for key in ("name", "alias"))
    if setup.files.index(path).has_objects():
        return False
    try:
        return not keys.isdisjoint(setup.files.top_keys(path) - {"name", "version"})
    except InputError:
        return False


def may_hold_values(path: str) -> bool:
    """Most JSON beside a chart is data, such as dashboards, so its name must say that it holds values."""
    name = os.path.basename(path).lower()
    return name.endswith((".yaml", ".yml")) or (
        name.endswith(".json") and _is_named_values(name) and "schema" not in name
    )


def _is_named_values(path: str) -> bool:
    return WORD_VALUES.search(os.path.basename(path)) is not None
