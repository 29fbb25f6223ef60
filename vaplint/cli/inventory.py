"""`vaplint inventory`."""

import os
import sys

import click

from vaplint.cli.options import reads_manifests, run_lint
from vaplint.cli.terminal import emit
from vaplint.model.config import Options
from vaplint.model.locations import InputError, Location
from vaplint.report.inventory import as_json, inventory, inventory_text, whereabouts, whereabouts_text


@click.command("inventory")
@click.option("--format", "format_name", type=click.Choice(["text", "json"]), default="text", help="Default: text.")
@click.option("--why", metavar="FILE", help="Say only where this file went, or why it went nowhere.")
@reads_manifests
def command(paths: tuple[str, ...], options: Options, format_name: str, why: str | None) -> None:
    """List each cluster, why it is one, and the deployers that bring each gate to it.

    Exits with 0, or with 2 on wrong usage or broken input.
    """
    if why and not os.path.isfile(why):
        raise InputError("no such file", Location(why))
    run = run_lint(paths, options, always_plan=True)
    data = whereabouts(run, os.path.realpath(why), why) if why else inventory(run)
    emit(as_json(data) if format_name == "json" else whereabouts_text(data) if why else inventory_text(data))
    sys.exit(run.report.exit_code("never"))
