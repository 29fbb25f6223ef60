"""Splits a script into pipes. A pipe is one command, or several that are joined by bars."""

import re
from bisect import bisect
from operator import attrgetter

from vaplint.model.records import record
from vaplint.sources.scripts.text import ScriptText

# The program of a filter may have a `;` or a `#`, which otherwise ends a pipe or starts a comment.
_FILTER = r"""(?:sed|awk|[jy]q)(?: +[\w-]+| +'[^']{0,2000}+'| +"[^"\n]*+")+"""
# A line goes on after a backslash, a backtick or a bar, and before an option or a bar. YAML's bar starts a block.
_GOES_ON = r"(?:[\\`]|(?<!: )(?<!  - )\|)[ \t]*\n|\n(?=[ \t]*(?:--?\w|\|))"
# All the commands of a substitution print to one place. The lines of a here-document are no commands.
_SUBSTITUTION = r"[$<]\((?!\s*cat *<<)(?:[^()]|\((?:[^()]|\([^()]{0,500}+\)){0,500}+\)){0,2000}+\)"
_PIPE = re.compile(rf"(?:{_FILTER}|{_SUBSTITUTION}|\w+|[ \t]+|{_GOES_ON}|(?!&&|\|\|)[^\n;])++|&&|\|\|")
_FILTER_OR_COMMENT = re.compile(rf"({_FILTER})|\s#.*")


@record(eq=False)
class Pipe:
    start: int
    last: int  # the position of its last character, which is inside a function that opens on the same line
    text: str  # after a space, and without comments

    @property
    def stages(self) -> list[str]:
        return self.text.split("|")


class Pipes:
    def __init__(self, script: ScriptText) -> None:
        found = script.outside_manifests(_PIPE)
        self.all = [Pipe(own.start(), own.end() - 1, _without_comments(own[0])) for own in found]

    def at(self, position: int) -> Pipe:
        """Returns the last pipe that starts at the position or before it."""
        return self.all[max(bisect(self.all, position, key=attrgetter("start")) - 1, 0)]


def _without_comments(text: str) -> str:
    return _FILTER_OR_COMMENT.sub(r"\1", f" {text}") if "#" in text else f" {text}"
