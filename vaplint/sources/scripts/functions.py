"""Finds the calls of a script's functions, and tells which argument a parameter such as `$1` stands for."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from vaplint.model.records import record
from vaplint.sources.scripts.arguments import with_joined_options
from vaplint.sources.scripts.shell_syntax import SHELL_WORD, SHELL_WORDS, is_program_at
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import ALL_ARGUMENTS, JOINED_ARGUMENTS

_OPTION_VALUE = "OPTARG"
_SHIFTS = re.compile(r"\b(?:shift|getopts)\b")
_HANDED_ON = re.compile(r"""["']?\$\{?[@*]\}?["']?""")
_ARGUMENTS = re.compile(SHELL_WORDS)
_REDIRECTION = re.compile(r"\d?[<>]")


@record
class FunctionCall:
    name: str
    arguments: Sequence[str]  # as they are written
    position: int


def shell_calls(script: ScriptText, names: Collection[str]) -> Iterator[FunctionCall]:
    calls = re.compile(rf"(?:{'|'.join(names)})(?=[ \t])")
    for match in script.search_code(calls) if names else ():
        if is_program_at(script.text, match.start()) and (arguments := written_arguments(match)):
            yield FunctionCall(match[0], arguments, match.end())


def written_arguments(program: re.Match[str]) -> list[str]:
    """Returns them as they are written, up to the first redirection."""
    words = _ARGUMENTS.match(program.string, program.end())
    return list(takewhile(lambda word: not _REDIRECTION.match(word), SHELL_WORD.findall(words[0] if words else "")))


def is_parameter(name: str) -> bool:
    return name.isdigit() or name in (ALL_ARGUMENTS, JOINED_ARGUMENTS, _OPTION_VALUE)


def shifts(body: str) -> bool:
    """Says whether a function or a script walks through its arguments, so that any may come to any position."""
    return _SHIFTS.search(body) is not None


def arguments_for(parameter: str, arguments: Sequence[str], *, is_shifted: bool) -> Sequence[str]:
    if parameter == "0":
        return []
    if is_shifted or not parameter.isdigit():
        return with_joined_options(arguments)
    for before, argument in enumerate(arguments[: int(parameter)]):
        if _HANDED_ON.fullmatch(argument):
            return [f"${{{int(parameter) - before}}}"]
    return arguments[int(parameter) - 1 : int(parameter)]
