"""Tells what a chart may hide if it cannot be loaded, as when its values.yaml does not parse."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from vaplint.model.locations import Unread
from vaplint.parse.withheld import is_withheld
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.files import absolute, resolved
from vaplint.sources.gate_keys import first_known_chart
from vaplint.sources.render.chart_emits import emits_of
from vaplint.sources.render.chart_files import DEPENDENCY_LISTS, ChartFile, loaded_files
from vaplint.sources.render.job import Job
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME

_LINK = re.compile(r"""file://([^\s"',}]+)""")
_NAME = re.compile(r"""[ {,]["']?name["']? *: *["']?([\w-]+)""")


def unloadable_job(path: str, fault: Unread, uses: Sequence[str], setup: Setup) -> Job:
    """The fault makes the input broken only if the chart shows a gate or a deployer, or depends on a known chart."""
    charts, definition = list(_with_linked(path, setup)), os.path.join(path, CHART_NAME)
    texts = {file.path: file.searchable(name) for files in charts for name, file in files.items()}
    text = b"\n".join(texts.values())
    dependencies = (name for files in charts for name in _in_dependencies(_NAME, files))
    shows_gate = setup.gates.shown_in(text) or bool(first_known_chart(dependencies, "", definition, setup))
    is_broken = (shows_gate or FOLLOWED_KINDS.shown_in(text)) and _is_syntax_error(fault, setup)
    return Job(
        key=(path, fault, *uses),
        runs_tool=True,
        emits=emits_of(text),
        paths=frozenset((definition, *texts, *uses)),
        gate_files=frozenset(own for own in texts if setup.gates.shown_in(texts[own])),
        shows_gate=shows_gate,
        unread=(replace(fault, broken=is_broken),),
        lists_only=True,
    )


def _with_linked(path: str, setup: Setup) -> Iterator[Mapping[str, ChartFile]]:
    """Yields the files of the chart, and of each that it links."""
    folders = [path]
    for folder in folders:
        yield (files := loaded_files(folder, setup))
        linked = (resolved(folder, link) for link in _in_dependencies(_LINK, files))
        folders += (own for own in linked if own not in folders and setup.repository.holds(own))


def _in_dependencies(pattern: re.Pattern[str], files: Mapping[str, ChartFile]) -> list[str]:
    """Searches the text of the files that list them, since those may not parse."""
    lists = (files[name].text for name in DEPENDENCY_LISTS if name in files)
    return [found for text in lists for found in pattern.findall(text)]


def _is_syntax_error(fault: Unread, setup: Setup) -> bool:
    """A checkout may lack the content of an archive or of an encrypted file, through no fault of the repository."""
    path = absolute(fault.location.path)
    is_text = path.endswith(".yaml") and setup.files.is_file(path) and not is_withheld(setup.files.read(path))
    return fault.broken and is_text
