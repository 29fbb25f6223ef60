"""Finds the commands in the text of a script. No shell is parsed, since scripts are in many languages."""

import io
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Self

from vaplint.model.documents import Document
from vaplint.model.locations import Location
from vaplint.model.records import record
from vaplint.parse.clues import contains
from vaplint.parse.crd_outlines import SCHEMA
from vaplint.sources.files import Files
from vaplint.sources.scripts.argument_lists import as_command, list_patterns
from vaplint.sources.scripts.folded_lines import with_folds
from vaplint.sources.scripts.here_documents import code_spans
from vaplint.sources.scripts.other_clients import other_clients_in

# A command goes on after a line that ends in a backslash or a backtick, and, as in folded YAML, before an option.
_REST = r"(?:[^\n;&|\\`]+|[\\`][ \t]*\n|\n(?=[ \t]*--?\w)|(?!&&)[^\n;|])*"
_MOST_PIPES = 16  # each command of a pipe is searched with those that follow it
# A match stops before the pipe, since what a command is piped to is a command too.
_PIPED_TO = rf"(?=((?:\|(?!\|){_REST}){{0,{_MOST_PIPES}}}))"
_PROGRAM = r"helm|HELM|kubectl|KUBECTL|oc(?<![\w-]oc)|flux|FLUX|argocd|ARGOCD|kustomize|KUSTOMIZE|curl|wget"
# A program's name may end in its version. A variable that holds one may be called `HELM_BIN`, and may be an array.
_AFTER_PROGRAM = r"""(?:(?:[-_/]v?)?\d[\w.@]*+|\.exe|_?(?i:bin|binary|cmd|command))?(?:\[@\])?["')}]*[ \t]"""
_COMMAND = re.compile(rf"({_PROGRAM}){_AFTER_PROGRAM}{_REST}{_PIPED_TO}")
_REST_AND_PIPE = re.compile(_REST + _PIPED_TO)
# What these print is the input of the command around them, which is found first and would hide them.
_SUBSTITUTED = re.compile(
    r"""(?:<|(?:<<<|echo) *"?\$)\( *[\w./]{0,99}?((helm|kustomize|kubectl) (?:[^()]|\([^()]*\)){0,2000}+)\)"""
)
# A program may have any other name, as an alias, a function or a variable. Then a verb and its arguments tell it.
_SENDS_FILE = r"(?=[\s\\]+-)(?s:.*?)\s(?:-R?f|-k|--filename|--kustomize)"
_PROGRAM_BY_VERB = {
    "apply": ("kubectl", _SENDS_FILE),
    "create": ("kubectl", _SENDS_FILE),
    "replace": ("kubectl", _SENDS_FILE),
    "patch": ("kubectl", r"[\s\\]+(?i:validating|mutating)"),
    "upgrade": ("helm", r"(?s:.*?)\s(?:--install|-i)(?![\w-])"),
}
# Inside a word or between quotes, `#` starts no comment. It is a common separator for sed.
_COMMENTED = re.compile(r"""(?:"[^"]*"|'[^']*'|[^"'])*?(?<![^\s@;])(?:#|//)""")
_PRINTED = re.compile(
    r"\b(?:echo|printf|Write-Host)\b[^|;&]*$"
    r"|\b(?:print|log|info|warn(?:ing)?|error)\([^()]*$"
    r"|^\s*\$ "  # a command after a prompt is an example in a message
)
_SEPARATOR = re.compile(r"[;&|]")
_OPTION = re.compile(r"--\S+")
_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:(?:export|local|readonly) |\$)?(\w+)[ \t]*(?:[:?]?=|: )[ \t]*(\S+)")
_VARIABLE = re.compile(r"(?:\$[({]*(?: *env\.)?|\{\{ *\.?)(\w+)")
# The bars in `{{ dir | default('a') }}` and `${{ inputs.dir || 'a' }}` are no pipes.
_FILTERED_VARIABLE = re.compile(r"\{\{ *+[\w.-]++ *+\|[^{}\n]{0,200}+\}\}")
# Nor are the angles around a parameter of CircleCI redirections.
_IN_ANGLES = re.compile(r"<< *(?:pipeline\.)?(parameters\.[\w-]+) *>>")
_LONGEST_LINE = 2000  # how far back a comment is looked for, since JSON may be all in one line


@record
class Command:
    program: str  # in lower case, and kubectl for oc, which takes the same arguments
    text: str
    start: int
    location: Location


