"""Finds the charts that others link as dependencies and never switch on. Those can only be released on their own."""

from collections.abc import Iterable, Mapping

from vaplint.sources.apply import Apply, Chart
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.dependency_values import ChartValues


def never_switched_on(applies: Iterable[Apply], charts: Mapping[str, ChartFiles]) -> set[str]:
    """Returns their Chart.yaml files. `charts` are by their folders, and `applies` give them their values."""
    links = {
        folder: paths
        for folder, chart in charts.items()
        if (paths := {own.path for _, own in chart.walk() if not chart.vendors(own) and not own.is_library})
    }
    sources = (apply.source for apply in applies if isinstance(apply.source, Chart))
    enabled = (
        own.path
        for source in sources
        if source.path in links
        for own in ChartValues.of(charts[source.path], source.release.layers).enabled_subcharts()
    )
    return set[str]().union(*links.values()).difference(enabled)
