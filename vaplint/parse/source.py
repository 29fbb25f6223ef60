"""A file's content, as UTF-8 bytes. Only the parts that are parsed are ever decoded."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from vaplint.model.documents import Document, Provenance
from vaplint.model.locations import InputError, Location
from vaplint.parse.limits import MAX_FILE_BYTES

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WIDE_WITHOUT_BOM = re.compile(rb"(?P<le>([\t-~]\0){4})|(\0[\t-~]){4}")
_BLOCK = 1 << 14


@dataclass(slots=True, eq=False)
class Source:
    path: str
    content: bytes
    encoding: str = "utf-8"
    bom: bytes = b""
    provenance: Provenance = "file"
    exhaustive: bool = False  # Whether queries parse all of it, and take no shortcut.
    finish: Callable[[Document], Document] | None = None  # It is applied once to each parsed object.
    _lines_before_block: list[int] = field(default_factory=lambda: [0])

    def line_at(self, offset: int) -> int:
        counts, block = self._lines_before_block, offset // _BLOCK
        while len(counts) <= block:
            end = len(counts) * _BLOCK
            counts.append(counts[-1] + self.content.count(b"\n", end - _BLOCK, end))
        return 1 + counts[block] + self.content.count(b"\n", block * _BLOCK, offset)

    def encode(self, content: bytes) -> bytes:
        """`content` in the file's own encoding."""
        return self.bom + (content if self.encoding == "utf-8" else content.decode().encode(self.encoding))


def decode(path: str, raw: bytes, provenance: Provenance = "file") -> Source:
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"larger than {MAX_FILE_BYTES >> 20} MB; split it", Location(path))
    bom, encoding = next((pair for pair in _BOMS if raw.startswith(pair[0])), (b"", "utf-8"))
    if not bom and (wide := _WIDE_WITHOUT_BOM.match(raw)):
        encoding = "utf-16-le" if wide["le"] else "utf-16-be"
    content = raw[len(bom) :]
    if encoding != "utf-8":
        try:
            content = content.decode(encoding).encode()
        except UnicodeError as error:
            raise InputError(f"not valid {encoding.upper()} text", Location(path, 1)) from error
    return Source(path, content, encoding, bom, provenance)
