"""Words such as `yes` and `off`, which kubectl takes for booleans and some other tools for text."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from vaplint.model.documents import Document
from vaplint.model.locations import KeyPath
from vaplint.parse.origins import FileOrigin

_WORD = re.compile(r"(?i)[\s\[,:](?:y|yes|n|no|on|off)[ \t]*(?:[,\]}#\r\n\x85\u2028\u2029]|$)")


def with_words_as_text(document: Document, below: frozenset[str] = frozenset()) -> Document:
    """Returns the document with each such word as text, or only those that have a key of `below` above them."""
    origin = document.origin
    if not isinstance(origin, FileOrigin) or not _has_word(origin.chunk.text):
        return document

    def as_read(value: Any, keys: KeyPath) -> Any:
        if isinstance(value, dict):
            return {key: as_read(inner, (*keys, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [as_read(inner, (*keys, index)) for index, inner in enumerate(value)]
        is_meant = isinstance(value, bool) and not (below and below.isdisjoint(keys))
        if not is_meant or not (found := origin.find(keys)):
            return value
        word = (found.value.target or found.value).text
        return word if _WORD.match(f" {word}") else value

    return replace(document, data=as_read(document.data, ()))


@lru_cache(maxsize=1024)  # each environment of a helmfile reads the same files
def _has_word(text: str) -> bool:
    return _WORD.search(text) is not None
