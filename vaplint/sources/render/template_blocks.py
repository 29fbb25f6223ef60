"""Finds the blocks of a Go template: each `if`, `with`, `range`, `block` or `define`, up to its `end`."""

import re
from collections.abc import Iterator

from vaplint.model.records import record

_EDGE = re.compile(r"""\{\{-?\s*(?:/\*.*?\*/|define\s+["`]([^"`]*)|(if|with|range|block|else|end)\b)""", re.DOTALL)


@record
class Block:
    name: str  # of the helper that it defines, or ""
    start: int
    end: int  # where its `end` starts
    branches: tuple[int, ...]  # where each `else` of its own starts


def blocks_in(template: str) -> Iterator[Block]:
    """Yields the inner ones first."""
    opened: list[tuple[re.Match[str], list[int]]] = []
    for edge in _EDGE.finditer(template):
        name, word = edge.groups()
        if word == "end" and opened:
            start, branches = opened.pop()
            yield Block(start[1] or "", start.start(), edge.start(), tuple(branches))
        elif word == "else":
            for _, branches in opened[-1:]:
                branches.append(edge.start())
        elif name or word:
            opened.append((edge, []))
