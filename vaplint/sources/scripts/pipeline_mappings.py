"""Walks the mappings of a pipeline."""

from collections.abc import Iterator
from typing import Any

from vaplint.model.documents import Document, Place, dig
from vaplint.model.locations import KeyPath


def mappings_in(document: Document, keys: KeyPath = ()) -> Iterator[Place]:
    """Starts at `keys`. A mapping with an anchor is yielded once, however many aliases it has."""
    pending: list[tuple[Place, Any]] = [(Place(document, keys), dig(document.data, *keys))]
    seen = set()
    for place, value in pending:
        if isinstance(value, dict | list) and id(value) not in seen:
            seen.add(id(value))
            below = value.items() if isinstance(value, dict) else enumerate(value)
            pending += ((place.at(key), own) for key, own in below)
            if isinstance(value, dict):
                yield place
