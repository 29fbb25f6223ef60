"""`vaplint check`."""

import sys
from dataclasses import replace

import click

from vaplint.cli.options import reads_manifests, run_lint, say_unread
from vaplint.cli.terminal import emit, emit_to, say, wants_colour
from vaplint.model.config import Options
from vaplint.model.text import counted, printable
from vaplint.report import FORMATS, render
from vaplint.report.style import Style
from vaplint.triage.baseline import render_baseline
from vaplint.triage.blind_spots import can_be_accepted


@click.command("check")
@click.option("--format", "format_name", type=click.Choice(FORMATS), default="text", help="Default: text.")
@click.option("--fail-on", type=click.Choice(["error", "warning", "never"]), default="error", help="Default: error.")
@click.option("--strict/--no-strict", default=None, help="Also fail on unread input that the baseline does not accept.")
@click.option("--verbose", "-v", is_flag=True, help="Show every warning, place and unread input in full.")
@click.option("--write-baseline", metavar="FILE", help="Record the findings and the unread input as accepted.")
@reads_manifests
def command(
    paths: tuple[str, ...],
    options: Options,
    format_name: str,
    fail_on: str,
    strict: bool | None,
    verbose: bool,
    write_baseline: str | None,
) -> None:
    """Find policies and webhooks that deny what a cluster needs in order to come up.

    PATH is a file, a folder or - for stdin; the default is the current folder.
    Exits with 0 when clean, 1 on findings, and 2 on wrong usage, broken input, or in strict mode unread input.
    """
    run = run_lint(paths, replace(options, baseline="") if write_baseline else options)
    report = run.report
    if strict is None:
        # A new baseline accepts all that the config's strict mode would fail on, except a missing tool.
        strict = report.strict and (not write_baseline or any(entry.lacks_tool for entry in report.unread))
    emit(render(report, format_name, Style(fail_on, strict, wants_colour(), verbose)))
    # On a terminal, the text report has just shown them.
    if format_name != "text" or not sys.stdout.isatty():
        say_unread(report, broken_only=not strict, in_full=True)
    if write_baseline and report.exit_code("never", strict=False) == 0:
        findings = [finding for _, finding in run.open_findings]
        emit_to(write_baseline, render_baseline(findings, report.unread, write_baseline))
        unread = counted(sum(map(can_be_accepted, report.unread)), "unread input")
        say(f"vaplint: recorded {counted(len(report.findings), 'finding')} and {unread} in {printable(write_baseline)}")
    elif write_baseline:
        say("vaplint: no baseline was written, since some input is broken")
    sys.exit(report.exit_code("never" if write_baseline else fail_on, strict))
