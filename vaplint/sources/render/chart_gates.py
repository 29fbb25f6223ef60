"""Finds the files of a chart that show a gate."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from vaplint.model.documents import text_at
from vaplint.parse.clues import contains
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_files import ChartFile, ChartFiles, is_crd_file

_KIND = re.compile(rb"""kind["']? *:\s*["']?(\w+)""")
_COMPUTED_VERSION = re.compile(rb"""apiVersion["']? *:\s*[^\n,]*\{\{""")
_DEFINITION = re.compile(rb"\{\{-?\s*(define|block)\b")
_SUBCHARTS = re.compile(r"^(?:charts/[^/]+/)+")


def named_files(chart: ChartFiles, prefix: str) -> Iterator[tuple[str, ChartFile]]:
    yield from ((prefix + name, file) for name, file in chart.files.items())
    aliases = [(text_at(entry, "alias"), text_at(entry, "name")) for entry in chart.dependencies]
    for alias, name in (*aliases, *((name, name) for name in chart.subcharts)):
        if alias and name in chart.subcharts:
            yield from named_files(chart.subcharts[name], f"{prefix}charts/{alias}/")


def subcharts_of(name: str) -> tuple[str, ...]:
    """Returns the subcharts that lead to a file, given its name as `named_files` has it."""
    folders = _SUBCHARTS.match(name)
    return tuple(folders[0].split("/")[1::2]) if folders else ()


@lru_cache(maxsize=256)
def gate_files(chart: ChartFiles, gates: Kinds) -> dict[str, ChartFile]:
    """A template may take its API version from a helper, so the group is looked for in the whole chart."""
    if not any(contains(chart.text, f"{group}/".encode()) for group in gates.groups):
        return {}
    files = {}
    for name, file in named_files(chart, ""):
        is_template = "templates" in name.split("/") and posixpath.basename(name) != "NOTES.txt"
        is_data = chart.may_read(_SUBCHARTS.sub("", name)) and not name.endswith(".md")
        if (is_template or is_crd_file(name) or is_data) and (
            gates.shown_in(file.searchable(name)) or (is_template and _computes_version(file.content, gates))
        ):
            files[name] = file
    return files


def is_parsed(name: str) -> bool:
    """Says whether helm takes the file for a template. A folder `templates` among a chart's data has none."""
    return _SUBCHARTS.sub("", name).startswith("templates/")


def is_run(name: str) -> bool:
    """Says whether helm runs the file as a template, and prints what it makes."""
    return is_parsed(name) and not posixpath.basename(name).startswith("_")


def is_put_out_itself(name: str, file: ChartFile) -> bool:
    """Says whether the file is a template that defines nothing for others to put out."""
    return is_run(name) and not _DEFINITION.search(file.content)


def _computes_version(template: bytes, gates: Kinds) -> bool:
    """Says whether the template has a gate's kind, and an API version that an action gives."""
    kinds = _KIND.findall(template) if _COMPUTED_VERSION.search(template) else ()
    return any(kind.decode().removesuffix("List") in gates.names for kind in kinds)
