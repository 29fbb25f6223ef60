"""Searches the files of packed and pulled charts, which the searches of the repository's own files do not reach."""

from collections.abc import Iterator
from dataclasses import replace

from vaplint.model.locations import Unread
from vaplint.parse import open_source
from vaplint.parse.withheld import is_withheld
from vaplint.sources.files import Files
from vaplint.sources.gate_patches import gate_patches
from vaplint.sources.layout import is_in_fixture
from vaplint.sources.render.chart_files import ChartFile, ChartFiles
from vaplint.sources.script_files import is_template, may_patch
from vaplint.sources.script_text import ScriptText


def unread_in_archives(chart: ChartFiles, files: Files) -> Iterator[Unread]:
    """Each entry points at the archive, or at the line that names the pulled chart."""
    for _, own in chart.walk():
        for name, file in own.files.items():
            if not file.is_editable:
                yield from (replace(entry, location=file.locate(files)) for entry in _unread_in(own, name, file))


def _unread_in(chart: ChartFiles, name: str, file: ChartFile) -> Iterator[Unread]:
    is_used = is_template(name) or name == "values.yaml" or chart.may_read(name)
    if not is_used or is_in_fixture(name, ""):
        return
    if may_patch(file.content):
        for entry in gate_patches(ScriptText(name, file.content), names_file=lambda _: False):
            yield replace(entry, reason=f"in {name} of the chart {chart.name}, {entry.reason}")
    elif is_withheld(file.content) and chart.may_read(name):
        for fault in open_source(name, file.content).file_faults:
            reason = f"{name} of the chart {chart.name} was not read: {fault.reason}"
            yield replace(fault, reason=reason, broken=False, shows_gate=False)
