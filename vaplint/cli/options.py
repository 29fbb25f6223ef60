"""The arguments and flags of every command that reads manifests."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from typing import Any

import click

from vaplint.cli.terminal import say, status_line
from vaplint.lint import Run, analyse
from vaplint.model.config import Options
from vaplint.model.findings import Report
from vaplint.model.text import printable
from vaplint.report.style import unread_count, unread_text
from vaplint.sources import Files

_PARAMETERS = (
    click.argument("paths", nargs=-1, metavar="[PATH]..."),
    click.option(
        "--distribution",
        "distributions",
        multiple=True,
        metavar="NAME",
        help="Add this distribution's boot requests. Default: detected.",
    ),
    click.option("--profile", "profiles", multiple=True, metavar="FILE", help="Add your own boot requests."),
    click.option("--kubernetes-version", metavar="X.Y", help="Default: detected, else a recent one."),
    click.option("--upgrade-to", metavar="X.Y", help="Judge each upgrade from the present version to this one."),
    click.option("--gatekeeper-version", metavar="X.Y.Z", help="Default: detected, else the newest known."),
    click.option("--config", metavar="FILE", help="Default: the nearest .vaplint.yaml."),
    click.option("--baseline", metavar="FILE", help="Accept what this file records. Default: as in the config."),
    click.option("--allow-network", is_flag=True, help="Fetch remote bases and charts."),
    click.option("--exhaustive", is_flag=True, help="Parse and render everything. It is slower, with the same result."),
    click.option("--no-cache", "cache", flag_value=False, default=True, help="Neither read nor keep renderings."),
    click.option("--cluster", is_flag=True, help="Read the cluster through kubectl."),
    click.option("--context", metavar="NAME", help="The kubectl context for --cluster."),
)


def reads_manifests(command: Callable[..., None]) -> Callable[..., None]:
    """Passes `paths` and `options` to the command."""

    @wraps(command)
    def gathered(paths: tuple[str, ...], **flags: Any) -> None:
        options = Options(**{field.name: flags.pop(field.name) for field in fields(Options) if field.name in flags})
        if options.context and not options.cluster:
            raise click.UsageError("--context needs --cluster")
        command(paths=paths, options=options, **flags)

    decorated: Callable[..., None] = gathered
    for parameter in reversed(_PARAMETERS):
        decorated = parameter(decorated)
    return decorated


def or_here(paths: tuple[str, ...], options: Options) -> tuple[str, ...]:
    return paths if paths or options.cluster else (".",)


def run_lint(paths: tuple[str, ...], options: Options, files: Files | None = None, *, always_plan: bool = False) -> Run:
    with status_line() as progress:
        return analyse(or_here(paths, options), replace(options, progress=progress), files, always_plan=always_plan)


def say_unread(report: Report, *, broken_only: bool = False, in_full: bool = False) -> bool:
    """Tells on stderr what was not read, and returns whether any of it is broken."""
    unread = [entry for entry in report.unread if not entry.accepted]
    counted_only = [entry for entry in unread if not (entry.broken or entry.shows_gate or in_full)]
    for entry in unread:
        if entry.broken or (not broken_only and (entry.shows_gate or in_full)):
            say(printable(f"vaplint: {'' if entry.broken else 'not read: '}{entry.location}: {unread_text(entry)}"))
    if counted_only and not broken_only:
        say(f"vaplint: not read: {unread_count(counted_only)}")
    return any(entry.broken for entry in report.unread)
