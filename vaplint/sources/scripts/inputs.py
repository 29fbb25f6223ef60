"""Spells out the paths in a script with the values that it gets from other files."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from vaplint.model.records import record
from vaplint.sources.scripts.arguments import with_joined_options
from vaplint.sources.scripts.assignments import Variable
from vaplint.sources.scripts.bindings import Recipe
from vaplint.sources.scripts.calls import Kind
from vaplint.sources.scripts.functions import FunctionCall, shell_calls
from vaplint.sources.scripts.goals import Goals
from vaplint.sources.scripts.links import Link, Links
from vaplint.sources.scripts.variables import spelled_paths
from vaplint.sources.scripts.words import UNKNOWN, words_in

_MOST_CALLERS = 4  # through which a value is followed back, since scripts may call each other

_Text = tuple[str, str, int]  # a file, a text in it, and where that stands


@record
class _Question:
    """Where a value is wanted."""

    script: str  # its path
    recipe: Recipe | None  # with the command, which only some calls of the script run
    reach: int  # through how many more callers the value may come


class Inputs:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._spelled, self._values = cache(self._spell), cache(self._values_of)
        self._calls_of, self._callers = cache(self._find_calls_of), cache(self._find_callers)
        self._recipes_run = Goals(links).recipes_run

    def paths(self, script: str, word: str, position: int) -> list[str]:
        """Returns globs and URLs, with `UNKNOWN` for each part that no file states."""
        return list(self._paths_in([(script, word, position)], _MOST_CALLERS))

    def _paths_in(self, texts: Iterable[_Text], reach: int, included: Recipe | None = None) -> Iterator[str]:
        """`included` is the recipe that needs the paths, if it stands in a file which that of the texts includes."""
        for script, written, position in texts:
            reading = self._links.reading(script)
            for word in with_joined_options(words_in(written)):
                keyed = reading.variables.with_keys(word, position)
                yield from self._spelled(_Question(script, included or reading.recipes.at(position), reach), keyed)

    def _spell(self, question: _Question, word: str) -> list[str]:
        return spelled_paths(word, partial(self._values, question))

    def _values_of(self, question: _Question, key: str, is_in_own_value: bool) -> list[str]:
        variable = self._links.reading(question.script).assignments.variable(key)
        is_global = not variable.holder and variable.parameter_of is None
        sharing = [question.script, *(self._links.included_by(question.script) if is_global else ())]
        holders = [] if is_in_own_value else [self._links.reading(path).assignments for path in sharing]
        stated = [word for own in holders for word in own.stated(key)]
        is_open = all(own.is_open(key) for own in holders)
        given = list(self._from_callers(question, variable, is_open=is_open)) if question.reach else []
        return list(dict.fromkeys((*(word for word in stated if word != UNKNOWN or not given), *given))) or [UNKNOWN]

    def _from_callers(self, question: _Question, variable: Variable, *, is_open: bool) -> Iterator[str]:
        if variable.parameter_of is not None:
            yield from self._paths_in(self._arguments(question.script, variable), question.reach - 1)
        elif not variable.holder:
            for link in self._callers(question.script, question.recipe):
                yield from self._from_call(link, question, variable.name, is_open=is_open)

    def _from_call(self, link: Link, question: _Question, name: str, *, is_open: bool) -> Iterator[str]:
        """A script that is run takes from its environment only what it does not set itself."""
        call, reach = link.call, question.reach - 1
        settings = [(link.caller, text, call.position) for own, text in call.settings if own == name]
        if settings and (is_open or call.kind is not Kind.RUNS):
            yield from self._paths_in(settings, reach)
        elif call.kind is Kind.INCLUDES or (is_open and call.kind is not Kind.USES):
            included = question.recipe if call.kind is Kind.INCLUDES else None
            inherited = self._paths_in([(link.caller, f"%{name}%", call.position)], reach, included)
            yield from (path for path in inherited if path != UNKNOWN)

    def _find_callers(self, script: str, recipe: Recipe | None) -> list[Link]:
        return [link for link in self._links.to(script) if self._may_run(link, recipe)]

    def _may_run(self, link: Link, recipe: Recipe | None) -> bool:
        """A call whose goal is a variable or is not found may run any recipe."""
        if not recipe or link.call.kind is not Kind.RUNS_RECIPES:
            return True
        return recipe in (run := self._recipes_run(link)) or not run or any("$" in own for own in link.call.arguments)

    def _arguments(self, script: str, parameter: Variable) -> Iterator[_Text]:
        assignments = self._links.reading(script).assignments
        for caller, call in self._calls_of(script, parameter.parameter_of):
            yield from ((caller, *own) for own in assignments.arguments_for(parameter, [call]))

    def _find_calls_of(self, script: str, function: str) -> list[tuple[str, FunctionCall]]:
        """Returns the calls in other files of one of the script's functions, or without a name, of the script."""
        if not function:
            runs = (link for link in self._links.to(script) if link.call.kind is Kind.RUNS)
            return [(link.caller, FunctionCall("", link.call.arguments, link.call.position)) for link in runs]
        including = self._links.including(script)
        found = [
            (link.caller, FunctionCall(link.call.arguments[0], link.call.arguments[1:], link.call.position))
            for path in (script, *including)
            for link in self._links.to(path)
            if link.call.kind is Kind.RUNS_RECIPES and link.call.arguments
        ]
        sharing = (own for path in (script, *including) for own in (path, *self._links.included_by(path)))
        for path in (own for own in dict.fromkeys(sharing) if own != script):
            reading = self._links.reading(path)
            if function in reading.script.text:
                calls = (*shell_calls(reading.script, [re.escape(function)]), *reading.recipes.calls)
                found += ((path, call) for call in calls)
        return found
