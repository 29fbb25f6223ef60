"""A file's content, as UTF-8 bytes. Only the parts that are parsed are ever decoded."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from vaplint.model.documents import Document, Provenance
from vaplint.model.locations import InputError, Location
from vaplint.parse.limits import MAX_FILE_BYTES

_BLOCK = 1 << 14
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class EncodingError(InputError):
    """The bytes are not text in the encoding that their start shows."""


@dataclass(slots=True, eq=False)
class Source:
    """The text of a file, with the encoding in which it is saved."""

    path: str
    content: bytes
    encoding: str = "utf-8"
    bom: bytes = b""
    provenance: Provenance = "file"
    exhaustive: bool = False  # Whether queries parse all of it, and take no shortcut.
    finish: Callable[[Document], Document] | None = None  # It is applied once to each parsed object.
    _lines_before_block: list[int] = field(default_factory=lambda: [0])
    _columns_before_block: list[int] = field(default_factory=lambda: [0])

    def line_at(self, offset: int) -> int:
        counts, block = self._lines_before_block, offset // _BLOCK
        while len(counts) <= block:
            end = len(counts) * _BLOCK
            counts.append(counts[-1] + self.content.count(b"\n", end - _BLOCK, end))
        return 1 + counts[block] + self.content.count(b"\n", block * _BLOCK, offset)

    def characters_before(self, offset: int) -> int:
        """Returns how many characters stand before the offset on its line, which may be a whole JSON dump."""
        if self.content[offset - 1 : offset] == b"\n":
            return 0
        counts, block = self._columns_before_block, offset // _BLOCK
        while len(counts) <= block:
            end = len(counts) * _BLOCK
            counts.append(_advanced(counts[-1], self.content[end - _BLOCK : end]))
        return _advanced(counts[block], self.content[block * _BLOCK : offset])

    def encode(self, content: bytes) -> bytes:
        """Returns `content` in the file's own encoding, with its byte order mark."""
        if self.encoding == "utf-8":
            return self.bom + content
        # Without a suffix, Python would write this machine's byte order.
        order = "" if not self.bom else "-le" if self.bom.startswith(b"\xff") else "-be"
        return self.bom + content.decode().encode(self.encoding + order)


def _advanced(column: int, text: bytes) -> int:
    _, line_break, last_line = text.rpartition(b"\n")
    return (0 if line_break else column) + len(last_line.translate(None, _CONTINUATION_BYTES))


def decode(path: str, raw: bytes, provenance: Provenance = "file") -> Source:
    """Returns the file as UTF-8. YAML and JSON show their encoding in the same way, in their first four bytes."""
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"larger than {MAX_FILE_BYTES >> 20} MB; split it", Location(path))
    codec = json.detect_encoding(raw)
    bom, encoding = raw[: len("".encode(codec))], codec.removesuffix("-sig")
    try:
        content = raw[len(bom) :] if encoding == "utf-8" else raw.decode(codec).encode()
    except UnicodeError as error:
        raise EncodingError(f"not valid {encoding.upper()} text", Location(path, 1)) from error
    return Source(path, content, encoding, bom, provenance)
