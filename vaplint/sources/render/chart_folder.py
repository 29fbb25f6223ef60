"""Tells a chart's own files from the others in its folder, such as the values of its environments."""

import os
from collections.abc import Iterable

from vaplint.model.documents import text_at
from vaplint.model.locations import InputError
from vaplint.model.records import record
from vaplint.sources.deployers import FOLLOWED_KINDS, faults_of_deployers, owners_of
from vaplint.sources.layout import is_fixture
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.per_chart import once_per_chart
from vaplint.sources.setup import Setup
from vaplint.sources.values_keys import KEYS_OF_ANY_FILE, values_keys
from vaplint.sources.values_names import has_word_values, is_for_an_environment, is_values_template
from vaplint.sources.walk import CHART_NAME, MANIFEST_SUFFIXES

_OWN_FOLDERS = ("templates/", "crds/")
_OWN_FILES = ("values.yaml", CHART_NAME, "requirements.yaml")


@record
class ValuesFiles:
    own: frozenset[str]  # they hold other values for the chart
    handed_on: frozenset[str]  # it reads them for other charts, as an app of apps does for its Applications


@once_per_chart
def values_files(chart: ChartFiles, setup: Setup) -> ValuesFiles:
    """Returns the paths of the values files in the chart's folder."""
    found = _like_values(chart, setup)
    handed_on = {name for name in found if _is_handed_on(name, chart, setup)}
    return ValuesFiles(
        own=frozenset(found[name] for name in found.keys() - handed_on),
        handed_on=frozenset(found[name] for name in handed_on),
    )


def _like_values(chart: ChartFiles, setup: Setup) -> dict[str, str]:
    """Returns the paths of the files whose names or keys suggest values, by their names in the chart."""
    neighbours = _neighbours(chart)
    elsewhere = (".", "charts/", *_nested_charts(neighbours))
    own = (
        (name, path)
        for name, path in neighbours.items()
        if may_hold_values(name) and not name.startswith(elsewhere)
        if not (name in chart.ignored and is_for_tools(name))
        # A file that a template names is data, which the chart reads itself.
        if not (chart.may_read(name) and name.encode() in chart.templates) or name.startswith("values")
    )
    named = ((name, path) for name, path in own if _is_named_values(path) or takes_values(chart, path, setup))
    return {name: path for name, path in named if not _holds_objects(path, setup)}


def _is_handed_on(name: str, chart: ChartFiles, setup: Setup) -> bool:
    """A template reads the file by the beginning of its name, and nothing shows that the chart would take its keys."""
    if name in chart.ignored or name.startswith("values") or not chart.reads.states_beginning_of(name):
        return False
    try:
        keys = setup.files.top_keys(chart.files[name].path) - KEYS_OF_ANY_FILE
    except InputError:
        return False
    return not any(map(chart.may_take, keys))


def _holds_objects(path: str, setup: Setup) -> bool:
    """A chart that makes one workload may take its `apiVersion` and `kind` as values."""
    if not setup.files.index(path).has_objects():
        return False
    try:
        return not setup.files.top_keys(path).isdisjoint(("metadata", "items", "spec"))
    except InputError:
        return True


def values_of_dependencies(chart: ChartFiles) -> dict[str, str]:
    """Returns files such as charts/guard/values-prod.yaml, each with the folder of its dependency.

    They show that the dependency is also released on its own, unless it is a copy of a remote chart.
    """
    remote = {text_at(own, "name") for own in chart.dependencies if not _is_local(text_at(own, "repository"))}
    local = (own for name, own in chart.subcharts.items() if name not in remote and chart.vendors(own))
    folders = {os.path.dirname(own.path) for own in local if not own.files[CHART_NAME].is_packed}
    named = (path for path in chart.paths if may_hold_values(path) and _is_named_values(path)) if folders else ()
    beside = ((path, os.path.dirname(path)) for path in sorted(named))
    return {path: folder for path, folder in beside if folder in folders and is_for_an_environment(path, folder)}


