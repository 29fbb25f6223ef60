"""`vaplint init`."""

import os
import sys
from dataclasses import replace

import click

from vaplint.cli.options import run_lint, say_unread
from vaplint.cli.terminal import emit, say, wants_colour
from vaplint.model.config import Options
from vaplint.model.locations import InputError, Location
from vaplint.report import render
from vaplint.report.first_run import BASELINE_NAME, config_text, next_steps
from vaplint.report.style import Style
from vaplint.settings.config import CONFIG_NAMES, find_config
from vaplint.triage.baseline import render_baseline


@click.command("init")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False))
def command(folder: str) -> None:
    """Set up a repository, so that plain `vaplint check` is a blocking gate.

    Writes .vaplint.yaml, and a baseline of today's warnings and unread input. Errors are shown, and not accepted.
    Exits with 0, or with 2 when either file exists or the input is broken; nothing is then written.
    """
    config, baseline = (os.path.normpath(os.path.join(folder, name)) for name in (CONFIG_NAMES[0], BASELINE_NAME))
    if existing := find_config([folder]) or next(filter(os.path.lexists, (config, baseline)), None):
        raise InputError(
            f"it exists, so nothing was written; to make a gate by hand, set `strict: true` and "
            f"`baseline: {BASELINE_NAME}` in the config, and run `vaplint check --write-baseline {BASELINE_NAME}`",
            Location(existing),
        )
    run = run_lint((folder,), Options(), always_plan=True)
    if say_unread(run.report, broken_only=True):
        say("vaplint: nothing was written; correct the broken input, or list it under `exclude` in a config")
        sys.exit(2)
    warnings = [finding for _, finding in run.open_findings if finding.severity == "warning"]
    _create(baseline, render_baseline(warnings, run.report.unread, baseline))
    _create(config, config_text())
    errors = tuple(finding for finding in run.report.findings if finding.severity == "error")
    missing = tuple(entry for entry in run.report.unread if entry.lacks_tool)
    if errors or missing:
        shown = replace(run.report, findings=errors, unread=missing, assumptions=(), notices=())
        emit(render(shown, "text", Style(strict=True, colour=wants_colour())) + "\n")
    emit(next_steps(run, config, baseline))


def _create(path: str, text: str) -> None:
    try:
        with open(path, "x", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(path)) from None
