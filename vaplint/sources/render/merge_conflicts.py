"""Finds a merge conflict in the templates of a chart. helm reports only the YAML error that follows from it."""

import re
from dataclasses import replace

from vaplint.model.locations import Location
from vaplint.sources.files import Files
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_helpers import templates_of

_CONFLICT = re.compile(r"(?m)^<{7} ")
_CONFLICT_END = re.compile(r"(?m)^>{7} ")


def first_conflict(chart: ChartFiles, files: Files) -> Location | None:
    """Those of its subcharts count too, unless they are packed or pulled."""
    for _, file in sorted(templates_of(chart).items()):
        if file.is_editable and (start := _CONFLICT.search(file.text)) and _CONFLICT_END.search(file.text, start.end()):
            return replace(file.locate(files), line=file.text.count("\n", 0, start.start()) + 1)
    return None
