"""Finds the functions and the loops of a shell script, since a variable may hold only inside one."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Protocol, Self, TypeVar

from vaplint.model.records import record
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import listed_by, pipe_before, words_in

_OPENING = re.compile(
    r"(?m)^[ \t]*(?:function +(?P<keyworded>[\w:-]+)|(?P<function>[\w:-]+) *\(\))"
    r"|\b(?:for|select) (?P<counter>\w+)"
    r"(?: in (?P<items>(?:\$\([^()\n]*\)|[^;\n\\]|\\.|\\\n){1,5000}+))?(?=[;\s\\]*do\b)"
    r"|\bwhile +(?:IFS=\S* +)?read +(?:-\w+ +(?:\$?''|\"\"|\$'\\0')? *)*(?P<reader>\w+)"
)
_END_OF_FUNCTION = re.compile(r"(?m)(?:^[ \t]*|;[ \t]*)\}")
_END_OF_LOOP = re.compile(r"(?m)(?:^[ \t]*|;[ \t]*)done\b(?: *< *<\((?P<command>.*)| *<<<(?P<text>.*))?")
_INDENTATION = re.compile(r"[ \t]*")
_MOST_INNER_BLOCKS = 500


@record(eq=False)
class Block:
    start: int
    end: int
    outer: "Block | None"
    function: str = ""
    variable: str = ""  # of a loop
    items: tuple[str, ...] = ()  # the words that the variable takes


class _Nested(Protocol):
    """A stretch of a script, with the one that was open where it starts."""

    @property
    def end(self) -> int: ...
    @property
    def outer(self) -> Self | None: ...


_AnyNested = TypeVar("_AnyNested", bound=_Nested)


def blocks_around(blocks: Sequence[_AnyNested], position: int) -> Iterator[_AnyNested]:
    """Yields the innermost block first. `blocks` are in the order of their starts."""
    count = bisect(blocks, position, key=attrgetter("start"))
    block = blocks[count - 1] if count else None
    while block:
        if position < block.end:
            yield block
        block = block.outer


class Blocks:
    """A block ends at the first `}` or `done` that is on its own first line, or is indented no more than that."""

    def __init__(self, script: ScriptText) -> None:
        self._text = script.text
        self._ends = {pattern: list(script.outside_manifests(pattern)) for pattern in (_END_OF_FUNCTION, _END_OF_LOOP)}
        self.all: list[Block] = []
        for match in script.search_code(_OPENING):
            self.all.append(self._block(match))

    def around(self, position: int) -> Iterator[Block]:
        return blocks_around(self.all, position)

    def _block(self, opening: re.Match[str]) -> Block:
        function = opening["keyworded"] or opening["function"] or ""
        closing = self._closing(opening.start(), _END_OF_FUNCTION if function else _END_OF_LOOP)
        items = words_in(opening["items"] or "$@") if opening["counter"] else []
        if opening["reader"] and closing and closing["text"]:
            items = words_in(closing["text"])
        elif opening["reader"]:
            items = listed_by((closing and closing["command"]) or pipe_before(self._text, opening.start()))
        end, outer = closing.start() if closing else len(self._text), next(self.around(opening.start()), None)
        return Block(opening.end(), end, outer, function, opening["counter"] or opening["reader"] or "", tuple(items))

    def _closing(self, start: int, pattern: re.Pattern[str]) -> re.Match[str] | None:
        ends, (line, depth) = self._ends[pattern], self._line_at(start)
        for end in islice(ends, first := bisect(ends, start, key=re.Match.start), first + _MOST_INNER_BLOCKS):
            own_line, own_depth = self._line_at(end.start())
            if own_line == line or own_depth <= depth:
                return end
        return None

    def _line_at(self, position: int) -> tuple[int, int]:
        """Returns where the line starts, and how far it is indented."""
        start = self._text.rfind("\n", 0, position) + 1
        indentation = _INDENTATION.match(self._text, start)
        return start, len(indentation[0]) if indentation else 0
