"""`vaplint explain`."""

import click

from vaplint.cli.terminal import emit
from vaplint.model.locations import InputError
from vaplint.model.text import suggestion
from vaplint.settings.data import read_rules


@click.command("explain")
@click.argument("rule")
def command(rule: str) -> None:
    """Say why a rule matters, and what fixes it."""
    rules = read_rules("checks")
    if rule not in rules:
        raise InputError(f"unknown rule {rule!r}{suggestion(rule, rules)}")
    emit(f"{rule}: {rules[rule]['summary']}\n\n{rules[rule]['explanation']}")
