"""Finds the files of a listing that a word in a script names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable

from vaplint.sources.script_words import UNKNOWN
from vaplint.sources.walk import parents

UNSTATED_START = re.compile(rf"^(?:(?:{UNKNOWN}|\.\.?)/)+")


class Paths:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[path.rpartition(os.sep)[2]].append(path)

    def named_by(self, word: str, script: str) -> list[str]:
        """A word counts from the script's folder or from one above it. If none has it, it counts from any."""
        same_name = self._by_name.get(word.rpartition("/")[2])
        if not same_name:
            return []
        near = (os.path.normpath(os.path.join(folder, word)) for folder in parents(script))
        ending = os.sep + UNSTATED_START.sub("", word)
        return [path for path in near if path in same_name][:1] or [own for own in same_name if own.endswith(ending)]
