"""The YAML documents inside a `|` string, with their positions in the file. They may be templates."""

import re
from collections.abc import Iterator
from dataclasses import replace

from vaplint.model.documents import Document
from vaplint.model.locations import KeyPath
from vaplint.parse.builder import build
from vaplint.parse.chunks import Chunk
from vaplint.parse.limits import ParseError
from vaplint.parse.origins import FileOrigin
from vaplint.parse.spans import Span, compose

_ACTION = re.compile(r"\{\{(?:(?!\{\{).)*?\}\}|<<(?!:)(?:(?!<<).)*?>>")
_ACTION_LINE = re.compile(r"(?m)^[ \t]*\0[\0 \t]*(?=\r?$)")
_SEPARATOR = re.compile(r"(?m)^[ \t]*---[ \t]*\r?\n")


def masked(text: str) -> str:
    """Returns the text with its template actions hidden, so that it is YAML with the same offsets."""
    hidden = _ACTION.sub(lambda match: "\0" * len(match[0]), text)
    return _ACTION_LINE.sub(lambda match: " " * len(match[0]), hidden).replace("\0", "x")


class EmbeddedChunk(Chunk):
    def spans(self) -> list[Span]:
        try:
            return compose(masked(self.text))
        except ParseError:
            return []


def documents_in(origin: FileOrigin, keys: KeyPath) -> Iterator[Document]:
    """Yields each mapping in the string at `keys`, alone or in a list, with its actions masked."""
    found, outer = origin.find(keys), origin.chunk
    if origin.secret or not found or found.value.style != "|" or found.depth != len(origin.prefix) + len(keys):
        return
    text = outer.text
    first, last = text.find("\n", found.value.start) + 1, found.value.end
    cuts = [at for match in _SEPARATOR.finditer(text, first, last) for at in match.span()]
    for piece in zip([first, *cuts[1::2]], [*cuts[::2], last], strict=True):
        start, end = (outer.start + len(text[:at].encode(errors="surrogateescape")) for at in piece)
        chunk = EmbeddedChunk(outer.source, start, end)
        try:
            value = next(iter(build(masked(chunk.text))), None)
        except ParseError:
            continue
        own = FileOrigin(chunk)
        for index, item in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(item, dict):
                prefix = () if index is None else (index,)
                yield Document(item, replace(own, prefix=prefix, secret=item.get("kind") == "Secret"))