def _is_local(repository: str) -> bool:
    return not repository or repository.startswith("file://")


@once_per_chart
def rendered_paths(chart: ChartFiles, setup: Setup) -> frozenset[str]:
    """Returns the files that a release of the chart stands for. The others in its folder may be deployed apart."""
    return frozenset(chart.paths - _left_out(chart, setup))


def _left_out(chart: ChartFiles, setup: Setup) -> set[str]:
    linked = (own for _, own in chart.walk() if not chart.vendors(own))
    # The chart may itself stand in the folder of one that it links.
    own = {file.path for file in chart.files.values()}
    return _apart(chart, setup).union(*(_apart(dependency, setup) - own for dependency in linked))


def _apart(chart: ChartFiles, setup: Setup) -> set[str]:
    """Returns what has a use of its own in the chart's folder: values files, other charts, deployers and manifests."""
    neighbours = _neighbours(chart)
    nested = _nested_charts(neighbours)

    def has_own_use(name: str, path: str) -> bool:
        if owners_of(path, setup) or setup.walker.is_kustomization(path):
            return True
        if name not in chart.ignored and chart.may_read(name):
            # A wide glob matches a deployer of the chart as well as the chart's data.
            return chart.reads.is_only_globbed(name) and _holds_deployer(path, setup)
        index = setup.files.index(path) if name.endswith(MANIFEST_SUFFIXES) else None
        is_manifest = index is not None and (index.has_objects() or bool(faults_of_deployers(index)))
        return is_manifest or is_values_template(name, "") or is_for_an_environment(name, "")

    others = {path for name, path in neighbours.items() if name.startswith(nested) or has_own_use(name, path)}
    vendored = (own.paths for own in chart.subcharts.values() if chart.vendors(own))
    return others.difference(*vendored) | values_files(chart, setup).own


def _holds_deployer(path: str, setup: Setup) -> bool:
    return path.endswith(MANIFEST_SUFFIXES) and any(FOLLOWED_KINDS.find(setup.files.index(path)))


def _neighbours(chart: ChartFiles) -> dict[str, str]:
    """Returns the paths of the files that are no fixed part of a chart, by their names in it."""
    on_disk = {name: file.path for name, file in chart.files.items() if file.is_editable}
    paths = on_disk | chart.ignored
    return {name: path for name, path in paths.items() if name not in _OWN_FILES and not name.startswith(_OWN_FOLDERS)}


def is_for_tools(name: str) -> bool:
    """Says whether a file is for tests or for editors, as most of what .helmignore lists is."""
    *folders, file_name = name.split("/")
    hidden = file_name.split(".")[1:2] if file_name.startswith(".") else []  # such as .fixtures.yaml
    return is_fixture((*(folder.lstrip(".") for folder in folders), *hidden)) or ".schema." in file_name


def _nested_charts(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.removesuffix(CHART_NAME) for name in names if name.endswith(f"/{CHART_NAME}"))


def takes_values(chart: ChartFiles, path: str, setup: Setup) -> bool:
    """Says whether a file sets a key that the chart has or reads, or the key of one of its dependencies."""
    if setup.files.index(path).has_objects():
        return False
    keys, is_parsed = values_keys(path, setup.files)
    if chart.known_keys.isdisjoint(keys):
        return False
    # A syntax error is reported once the file is read as values. A template is listed with the unused values.
    return is_parsed or any(fault.broken for fault in setup.files.index(path).all_faults())


def may_hold_values(path: str) -> bool:
    """Most JSON beside a chart is data, such as dashboards, so its name must say that it holds values."""
    name = os.path.basename(path).lower()
    return name.endswith((".yaml", ".yml")) or (
        name.endswith(".json") and _is_named_values(name) and "schema" not in name
    )


def _is_named_values(path: str) -> bool:
    return has_word_values([os.path.basename(path)])
