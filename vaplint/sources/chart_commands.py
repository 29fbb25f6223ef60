"""Lists what the Jobs and nodes of a chart install or patch when they run. The chart's files are searched as text."""

from collections.abc import Iterator, Mapping
from itertools import islice

from vaplint.model.locations import Unread
from vaplint.sources.layout import is_in_fixture, is_script
from vaplint.sources.loose_gates import is_for_installer
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.scripts.selection import may_hold_command, may_run_command
from vaplint.sources.scripts.unread import unread_commands
from vaplint.sources.setup import Setup


def commands_in_charts(charts: Mapping[str, ChartFiles], root: str, setup: Setup) -> Iterator[Unread]:
    """Searches the user's own files. `charts` are by their folders, which stand below `root`."""
    for _, own in (pair for chart in charts.values() if not is_in_fixture(chart.path, root) for pair in chart.walk()):
        for name, file in own.files.items():
            if file.is_editable and may_have_commands(own, name) and not setup.walker.is_excluded(file.path):
                yield from commands_in(own, name, charts, setup)


def may_have_commands(chart: ChartFiles, name: str) -> bool:
    """`name` is the file's path in the chart."""
    if not chart.uses(name):
        return False
    content = chart.files[name].content
    has_command = may_run_command(content) if is_script(name) else may_hold_command(content)
    return has_command or is_for_installer(content)


def commands_in(chart: ChartFiles, name: str, charts: Mapping[str, ChartFiles], setup: Setup) -> Iterator[Unread]:
    """`charts` are the local ones that a command may install, by their folders."""
    from vaplint.sources.gate_signs import named_manifests
    from vaplint.sources.go_actions import without_messages
    from vaplint.sources.scripts.text import ScriptText

    file = chart.files[name]
    text = without_messages(file.text).encode() if name.startswith("templates/") else file.content
    script = ScriptText(setup.files.show(file.path), text)
    yield from unread_commands(script, file.path, charts, setup)
    if is_for_installer(file.content):
        yield from islice(named_manifests(script, file.path, setup), 1)
