"""Finds the indexes that may mention a name, in one search of their joined texts.

Each of a thousand releases may look up its own ConfigMap. Asking a thousand indexes each time would take far longer.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from vaplint.parse.chunks import Chunk
from vaplint.parse.clues import clues_of, find
from vaplint.parse.index import Index, size_of

_MOST_BYTES = 16_000  # A longer text is not copied. Its index is asked, and keeps the answer for all clusters.


class PartTexts:
    def __init__(self, parts: Sequence[Index], kinds: frozenset[str]) -> None:
        texts = [_text_of(part, kinds) for part in parts]
        self._parts = parts
        self._without_text = [number for number, text in enumerate(texts) if text is None]
        self._text = b"".join(filter(None, texts))
        self._ends = list(accumulate(len(text or b"") for text in texts))

    def mentioning(self, strings: frozenset[str]) -> Sequence[Index]:
        """Returns, in their order, at least the parts in which an object of the kinds has one of the strings."""
        clue = clues_of(strings).shared
        if not clue:
            return self._parts
        numbers, start = list(self._without_text), 0
        while start < len(self._text) and (offset := find(self._text, clue, start)) >= 0:
            numbers.append(bisect_right(self._ends, offset))
            start = self._ends[numbers[-1]]
        return [self._parts[number] for number in sorted(numbers)]


def _text_of(part: Index, kinds: frozenset[str]) -> bytes | None:
    entries = part.candidates(kinds)
    if sum(map(size_of, entries)) > _MOST_BYTES:
        return None
    texts = [entry.searchable() if isinstance(entry, Chunk) else None for entry in entries]
    return None if None in texts else b"".join(filter(None, texts))
