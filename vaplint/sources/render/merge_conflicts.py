"""Finds a merge conflict in the templates of a chart. helm reports only the YAML error that follows from it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from vaplint.model.locations import Location
from vaplint.sources.files import Files
from vaplint.sources.render.chart_files import ChartFile

_CONFLICT = re.compile(r"(?m)^<{7} ")
_CONFLICT_END = re.compile(r"(?m)^>{7} ")


def first_conflict(by_name: Mapping[str, ChartFile], files: Files) -> Location | None:
    """`by_name` has the files of a chart and of its subcharts. Only those of the user count."""
    for name, file in sorted(by_name.items()):
        is_template = file.is_editable and "templates" in name.split("/")
        if is_template and (start := _CONFLICT.search(file.text)) and _CONFLICT_END.search(file.text, start.end()):
            return replace(file.locate(files), line=file.text.count("\n", 0, start.start()) + 1)
    return None
