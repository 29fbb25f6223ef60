"""Searches for strings: in raw text to rule chunks out, and in parsed data for the exact answer."""

import re
from collections.abc import Collection, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from vaplint.model.documents import Document
from vaplint.parse.scalars import key_text

_MANY = 32  # Past this many strings, searching costs more than parsing.
# Folding and quoting never change these characters. Only an escape does, and chunks look for those.
_LITERAL_RUN = re.compile(r"[A-Za-z0-9_./:@-]+")
# Numbers and booleans have several spellings, such as `0x10` for 16 and `on` for true.
_NUMBER_PART = re.compile(r"[0-9.e-]*")
_RESPELLED = "true false null -.inf .nan"
# Clusters share objects, and each asks many questions of them.
_TEXTS: WeakKeyDictionary[Document, str] = WeakKeyDictionary()


class Clues:
    """Bytes of which a text must have one if its data has one of the strings. With none, every text counts."""

    def __init__(self, strings: Collection[str]) -> None:
        each = [_clue(string) for string in strings]
        # What they all start or end with rules out most chunks in one pass.
        self._shared = max(_common_start(each), _common_start([clue[::-1] for clue in each])[::-1], key=len)
        self._each = each if 1 < len(each) <= _MANY else []

    def occur_in(self, content: bytes, start: int = 0, end: int | None = None) -> bool:
        if content.find(self._shared, start, end) < 0:
            return False
        return not self._each or any(map(content[start:end].__contains__, self._each))


def _clue(string: str) -> bytes:
    run: str = max(_LITERAL_RUN.findall(string), key=len, default="")
    return b"" if run in _RESPELLED or _NUMBER_PART.fullmatch(run) else run.encode()


def _common_start(clues: list[bytes]) -> bytes:
    first, last = min(clues, default=b""), max(clues, default=b"")
    return first[: next((i for i, byte in enumerate(first) if byte != last[i]), len(first))]


def mentions(document: Document, strings: Collection[str]) -> bool:
    """Returns whether one of the strings occurs in a key or a value, at any depth."""
    if document not in _TEXTS:
        _TEXTS[document] = _text_of(document.data)
    return any(map(_TEXTS[document].__contains__, strings))


def _text_of(data: Any) -> str:
    texts, pending = [], [data]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            texts.append(value)
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, Mapping):
            pending += (*value, *value.values())
        elif value is not None:
            texts.append(key_text(value))
    return "\0".join(texts)
