"""Reads a Makefile or a justfile in the syntax that `rules/runners.yaml` gives to its name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, Protocol

from vaplint.settings.data import read_rules
from vaplint.sources.scripts import justfiles, makefiles
from vaplint.sources.scripts.bindings import Binding, Recipe, stretch_at
from vaplint.sources.scripts.functions import FunctionCall
from vaplint.sources.scripts.text import ScriptText


class _Syntax(Protocol):
    def recipes_in(self, text: str) -> list[Recipe]: ...
    def bindings_in(self, text: str, recipes: Sequence[Recipe], /) -> Iterable[Binding]: ...
    def calls_in(self, text: str) -> Iterable[FunctionCall]: ...


_SYNTAXES: dict[str, _Syntax] = {"make": makefiles, "just": justfiles}


class Recipes:
    def __init__(self, script: ScriptText) -> None:
        self._script = script

    @cached_property
    def all(self) -> list[Recipe]:
        return self._syntax.recipes_in(self._script.text) if self._syntax else []

    def at(self, position: int) -> Recipe | None:
        return stretch_at(self.all, position)

    def bindings(self) -> Iterable[Binding]:
        return self._syntax.bindings_in(self._script.text, self.all) if self._syntax else ()

    @cached_property
    def calls(self) -> list[FunctionCall]:
        return list(self._syntax.calls_in(self._script.text)) if self._syntax else []

    @cached_property
    def _syntax(self) -> _Syntax | None:
        name = os.path.basename(self._script.shown)
        return next((_SYNTAXES[rule["syntax"]] for rule in read_rules("runners") if has_recipes_for(rule, name)), None)


def has_recipes_for(runner: Mapping[str, Any], name: str) -> bool:
    """Says whether a file of this name is written in the runner's syntax."""
    return any(fnmatchcase(name, glob) for glob in runner["files"])
