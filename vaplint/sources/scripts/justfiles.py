"""Reads the recipes of a justfile, and the values of their parameters."""

import re
from collections.abc import Iterator, Sequence

from vaplint.sources.scripts.bindings import Binding, Recipe, Scope
from vaplint.sources.scripts.functions import FunctionCall
from vaplint.sources.scripts.words import ALL_ARGUMENTS

_VALUE = re.compile(r"""'[^'\n]*+'|"[^"\n]*+"|`[^`\n]*+`|\([^()\n]*+\)|[\w-]++""")
_PARAMETER = re.compile(rf" +([+*]?)\$?([\w-]++)(?: *= *({_VALUE.pattern}))?")
_RECIPE = re.compile(
    rf"(?m)^@?(?P<name>[\w-]++)(?P<parameters>(?:{_PARAMETER.pattern})*+) *:(?!=)(?P<needs>[^\n#]*+).*+"
    r"(?:\n(?:[ \t].*+|$))*+"
)
_DEPENDENCY = re.compile(rf"\( *([\w-]++)((?: +(?:{_VALUE.pattern}))*+) *\)|([\w-]++)")


def recipes_in(text: str) -> list[Recipe]:
    return [
        Recipe(*recipe.span(), [recipe["name"]], [own[1] or own[3] for own in _DEPENDENCY.finditer(recipe["needs"])])
        for recipe in _RECIPE.finditer(text)
    ]


def bindings_in(text: str, _: Sequence[Recipe]) -> Iterator[Binding]:
    """A parameter stands for an argument of its recipe, as if that were a shell's function."""
    for recipe in _RECIPE.finditer(text):
        start, scope = recipe.start(), Scope(*recipe.span(), recipe["name"])
        for number, (takes_many, name, default) in enumerate(_PARAMETER.findall(recipe["parameters"]), 1):
            argument = ALL_ARGUMENTS if takes_many else str(number)
            yield Binding(argument, [], start, scope, is_open=True)
            yield Binding(name, [f"%{argument}%", _as_word(default)], start, scope)


def calls_in(text: str) -> Iterator[FunctionCall]:
    """A recipe may give arguments to one that it depends on."""
    for recipe in _RECIPE.finditer(text):
        for call in (own for own in _DEPENDENCY.finditer(recipe["needs"]) if own[1]):
            yield FunctionCall(call[1], list(map(_as_word, _VALUE.findall(call[2]))), recipe.start())


def _as_word(value: str) -> str:
    """A name without quotes is a variable. An expression is left out."""
    return f"%{value}%" if value.isidentifier() else value if value.startswith(("'", '"')) else ""
