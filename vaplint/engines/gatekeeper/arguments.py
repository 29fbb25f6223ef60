"""Reads a container's arguments as Go's flag package does."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from vaplint.model.matching import has_placeholder
from vaplint.settings.data import read_rules

_BOOLEANS = ("true", "false")


@dataclass
class Arguments:
    flags: dict[str, str] = field(default_factory=dict)
    operations: set[str] = field(default_factory=set)
    stray: str = ""  # the word at which parsing stopped, if a flag comes after it


def parse_arguments(arguments: Sequence[str], complete: bool) -> Arguments:
    """A flag has one or two dashes, a bare boolean is true, the last value wins, and a stray word ends the flags.

    A dump may keep a value without its flag. So unless the list is `complete`, only true and false count as stray.
    """
    found = Arguments()
    rest = deque(dropwhile(lambda word: not word.startswith("-"), arguments))
    while rest:
        word = rest.popleft()
        name, equals, value = word.lstrip("-").partition("=")
        if not (word.startswith("-") and name):
            if word.lower() in _BOOLEANS or (
                complete and (found.flags or found.operations) and not has_placeholder(word)
            ):
                found.stray = word if any(later.startswith("-") for later in rest) else ""
                break
            continue
        if not equals:
            value = rest.popleft() if rest and _is_value_of(name, rest[0]) else "true"
        if name == "operation":
            found.operations.update(value.split(","))
        else:
            found.flags[name] = value
    return found


def _is_value_of(flag: str, word: str) -> bool:
    """A boolean flag takes no separate value. A flag that is followed by true or false is taken for one."""
    is_boolean = flag in read_rules("gatekeeper")["boolean_flags"] or word.lower() in _BOOLEANS
    return not (is_boolean or word.startswith("-"))
