"""helmfile takes `yes`, `no`, `on` and `off` for text in the values that it reads itself, and such text is true."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from vaplint.model.documents import Document
from vaplint.model.locations import KeyPath
from vaplint.parse import FileOrigin

_WORD = re.compile(r"(?im)[\s\[,](?:y|yes|n|no|on|off)[ \t\r]*(?:[,\]}#]|$)")
_HOLDERS = frozenset(("values", "valuesTemplate", "value"))


def with_words_as_text(document: Document, *, is_state: bool = False) -> Document:
    """In a state file that is so only for values. helmfile's own switches, such as `installed`, take those words."""
    origin = document.origin
    if not isinstance(origin, FileOrigin) or not _has_word(origin.chunk.text):
        return document

    def as_read(value: Any, keys: KeyPath) -> Any:
        if isinstance(value, dict):
            return {key: as_read(inner, (*keys, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [as_read(inner, (*keys, index)) for index, inner in enumerate(value)]
        is_free = isinstance(value, bool) and not (is_state and _HOLDERS.isdisjoint(keys))
        found = origin.find(keys) if is_free else None
        word = (found.value.target or found.value).text if found else ""
        return word if _WORD.match(f" {word}") else value

    return replace(document, data=as_read(document.data, ()))


@lru_cache(maxsize=1024)  # each environment reads the same files
def _has_word(text: str) -> bool:
    return _WORD.search(text) is not None
