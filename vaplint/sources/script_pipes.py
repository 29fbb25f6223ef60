"""Splits a script into pipes. A pipe is one command, or several that are joined by bars."""

import re
from bisect import bisect
from operator import attrgetter

from vaplint.model.records import record
from vaplint.sources.script_comments import without_comments

# The program of a filter may have semicolons, which otherwise end a pipe.
_FILTER = r"""(?:sed|awk|[jy]q)(?: +[\w-]+| +'[^']{0,2000}+'| +"[^"\n]*+")+"""
# A line goes on after a backslash, a backtick or a bar, and before an option or a bar. YAML's bar starts a block.
_GOES_ON = r"(?:[\\`]|(?<!: )(?<!  - )\|)[ \t]*\n|\n(?=[ \t]*(?:--?\w|\|))"
_PIPE = re.compile(rf"(?:{_FILTER}|\w+|[ \t]+|{_GOES_ON}|(?!&&|\|\|)[^\n;])++|&&|\|\|")


@record(eq=False)
class Pipe:
    start: int
    last: int  # the position of its last character, which is inside a function that opens on the same line
    text: str  # without comments

    @property
    def stages(self) -> list[str]:
        return self.text.split("|")


class Pipes:
    def __init__(self, text: str) -> None:
        self.all = [Pipe(own.start(), own.end() - 1, without_comments(f" {own[0]}")) for own in _PIPE.finditer(text)]

    def at(self, position: int) -> Pipe:
        """Returns the last pipe that starts at the position or before it."""
        return self.all[max(bisect(self.all, position, key=attrgetter("start")) - 1, 0)]
