"""Reads the rules of a Makefile, and the variables that make sets by itself."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from vaplint.sources.scripts.bindings import Binding, Recipe, Scope
from vaplint.sources.scripts.comments import without_comments
from vaplint.sources.scripts.functions import FunctionCall
from vaplint.sources.scripts.words import ALL_ARGUMENTS, ALL_INPUTS, FIRST_INPUT, UNKNOWN, words_in

_EXPANSION = r"\$[({](?:[^(){}\n]|[({](?:[^(){}\n]|[({][^(){}\n]*+[)}])*+[)}])*+[)}]"
_REST_OF_LINE = r"(?:\\\n|.)*+"
_HEAD = rf"(?m)^(?<!\\\n)(?!\t)(?P<targets>(?:{_EXPANSION}|\\\n|[^\n:=#$])++):(?!:*=):?"
_COMMANDS = rf"(?:\n(?:\t{_REST_OF_LINE}| *(?:(?:#|ifn?eq|ifn?def|else\b|endif\b).*)?$))*+"
# A rule may have a pattern between two colons, and a command after a semicolon.
_RULE = re.compile(
    rf"{_HEAD}(?:[^\n:=#;$%]*+%[^\n:=#;$]*+:)?(?P<needs>(?:{_EXPANSION}|\\\n|[^\n#;=])*+)(?!=){_REST_OF_LINE}{_COMMANDS}"
)
_VARIABLE_OF_TARGET = re.compile(rf"{_HEAD} *(?:(?:export|override) +)?(\w+) *[:?+]?=({_REST_OF_LINE})")
_VARIABLE = re.compile(rf"(?m)^(?<!\\\n) *(?:(?:export|override) +)*(\w+)[ \t]*(:{{0,3}}|[?+!])=({_REST_OF_LINE})")
_ONE_LINE_DEFINITION = re.compile(rf"(?m)^define +(\w+).*+\n({_REST_OF_LINE})\nendef")
_FOREACH = re.compile(rf"\$\(foreach +(\w+) *,((?:{_EXPANSION}|[^,\n])*+),{_REST_OF_LINE}")
_MACRO = re.compile(rf"(?m)^define +([\w.-]+).*+(?:\n(?!endef|define ).*+)*+|^([\w.-]+) *={_REST_OF_LINE}")
_PARAMETER = re.compile(r"(?<!\$)\$[({]?(\d)")
_ARGUMENT = re.compile(rf",((?:{_EXPANSION}|\\\n|[^,)\n])*+)")
_CALL = re.compile(rf"\$\(call +([\w.-]+) *((?:{_ARGUMENT.pattern})++)")


def recipes_in(text: str) -> list[Recipe]:
    return [Recipe(*rule.span(), _words(rule["targets"]), _words(rule["needs"])) for rule in _RULE.finditer(text)]


def bindings_in(text: str, recipes: Sequence[Recipe]) -> Iterator[Binding]:
    yield from _automatic_variables(recipes)
    yield from _variables(text)
    # A target hands its variables on to all that it depends on, and any other target goes without them.
    for match in _VARIABLE_OF_TARGET.finditer(text):
        yield Binding(match[2], [without_comments(match[3])], match.start(), is_open=True)
    for start in (match.start() for match in re.finditer(r"\$\(foreach ", text)):
        if loop := _FOREACH.match(text, start):
            yield Binding(loop[1], [loop[2]], start, Scope(_start_of_line(text, start), loop.end()))
    for macro in _MACRO.finditer(text):
        for number in set(_PARAMETER.findall(macro[0])):
            yield Binding(number, [], macro.start(), Scope(*macro.span(), macro[1] or macro[2]))


def calls_in(text: str) -> Iterator[FunctionCall]:
    return (FunctionCall(call[1], _ARGUMENT.findall(call[2]), call.start()) for call in _CALL.finditer(text))


def _variables(text: str) -> Iterator[Binding]:
    """Unlike in a shell, a value goes on to the end of its line."""
    for match in _VARIABLE.finditer(text):
        value = without_comments(match[3])
        yield Binding(match[1], [f"$({value.strip()})" if match[2] == "!" else value], match.start())
    yield from (Binding(match[1], [match[2]], match.start()) for match in _ONE_LINE_DEFINITION.finditer(text))


def _automatic_variables(recipes: Sequence[Recipe]) -> Iterator[Binding]:
    """A pattern also stands for each file of its shape that a rule needs, unless that has a rule of its own."""
    named = {name for recipe in recipes for name in recipe.names}
    wanted = sorted({name for recipe in recipes for name in recipe.needs} - named)
    for recipe in recipes:
        patterns = [name.replace(UNKNOWN, "*") for name in recipe.names if UNKNOWN in name and name != UNKNOWN]
        targets = [*recipe.names, *(name for pattern in patterns for name in wanted if fnmatchcase(name, pattern))]
        needs = recipe.needs[: recipe.needs.index("|")] if "|" in recipe.needs else recipe.needs
        for name, words in ((ALL_ARGUMENTS, targets), (FIRST_INPUT, needs[:1]), (ALL_INPUTS, needs)):
            yield Binding(name, words, recipe.start, Scope(recipe.start, recipe.end))


def _words(text: str) -> list[str]:
    # The `%` of a pattern would be taken for the start of a variable.
    return words_in(re.sub(rf"({_EXPANSION})|%", lambda own: own[1] or UNKNOWN, text.rstrip("& ")))


def _start_of_line(text: str, position: int) -> int:
    while (position := text.rfind("\n", 0, position)) > 0 and text[position - 1] == "\\":
        continue
    return position + 1
