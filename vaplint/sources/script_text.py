"""Finds the commands in the text of a script. No shell is parsed, since scripts are in many languages."""

import io
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from vaplint.model.locations import Location
from vaplint.model.records import record
from vaplint.sources.argument_lists import as_command, list_patterns
from vaplint.sources.files import Files

# A command goes on after a line that ends in a backslash or a backtick, and, as in folded YAML, before an option.
_REST = r"(?:[^\n;&|\\`]+|[\\`][ \t]*\n|\n(?=[ \t]*--?\w)|(?!&&)[^\n;|])*"
_MOST_PIPES = 16  # each command of a pipe is searched with those that follow it
# A match stops before the pipe, since what a command is piped to is a command too.
_PIPED_TO = rf"(?=((?:\|(?!\|){_REST}){{0,{_MOST_PIPES}}}))"
_PROGRAM = r"helm|HELM|kubectl|KUBECTL|oc(?<![\w-]oc)|flux|FLUX|argocd|ARGOCD|kustomize|KUSTOMIZE|curl|wget"
# A variable that holds a program may be called `HELM_BIN`.
_COMMAND = re.compile(rf"({_PROGRAM})(?:3|\.exe|_BIN|_CMD)?[\"')}}]*[ \t]{_REST}{_PIPED_TO}")
# Inside a word or between quotes, `#` starts no comment. It is a common separator for sed.
_COMMENTED = re.compile(r"""(?:"[^"]*"|'[^']*'|[^"'])*?(?<![^\s@;])(?:#|//)""")
# A command after a prompt is an example in a message.
_PRINTED = re.compile(r"\b(?:echo|printf|Write-Host)\b[^|;&]*$|^\s*\$ $")
_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:(?:export|local|readonly) |\$)?(\w+)[ \t]*(?:[:?]?=|: )[ \t]*(\S+)")
_VARIABLE = re.compile(r"(?:\$[({]*(?: *env\.)?|\{\{ *\.?)(\w+)")
_LONGEST_LINE = 2000  # how far back a comment is looked for, since JSON may be all in one line


@record
class Command:
    program: str  # in lower case
    text: str
    start: int
    location: Location


class ScriptText:
    def __init__(self, shown: str, utf8: bytes) -> None:
        self.text = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", "replace").read()
        self._shown = shown

    @classmethod
    def of_file(cls, path: str, files: Files) -> Self:
        return cls(files.show(path), files.as_utf8(path))

    @cached_property
    def commands(self) -> list[Command]:
        """The text of a command includes those that it is piped to. A command that is only printed is left out."""
        run = (own for own in self.search(_COMMAND) if not _PRINTED.search(self._line_before(own[0])))
        lines = [Command(match[1].lower(), match[0] + match[2], match.start(), location) for match, location in run]
        lists = (own for pattern in list_patterns() for own in self.search(pattern))
        return lines + [Command(*as_command(match), match.start(), location) for match, location in lists]

    def search(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Location]]:
        """Leaves out the matches in comments."""
        line, counted = 1, 0
        for match in pattern.finditer(self.text):
            line, counted = line + self.text.count("\n", counted, match.start()), match.start()
            if not _COMMENTED.match(self._line_before(match)):
                yield match, Location(self._shown, line)

    def _line_before(self, match: re.Match[str]) -> str:
        return self.text[max(match.start() - _LONGEST_LINE, 0) : match.start()].rpartition("\n")[2]

    def with_variables(self, text: str, command: Command) -> str:
        """Returns a part of a command, followed by the value of each variable in it that the script assigns."""
        assigned = (self._assignments[name] for name in _VARIABLE.findall(text) if name in self._assignments)
        # The last one before the command counts. A function or a pipeline may stand above its variables.
        return " ".join([text, *(own[max(bisect(own, (command.start, "")) - 1, 0)][1] for own in assigned)])

    @cached_property
    def _assignments(self) -> dict[str, list[tuple[int, str]]]:
        by_name = defaultdict(list)
        for match in _ASSIGNMENT.finditer(self.text):
            by_name[match[1]].append((match.start(), match[2]))
        return by_name
