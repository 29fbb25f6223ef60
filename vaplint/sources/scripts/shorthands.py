"""Finds the uses of a variable or an alias that stands for the start of a command."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import islice
from typing import TypeVar

from vaplint.sources.scripts.shell_syntax import is_program_at, lead_start
from vaplint.sources.scripts.text import ScriptText

_DEFINITION = re.compile(r"(?<![\w-])(alias +)?(\w[\w-]*+) *[:?]?= *(?:\([^()]*+\)|[^\s=])*+\Z")
_MOST_USES = 2000  # each of many definitions may have many
_Start = TypeVar("_Start")


def uses_of(starts: Mapping[int, _Start], script: ScriptText) -> Iterator[tuple[_Start, re.Match[str]]]:
    """`starts` are commands by their positions. Yields each that a variable or an alias holds, once for each use."""
    uses = cache(partial(_uses, script))
    found = ((start, _DEFINITION.search(script.text, lead_start(script.text, at), at)) for at, start in starts.items())
    return islice(((start, use) for start, own in found if own for use in uses(*own.groups())), _MOST_USES)


def _uses(script: ScriptText, alias: str | None, name: str) -> list[re.Match[str]]:
    word = name if alias else rf"\$(?:{name}|[({{]{name}(?:\[@\])?[)}}])"
    found = (match for match, _ in script.search_run(re.compile(rf'{word}"?(?=[ \t])')))
    return [own for own in found if is_program_at(script.text, own.start() - own[0].endswith('"'))]
