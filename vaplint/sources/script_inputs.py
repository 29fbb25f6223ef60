"""Spells out the paths in a script with the values that it gets from other files."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from vaplint.sources.script_assignments import Variable
from vaplint.sources.script_calls import Kind
from vaplint.sources.script_functions import FunctionCall, shell_calls
from vaplint.sources.script_links import Link, Links
from vaplint.sources.script_recipes import calls_in_recipes
from vaplint.sources.script_variables import spelled_paths
from vaplint.sources.script_words import UNKNOWN, words_in

_MOST_CALLERS = 4  # through which a value is followed back, since scripts may call each other

_Text = tuple[str, str, int]  # a file, a text in it, and where that stands


class Inputs:
    """A script is known by its path. `reach` says through how many more callers a value may come."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self._spelled, self._values = cache(self._spell), cache(self._values_of)
        self._calls_of = cache(self._find_calls_of)

    def paths(self, script: str, word: str, position: int) -> list[str]:
        """Returns relative globs, with `UNKNOWN` for each part that no file states."""
        return list(self._paths_in((script, word, position), _MOST_CALLERS))

    def _paths_in(self, text: _Text, reach: int) -> Iterator[str]:
        script, written, position = text
        for word in words_in(written):
            keyed = self._links.reading(script).assignments.with_keys(word, position) if "%" in word else word
            yield from self._spelled(script, keyed, reach)

    def _spell(self, script: str, word: str, reach: int) -> list[str]:
        return spelled_paths(word, partial(self._values, script, reach))

    def _values_of(self, script: str, reach: int, key: str, is_in_own_value: bool) -> list[str]:
        assignments = self._links.reading(script).assignments
        variable = assignments.variable(key)
        is_global = not variable.holder and variable.parameter_of is None
        sharing = [script, *(self._links.included_by(script) if is_global else ())]
        holders = [] if is_in_own_value else [self._links.reading(path).assignments for path in sharing]
        stated = [word for own in holders for word in own.stated(key)]
        is_open = all(own.is_open(key) for own in holders)
        given = list(self._from_callers(script, variable, reach - 1, is_open=is_open)) if reach else []
        return list(dict.fromkeys((*(word for word in stated if word != UNKNOWN or not given), *given))) or [UNKNOWN]

    def _from_callers(self, script: str, variable: Variable, reach: int, *, is_open: bool) -> Iterator[str]:
        if variable.parameter_of is not None:
            yield from self._all_paths_in(self._arguments(script, variable), reach)
        elif not variable.holder:
            for link in (own for own in self._links.to(script) if is_open or own.call.kind is not Kind.RUNS):
                settings = [text for name, text in link.call.settings if name == variable.name]
                yield from self._all_paths_in(((link.caller, text, link.call.position) for text in settings), reach)
                if not settings and _hands_on_variables(link, is_open=is_open):
                    inherited = self._paths_in((link.caller, f"%{variable.name}%", link.call.position), reach)
                    yield from (path for path in inherited if path != UNKNOWN)

    def _all_paths_in(self, texts: Iterable[_Text], reach: int) -> Iterator[str]:
        return (path for text in texts for path in self._paths_in(text, reach))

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
            text = self._links.reading(path).script
            if function in text.text:
                found += ((path, call) for call in (*shell_calls(text, [re.escape(function)]), *calls_in_recipes(text)))
        return found


def _hands_on_variables(link: Link, *, is_open: bool) -> bool:
    """A script that is run takes from its environment only what it does not set itself."""
    return link.call.kind is Kind.INCLUDES or (is_open and link.call.kind is not Kind.USES)
