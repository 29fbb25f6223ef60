"""Spells out the paths that a word with variables may stand for."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import filterfalse, islice

from vaplint.sources.scripts.assignments import Assignments
from vaplint.sources.scripts.words import CHOICE, FOLDER_OF, OWN_FOLDER, REFERENCE, STATES_NOTHING, UNKNOWN, VALUE_OF

_MOST_SPELLINGS = 200
_MOST_ALIASES = 50
_MOST_STEPS = 2000  # for one word, since variables may be made of each other
_LONGEST_SPELLING = 1000  # each step may double it
_PATH = re.compile(rf"(?:https?:)?[\w./*?![\]@+={UNKNOWN}-]{{1,500}}")  # glob recurses once for each folder
_UNKNOWNS = re.compile(f"{UNKNOWN}+")
_OPTION_NAME = re.compile(rf"{re.escape(VALUE_OF)}(?:[\w-]*=|(?={UNKNOWN}))")
_LAST_NAME = re.compile(rf"(?:^|/)[^/%]*{re.escape(FOLDER_OF)}(?![^/])")

# Takes a variable's key, and whether it stands in its own value. There it has the one that it had before: otherwise
# `DIR=$DIR/sub` would never end, and the default in `ENV=${ENV:-dev}` could not be overridden.
ValuesOf = Callable[[str, bool], list[str]]


class Variables:
    def __init__(self, assignments: Callable[[], Assignments]) -> None:
        """The assignments are asked for only when a word has a variable, since it takes long to read them."""
        self._assignments = assignments
        self._paths, self._aliases = cache(self._paths_of), cache(self._aliases_of)

    def paths(self, word: str, position: int) -> list[str]:
        """Returns globs and URLs, with `UNKNOWN` for each part that the script does not state."""
        return self._paths(self.with_keys(word, position))

    def aliases(self, word: str, position: int) -> list[str]:
        """Returns the word with none, some and all of its variables replaced. Two that share an alias may be equal."""
        return self._aliases(self.with_keys(word, position))

    def with_keys(self, word: str, position: int) -> str:
        return self._assignments().with_keys(word, position) if "%" in word else word

    def names_of_paths(self, words: Iterable[str], position: int) -> set[str]:
        """Two variables that the script does not set are not the same path, though both have an unknown value."""
        aliases = (map(posixpath.normpath, self.aliases(word, position)) for word in words if not word.startswith("-"))
        return {own for first, *rest in aliases for own in (first, *filterfalse(STATES_NOTHING.fullmatch, rest))}

    def _paths_of(self, word: str) -> list[str]:
        return spelled_paths(word, self._values)

    def _aliases_of(self, word: str) -> list[str]:
        return list(islice(_spellings(word, self._values_or_unknown), _MOST_ALIASES))

    def _values(self, key: str, is_in_own_value: bool) -> list[str]:
        return [UNKNOWN] if is_in_own_value else self._assignments().values(key)

    def _values_or_unknown(self, key: str, is_in_own_value: bool) -> list[str]:
        """One job may write `dist/${{ matrix.env }}.yaml`, and the next apply `dist/$ENV.yaml`."""
        return [*[UNKNOWN] * self._assignments().is_bound(key), *self._values(key, is_in_own_value)]


def spelled_paths(word: str, values_of: ValuesOf) -> list[str]:
    """The variables in the word are given by their keys."""
    return list(dict.fromkeys(islice(filter(_PATH.fullmatch, _spellings(word, values_of)), _MOST_SPELLINGS)))


def _spellings(word: str, values_of: ValuesOf) -> Iterator[str]:
    pending = [(word, frozenset[str]())]
    for text, replaced in islice(pending, _MOST_STEPS):
        yield _simplified(text)
        if choice := CHOICE.search(text):
            pending += ((text.replace(choice[0], own), replaced) for own in choice.groups())
        elif len(text) <= _LONGEST_SPELLING and (match := REFERENCE.search(text)):
            values = values_of(match[1], match[1] in replaced)[: max(_MOST_STEPS - len(pending), 0)]
            pending += ((text.replace(match[0], value), replaced | {match[1]}) for value in values)


def _simplified(spelling: str) -> str:
    """The folder of a path that the script does not state is nearly always the script's own."""
    spelling = _UNKNOWNS.sub(UNKNOWN, _OPTION_NAME.sub("", spelling))
    while name := _LAST_NAME.search(spelling):
        start = "" if name.start() else OWN_FOLDER if UNKNOWN in name[0] else "."
        spelling = start + spelling[: name.start()] + spelling[name.end() :]
    return spelling
