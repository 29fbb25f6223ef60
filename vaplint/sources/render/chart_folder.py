"""Tells a chart's own files from the others in its folder, such as the values of its environments."""

import os
import re

from vaplint.model.documents import text_at
from vaplint.model.locations import InputError
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME

_NO_VALUES = ("templates/", "crds/", ".")


def values_files(chart: ChartFiles, setup: Setup) -> frozenset[str]:
    """Returns the files in the chart's folder that hold other values for it."""
    nested = tuple(name.removesuffix(CHART_NAME) for name in chart.files if name.endswith(f"/{CHART_NAME}"))
    own = (
        file.path
        for name, file in chart.files.items()
        if name.endswith((".yaml", ".yml")) and not file.is_packed and not file.named_at
        if name not in ("values.yaml", CHART_NAME, "requirements.yaml") and not name.startswith(_NO_VALUES + nested)
        # A file that a template names is data, which the chart reads itself.
        if name.encode() not in chart.templates or name.startswith("values")
    )
    named = (path for path in own if _is_named_values(path) or takes_values(chart, path, setup))
    return frozenset(path for path in named if not setup.files.index(path).has_objects())


def rendered_paths(chart: ChartFiles, setup: Setup) -> frozenset[str]:
    """Returns the files of the chart and its dependencies, less those that hold values for another release."""
    released = (chart, *(own for _, own in chart.walk() if not chart.vendors(own)))
    return frozenset(chart.paths).difference(*(values_files(own, setup) for own in released))


def takes_values(chart: ChartFiles, path: str, setup: Setup) -> bool:
    """Says whether a file sets a key that the chart or one of its dependencies has."""
    keys = {*(chart.defaults.data if chart.defaults else ()), *chart.subcharts}
    keys.update(text_at(entry, key) for entry in chart.dependencies for key in ("name", "alias"))
    if setup.files.index(path).has_objects():
        return False
    try:
        given = {key for document in setup.files.mappings(path) for key in document.data}
    except InputError:
        return False
    return not keys.isdisjoint(given - {"name", "version"})


def _is_named_values(path: str) -> bool:
    return re.search(r"(^|[._-])values[._-]", os.path.basename(path)) is not None
