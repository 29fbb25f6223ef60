"""`vaplint rules`."""

import click

from vaplint.cli.terminal import emit
from vaplint.settings.data import read_rules


@click.command("rules")
def command() -> None:
    """List the rules."""
    emit("".join(f"{rule:<23}{entry['summary']}\n" for rule, entry in read_rules("checks").items()))
