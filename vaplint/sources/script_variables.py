"""Spells out the paths that a word with variables may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

from vaplint.sources.script_words import UNKNOWN, words_in

_MOST_SPELLINGS = 200
_MOST_STEPS = 2000  # for one word, since variables may be made of each other
_REFERENCE = re.compile(r"%(\w+)(?:\?([^%\s]*))?%")
_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:(?:export|local|readonly) |\$)?(\w+)[ \t]*([:?]?=|: )[ \t]*(\S.*)")
_LOOP = re.compile(r"\bfor (\w+) in ((?:[^;\n\\]|\\\n)+)")
_PATH = re.compile(rf"(?!/)[\w./*@+{UNKNOWN}-]{{1,500}}")  # glob recurses once for each folder


class Variables:
    """All the values that one script gives to each of its variables."""

    def __init__(self, text: str) -> None:
        self._assigned: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, operator, value in _ASSIGNMENT.findall(text):
            self._assigned[name].append((operator, value))
        for name, items in _LOOP.findall(text):
            self._assigned[name].append(("in", items))
        self.paths, self._values = cache(self._paths), cache(self._values_of)

    def _paths(self, word: str) -> list[str]:
        """Returns relative paths, with `UNKNOWN` for each part that the script does not state."""
        spellings = islice(filter(_PATH.fullmatch, self._spellings(word)), _MOST_SPELLINGS)
        return list(dict.fromkeys(spellings))

    def _spellings(self, word: str) -> Iterator[str]:
        pending = [(word, frozenset[str]())]
        for text, replaced in islice(pending, _MOST_STEPS):
            if match := _REFERENCE.search(text):
                # `DIR=$DIR/sub` would never end, and the default in `ENV=${ENV:-dev}` may be overridden.
                own = [UNKNOWN] if match[1] in replaced else self._values(match[1])
                values = [*own, *filter(None, [match[2]])][: max(_MOST_STEPS - len(pending), 0)]
                pending += ((text.replace(match[0], value), replaced | {match[1]}) for value in values)
            else:
                yield re.sub(f"{UNKNOWN}+", UNKNOWN, text)

    def _values_of(self, name: str) -> list[str]:
        values: list[str] = []
        for operator, text in self._assigned.get(name, ()):
            values += words_in(text) if operator == "in" else words_in(text.partition(";")[0])[:1]
            values += [UNKNOWN] if operator == "?=" else []
        return list(dict.fromkeys(values)) or [UNKNOWN]
