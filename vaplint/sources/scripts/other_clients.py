"""Finds the commands in `rules/commands.yaml`, which do what a kubectl command does."""

import re
from collections.abc import Iterator

from vaplint.parse.clues import contains
from vaplint.settings.data import read_rules

_ARGUMENTS = r"(?:[^\n;&|\\]|\\[ \t]*\n|\\){0,500}"


def may_have_other_client(content: bytes) -> bool:
    return any(contains(content, rule["clue"]) for rule in read_rules("commands"))


def other_clients_in(text: str) -> Iterator[tuple[re.Pattern[str], str]]:
    """Yields each pattern that the text may match, with the template of its kubectl command."""
    for rule in read_rules("commands"):
        if rule["clue"] in text:
            yield re.compile(rule["pattern"].replace("ARGUMENTS", _ARGUMENTS)), rule["command"]
