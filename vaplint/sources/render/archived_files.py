"""Searches the files of packed and pulled charts, which the searches of the repository's own files do not reach."""

from collections.abc import Iterator
from dataclasses import replace

from vaplint.model.locations import Unread
from vaplint.parse import open_source
from vaplint.parse.withheld import is_withheld
from vaplint.sources.chart_commands import commands_in, may_have_commands
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.per_chart import once_per_chart
from vaplint.sources.setup import Setup


@once_per_chart
def unread_in_archives(chart: ChartFiles, setup: Setup) -> tuple[Unread, ...]:
    """Each entry points at the archive, or at the line that names the pulled chart."""
    entries: list[Unread] = []
    for _, own in chart.walk():
        for name, file in own.files.items():
            if not file.is_editable:
                entries += (replace(entry, location=file.locate(setup.files)) for entry in _unread_in(own, name, setup))
    return tuple(dict.fromkeys(entries))


def _unread_in(chart: ChartFiles, name: str, setup: Setup) -> Iterator[Unread]:
    content = chart.files[name].content
    if may_have_commands(chart, name):
        for entry in commands_in(chart, name, {}, setup):
            yield replace(entry, reason=f"in {name} of the chart {chart.name}, {entry.reason}")
    elif is_withheld(content) and chart.may_read(name):
        for fault in open_source(name, content).file_faults:
            reason = f"{name} of the chart {chart.name} was not read: {fault.reason}"
            yield replace(fault, reason=reason, broken=False, shows_gate=False)
