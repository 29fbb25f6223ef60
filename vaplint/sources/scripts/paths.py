"""Finds the files of a listing that a word in a script names."""

import fnmatch
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from vaplint.sources.scripts.words import REFERENCE, STATES_NOTHING, UNKNOWN, UNKNOWN_START
from vaplint.sources.walk import parents

_CHOICES = re.compile("«.*»|.*»")  # the last name of a path may start inside one
UNSTATED_START = re.compile(rf"^(?:(?:{UNKNOWN}|\.\.?)/)+")


class Paths:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in dict.fromkeys(paths):
            self._by_name[path.rpartition(os.sep)[2]].append(path)

    def named_by(self, word: str, script: str) -> list[str]:
        """A word counts from the script's folder or from one above it. If none has it, it counts from any."""
        same_name = self._by_name.get(word.rpartition("/")[2])
        if not same_name:
            return []
        near = (os.path.normpath(os.path.join(folder, word)) for folder in parents(script))
        ending = os.sep + UNSTATED_START.sub("", word)
        return [path for path in near if path in same_name][:1] or [own for own in same_name if own.endswith(ending)]

    def called_by(self, globs: Sequence[str], folders: Sequence[str], script: str, *, only_nearby: bool) -> list[str]:
        """Counts as `named_by` does, but first from the folders that the script changes to."""
        stated = [own for own in globs if not STATES_NOTHING.fullmatch(own) and UNSTATED_START.sub("", own) != UNKNOWN]
        moved = [os.path.join(folder, own) for folder in folders for own in stated]
        for words in (moved, stated):
            patterns = [as_glob(UNKNOWN_START.sub("", own)) for own in words]
            for folder in parents(script):
                if found := list(self._fitting(os.path.normpath(os.path.join(folder, own)) for own in patterns)):
                    return found
        return [] if only_nearby else [path for word in stated for path in self.named_by(word, script)]

    def _fitting(self, patterns: Iterable[str]) -> Iterator[str]:
        for pattern in dict.fromkeys(patterns):
            name = os.path.basename(pattern)
            names = fnmatch.filter(self._by_name, name) if "*" in name else [name]
            paths = (path for own in names for path in self._by_name.get(own, ()))
            yield from (path for path in paths if path == pattern or ("*" in pattern and _fits(path, pattern)))


def as_glob(word: str) -> str:
    return REFERENCE.sub("*", _CHOICES.sub("*", word)).replace(UNKNOWN, "*")


def _fits(path: str, pattern: str) -> bool:
    """A star stands for one name. Any other sign is part of a folder's name."""
    return re.fullmatch(re.escape(pattern).replace(r"\*", "[^/]*"), path) is not None
