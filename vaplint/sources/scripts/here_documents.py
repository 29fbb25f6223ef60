"""Finds the here-documents in the text of a script."""

import re
from collections.abc import Iterator

OPENING = re.compile(r"""<<(?<!<<<)-? *(?P<quote>[\\"']?)(?P<name>[A-Za-z_]\w*)(?:[\\|]\n|.)*""")
_MANIFEST_START = re.compile(r"(?:\s*+(?:#.*+|---))*+\s*+(?:apiVersion|kind):")


def closing_of(opening: re.Match[str]) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]*{opening['name']}\b")


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yields the stretches around those that are only data, which is a manifest with no substituted command in it."""
    start = position = 0
    while opening := OPENING.search(text, position):
        position = opening.end()
        if _MANIFEST_START.match(text, position):
            if not (closing := closing_of(opening).search(text, position)):
                break
            if opening["quote"] or "$(" not in text[position : closing.start()]:
                yield start, position
                start = closing.start()
            position = closing.start()
    yield start, len(text)
