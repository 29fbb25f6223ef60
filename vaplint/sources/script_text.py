"""Finds scripts, and the commands in their text. No shell is parsed, since they are in many languages."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from vaplint.model.locations import Location
from vaplint.model.records import record
from vaplint.parse.clues import contains
from vaplint.sources.files import Files
from vaplint.sources.layout import is_in_fixture, is_script
from vaplint.sources.walk import Listing

POLICY_KEY = b"ailurePolicy"  # as in `failurePolicy` and `validatingWebhookFailurePolicy`
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#!.*[/ ](?:ba|da|k|z|a|fi|pw)?sh\b")
# A command goes on after a line that ends in a backslash or a backtick, and, as in folded YAML, before an option.
_REST = r"(?:[^\n;&|\\`]+|[\\`][ \t]*\r?\n|\n(?=[ \t]*--?\w)|(?!&&|\|\|)[^\n;])*"
_PROGRAM = r"helm|HELM|kubectl|KUBECTL|oc(?<![\w-]oc)|flux|FLUX|argocd|ARGOCD|kustomize|KUSTOMIZE|curl|wget"
# A variable that holds a program may be called `HELM_BIN`.
_COMMAND = re.compile(rf"({_PROGRAM})(?:3|\.exe|_BIN|_CMD)?[\"')}}]*[ \t]{_REST}")
# Inside a word or between quotes, `#` starts no comment. It is a common separator for sed.
_COMMENTED = re.compile(r"""(?:"[^"]*"|'[^']*'|[^"'])*?(?<![^\s@;])(?:#|//)""")
_PRINTED = re.compile(r"\b(?:echo|printf|Write-Host)\b[^|;&]*$")
_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:(?:export|local|readonly) |\$)?(\w+)[ \t]*(?:[:?]?=|: )[ \t]*(\S+)")
_VARIABLE = re.compile(r"\$[({]*(?: *env\.)?(\w+)")
_LONGEST_LINE = 2000  # how far back a comment is looked for, since JSON may be all in one line


def scripts_in(listing: Listing, files: Files) -> list[str]:
    scripts = (path for path in listing.others if is_script(path) or _starts_as_script(path, files))
    return [path for path in scripts if not is_in_fixture(path, listing.root)]


def _starts_as_script(path: str, files: Files) -> bool:
    """A file with no ending may be a large binary, so only its start is read."""
    if "." in os.path.basename(path) or not files.is_file(path):
        return False
    try:
        with open(path, "rb") as stream:
            return _SHEBANG.match(stream.read(128)) is not None
    except OSError:
        return False


def may_be_pipeline(content: bytes) -> bool:
    """This rules most manifests out before they are parsed."""
    return not (content.startswith(b"apiVersion:") or contains(content, b"\napiVersion:"))


@record
class Command:
    program: str  # in lower case
    text: str
    location: Location


class ScriptText:
    def __init__(self, path: str, files: Files) -> None:
        self.text, self._shown = files.as_utf8(path).decode(errors="replace"), files.show(path)

    @cached_property
    def commands(self) -> list[Command]:
        """The text of a command includes those that it is piped to. A command that is only printed is left out."""
        run = (own for own in self.search(_COMMAND) if not _PRINTED.search(self._line_before(own[0])))
        return [Command(match[1].lower(), match[0], location) for match, location in run]

    def search(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Location]]:
        """Leaves out the matches in comments."""
        line, counted, position = 1, 0, 0
        while match := pattern.search(self.text, position):
            line, counted = line + self.text.count("\n", counted, match.start()), match.start()
            position = counted + len(match[0].partition("|")[0])
            if not _COMMENTED.match(self._line_before(match)):
                yield match, Location(self._shown, line)

    def _line_before(self, match: re.Match[str]) -> str:
        return self.text[max(match.start() - _LONGEST_LINE, 0) : match.start()].rpartition("\n")[2]

    def with_variables(self, text: str) -> str:
        """Returns the text, followed by each value that the script gives to a variable in it."""
        names = set(_VARIABLE.findall(text))
        return " ".join([text, *sorted(value for name in names for value in self._values.get(name, ()))])

    @cached_property
    def _values(self) -> dict[str, set[str]]:
        values = defaultdict(set)
        for name, value in _ASSIGNMENT.findall(self.text):
            values[name].add(value)
        return values
