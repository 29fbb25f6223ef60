"""`vaplint check`."""

import sys
from dataclasses import replace

import click

from vaplint.cli.options import reads_manifests, run_lint, say_unread
from vaplint.cli.terminal import emit, emit_to, say, wants_colour
from vaplint.model.config import Options
from vaplint.model.text import counted, printable
from vaplint.report import FORMATS, render
from vaplint.triage.baseline import render_baseline


@click.command("check")
@click.option("--format", "format_name", type=click.Choice(FORMATS), default="text", help="Default: text.")
@click.option("--fail-on", type=click.Choice(["error", "warning", "never"]), default="error", help="Default: error.")
@click.option("--strict", is_flag=True, help="Also fail on input that was not read.")
@click.option("--write-baseline", metavar="FILE", help="Record the findings as accepted.")
@reads_manifests
def command(
    paths: tuple[str, ...], options: Options, format_name: str, fail_on: str, strict: bool, write_baseline: str | None
) -> None:
    """Find gates that deny what a cluster needs in order to come up.

    PATH is a file, a folder or - for stdin; the default is the current folder.
    Exits with 0 when clean, 1 on findings, and 2 on wrong usage or broken input.
    """
    run = run_lint(paths, replace(options, baseline=None) if write_baseline else options)
    report = run.report
    emit(render(report, format_name, fail_on=fail_on, strict=strict, colour=wants_colour()))
    # On a terminal, the text report has just shown them.
    if format_name != "text" or not sys.stdout.isatty():
        say_unread(report, broken_only=not strict, in_full=True)
    if write_baseline and report.exit_code("never") == 0:
        emit_to(write_baseline, render_baseline(finding for _, finding in run.open_findings))
        say(f"vaplint: recorded {counted(len(report.findings), 'finding')} in {printable(write_baseline)}")
    elif write_baseline:
        say("vaplint: no baseline was written, since some input is broken")
    sys.exit(report.exit_code("never" if write_baseline else fail_on, strict))
