"""A repository may publish its own chart and deploy it from the registry. The local one then stands in for it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from vaplint.model.documents import text_at
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.gate_keys import keys_of_gates
from vaplint.sources.remote import GitChart
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_gates import gate_files
from vaplint.sources.setup import Setup

_MAY_DIFFER = "the remote chart was not read, and may differ from this repository's chart of that name"


def versions_among(namesakes: Iterable[ChartFiles], setup: Setup) -> list[tuple[str, str]]:
    """Returns the folder and the version of each chart that may be published, or nothing if none may make a gate."""
    charts = [chart for chart in namesakes if not chart.is_library and not _wraps_its_namesake(chart)]
    if not any(gate_files(chart, setup.gates) or keys_of_gates(chart, setup) for chart in charts):
        return []
    return [(os.path.dirname(chart.path), chart.version) for chart in charts]


def _wraps_its_namesake(chart: ChartFiles) -> bool:
    return any(text_at(entry, "name") == chart.name for entry in chart.dependencies)


def with_local_chart(apply: Apply, source: Chart, local: Sequence[tuple[str, str]]) -> Iterator[Apply]:
    """Yields the release with each local chart that has its version too, or else with the only one of its name."""
    release = source.release
    # The revision of another git repository says nothing of the chart's version.
    wanted = None if isinstance(source, GitChart) else release.version.removeprefix("v")
    folders = [folder for folder, version in local if version.removeprefix("v") == wanted]
    if not folders and len(local) == 1:
        folders, release = [local[0][0]], replace(release, doubt=release.doubt or _MAY_DIFFER)
    for folder in folders:
        chart = replace(source, release=release, path=folder)
        yield replace(apply, source=chart, label=f"local chart {release.chart}", is_tentative=True)
