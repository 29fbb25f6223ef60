"""Searches for strings: in raw text to rule chunks out, and in parsed data for the exact answer."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import stringzilla

from vaplint.model.documents import Document
from vaplint.parse.scalars import key_text

# Takes a text, a part, and optionally a start and an end. It is several times as quick as `in` and `bytes.find`.
contains: Callable[..., bool] = stringzilla.contains
find: Callable[..., int] = stringzilla.find
count: Callable[..., int] = stringzilla.count

_MANY = 32  # Past this many strings, searching costs more than parsing.
_TELLING_LENGTH = 6  # A shorter ending is found in most texts.
# Folding and quoting never change these characters. Only an escape does, and chunks resolve those.
_LITERAL_RUN = re.compile(r"[A-Za-z0-9_./:@-]+")
# Numbers and booleans have several spellings, such as `0x10` for 16 and `on` for true.
_NUMBER_PART = re.compile(r"[0-9.e-]*")
_RESPELLED = "true false null -.inf .nan"
# Clusters share objects, and each asks many questions of them.
_TEXTS: WeakKeyDictionary[Document, str] = WeakKeyDictionary()


class Clues:
    """Bytes of which a text must have one if its data has one of the strings. With none, every text counts."""

    def __init__(self, strings: Collection[str]) -> None:
        each = sorted({_clue(string) for string in strings})
        # What they all start or end with rules out most chunks in one pass.
        self.shared = max(_common_start(each), _common_end(each), key=len)
        self._families = _families(each) if 1 < len(each) <= _MANY else []

    def occur_in(self, content: bytes, start: int, end: int) -> bool:
        if self.shared and not contains(content, self.shared, start, end):
            return False
        for ending, own in self._families:
            if contains(content, ending, start, end) and any(contains(content, clue, start, end) for clue in own):
                return True
        return not self._families


clues_of = lru_cache(maxsize=256)(Clues)


def _families(clues: list[bytes]) -> list[tuple[bytes, list[bytes]]]:
    """Groups the clues that end alike, such as the many kinds of Policy. One search rules a whole group out."""
    by_ending: dict[bytes, list[bytes]] = {}
    for clue in clues:
        by_ending.setdefault(clue[-_TELLING_LENGTH:], []).append(clue)
    return [(_common_end(own), own) for own in by_ending.values()]


def _clue(string: str) -> bytes:
    run: str = max(_LITERAL_RUN.findall(string), key=len, default="")
    return b"" if run in _RESPELLED or _NUMBER_PART.fullmatch(run) else run.encode()


def _common_start(clues: list[bytes]) -> bytes:
    first, last = min(clues, default=b""), max(clues, default=b"")
    return first[: next((i for i, byte in enumerate(first) if byte != last[i]), len(first))]


def _common_end(clues: list[bytes]) -> bytes:
    return _common_start([clue[::-1] for clue in clues])[::-1]


def contains_any(content: bytes, parts: Iterable[bytes | str]) -> bool:
    return any(contains(content, part) for part in parts)


def looks_like_manifest(content: bytes) -> bool:
    """Tells most manifests from other YAML files before they are parsed."""
    # Some tools version their own settings with an apiVersion, and state no kind.
    has_version = content.startswith(b"apiVersion:") or contains(content, b"\napiVersion:")
    return has_version and (contains(content, b"\nkind:") or content.startswith(b"kind:"))


def mentions(document: Document, strings: Collection[str]) -> bool:
    """Returns whether one of the strings occurs in a key or a value, at any depth."""
    if any(map(document.name.__contains__, strings)):
        return True  # this spares a walk through all of a large CRD
    if document not in _TEXTS:
        _TEXTS[document] = text_of(document.data)
    return any(map(_TEXTS[document].__contains__, strings))


def text_of(data: Any) -> str:
    """Returns all the keys and values in the data, in no order, with a zero byte between them."""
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