class ScriptText:
    def __init__(
        self,
        shown: str,
        utf8: bytes,
        steps: Iterable[tuple[str, Location]] = (),
        mappings: Callable[[], Sequence[Document]] = tuple,
        *,
        is_yaml: bool = False,
    ) -> None:
        """`steps` are the commands that the file states in another form than a line of text.

        `mappings` parses a pipeline, and returns what stands at the top of its documents.
        """
        text = io.TextIOWrapper(io.BytesIO(_without_schemas(utf8)), "utf-8", "replace").read()
        text = _IN_ANGLES.sub(r"${{ \1 }}", with_folds(text) if is_yaml else text)
        self.text = _FILTERED_VARIABLE.sub(lambda own: own[0].replace("|", " "), text)
        self.shown, self.mappings, self._steps = shown, mappings, steps

    @classmethod
    def of_file(cls, path: str, files: Files) -> Self:
        return cls(files.show(path), files.as_utf8(path))

    @cached_property
    def commands(self) -> list[Command]:
        """The text of a command includes those that it is piped to. A command that is only printed is left out."""
        named = list(self.search_run(_COMMAND))
        lines = [Command(_program_of(match), match[0] + match[2], match.start(), location) for match, location in named]
        lines += self._under_other_names([match for match, _ in named])
        lines += self._substituted({command.start for command in lines})
        for pattern, template in other_clients_in(self.text):
            found = self.search_run(pattern)
            lines += (Command("kubectl", match.expand(template), match.start(), at) for match, at in found)
        lines += (Command(text.split()[0], text, self.start_of(at), at) for text, at in self._steps)
        lists = (own for pattern in list_patterns() for own in self.search(pattern))
        return lines + [Command(*as_command(match), match.start(), location) for match, location in lists]

    def start_of(self, location: Location) -> int:
        """Returns the position at which the location's line starts. YAML knows more line ends than a script does."""
        return self._line_starts[min(location.line, len(self._line_starts)) - 1]

    def rest_of_command(self, position: int) -> str:
        """Returns the text from a position to the end of its command, and the commands that this is piped to."""
        rest = _REST_AND_PIPE.match(self.text, position)
        return rest[0] + rest[1] if rest else ""

    def location_of(self, position: int) -> Location:
        return Location(self.shown, bisect(self._line_starts, position))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.start() for match in re.finditer(r"(?m)^", self.text)]

    def _under_other_names(self, named: Sequence[re.Match[str]]) -> Iterator[Command]:
        """`named` are the commands that name their program."""
        ends = {(_program_of(match), match.end()) for match in named}
        for verb, (program, arguments) in _PROGRAM_BY_VERB.items():
            for match, location in self.search_run(_starting_with(verb)):
                if (program, match.end()) not in ends and re.match(arguments, match[1]):
                    options = _OPTION.findall(_SEPARATOR.split(self._line_before(match))[-1])
                    yield Command(program, " ".join([program, *options, match[0] + match[2]]), match.start(), location)

    def _substituted(self, known: Container[int]) -> Iterator[Command]:
        """`known` are the starts of the commands that are already found."""
        found = self.search_run(_SUBSTITUTED) if "<(" in self.text or "$(" in self.text else ()
        return (Command(own[2], own[1], own.start(1), location) for own, location in found if own.start(1) not in known)

    def search_run(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Location]]:
        """Also leaves out the matches in a message."""
        return (own for own in self.search(pattern) if not _PRINTED.search(self._line_before(own[0])))

    def search(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Location]]:
        """Leaves out the matches in comments."""
        line, counted = 1, 0
        for match in pattern.finditer(self.text):
            line, counted = line + self.text.count("\n", counted, match.start()), match.start()
            if not self._is_commented(match):
                yield match, Location(self.shown, line)

    def search_code(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Leaves out the matches in comments, and in the manifests that the script holds."""
        return (match for match in self.outside_manifests(pattern) if not self._is_commented(match))

    def outside_manifests(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return (match for span in self._code_spans for match in pattern.finditer(self.text, *span))

    @cached_property
    def _code_spans(self) -> list[tuple[int, int]]:
        return list(code_spans(self.text))

    def _is_commented(self, match: re.Match[str]) -> bool:
        return _COMMENTED.match(self._line_before(match)) is not None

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


def _without_schemas(content: bytes) -> bytes:
    """An installer may hold megabytes of CRDs, in whose schemas no command is run. Each line keeps its number."""
    if not contains(content, b"openAPIV3Schema"):
        return content
    return SCHEMA.sub(lambda schema: b"\n" * schema[0].count(b"\n"), content)


def _program_of(command: re.Match[str]) -> str:
    return "kubectl" if command[1] == "oc" else command[1].lower()


@cache
def _starting_with(verb: str) -> re.Pattern[str]:
    return re.compile(rf"""{verb}(?<![^\s"']{verb})(?=[ \t])({_REST}){_PIPED_TO}""")
