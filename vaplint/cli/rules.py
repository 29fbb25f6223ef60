"""`vaplint rules`."""

import click

from vaplint.cli.terminal import emit
from vaplint.settings.data import read_rules


@click.command("rules")
def command() -> None:
    """List the rules."""
    rules = read_rules("checks")
    width = max(map(len, rules))
    emit("".join(f"{rule:<{width}}  {entry['summary']}\n" for rule, entry in rules.items()))
