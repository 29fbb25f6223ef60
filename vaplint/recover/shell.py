"""Pieces of the runbook's commands. Each command is one line of POSIX shell that needs no other."""

import shlex

from vaplint.model.text import printable


def quote(text: str) -> str:
    return shlex.quote(printable(text))


def retried(command: str, between: str = "") -> str:
    """Repeats a command until it succeeds, so that it gets through to a server that is up for only seconds."""
    return f"until {command}; do {f'{between}; ' if between else ''}sleep 0.5; done"


def for_each(lookup: str, body: str) -> str:
    """Runs `body` with each word of the lookup's output as $o. It fails if the lookup or any `body` does."""
    return f"found=$({lookup}) && (for o in $found; do {body} || exit; done)"
