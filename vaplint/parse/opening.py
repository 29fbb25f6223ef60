"""Turns the bytes of a file into an index, by cutting them into chunks."""

import re
from collections.abc import Callable

from vaplint.model.documents import Document, Provenance
from vaplint.model.locations import InputError, Location, Unread
from vaplint.parse import split_json, split_yaml
from vaplint.parse.chunks import Chunk
from vaplint.parse.index import Index
from vaplint.parse.limits import ParseError
from vaplint.parse.source import EncodingError, Source, decode
from vaplint.parse.withheld import withheld_text

_KUBECTL_LINE = re.compile(rb"(?:Warning: |[IWE]\d{4} \d\d:\d\d|(Error from server|error: ))[^\n]*\n")
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_ASCII_START = re.compile(rb"[\t-~]{4}")
_RETRY_AS_YAML = 4 << 20


def open_source(
    path: str,
    content: bytes,
    provenance: Provenance = "file",
    *,
    exhaustive: bool = False,
    finish: Callable[[Document], Document] | None = None,
) -> Index:
    """Returns an index of the objects in `content`.

    With `exhaustive`, queries parse every document whole and take no shortcut. `finish` is applied once to each
    parsed object, and queries return its result.
    """
    try:
        source = decode(path, content, provenance)
    except EncodingError as error:
        return Index(faults=[error.as_unread() if _shows_objects(content) else _binary(path)])
    except InputError as error:
        return Index(faults=[error.as_unread()])
    if fault := withheld_text(path, source.content):
        return Index(faults=[fault])
    source.exhaustive, source.finish = exhaustive, finish
    is_text = b"\0" not in source.content[:512] and (source.bom or _ASCII_START.match(source.content))
    if b"\0" in content[:512] and not is_text and not _shows_objects(content):
        return Index(faults=[_binary(path)])
    start, faults = 0, []
    while noise := _KUBECTL_LINE.match(source.content, start):
        if noise[1] and b"apiVersion" in source.content:
            reason = "kubectl reported an error, so the dump is incomplete: " + noise[0].decode(errors="replace")
            faults.append(Unread(Location(path, source.line_at(start)), reason.strip()[:300]))
        start = noise.end()
    return Index(_split(source, start), faults)


def _shows_objects(raw: bytes) -> bool:
    return b"apiVersion" in raw.replace(b"\0", b"")


def _binary(path: str) -> Unread:
    return Unread(Location(path), "it is a binary file", advice="if it holds manifests, decrypt or unpack it")


def _split(source: Source, start: int) -> list[Chunk]:
    if not _JSON_START.match(source.content, start):
        return split_yaml.split(source, start)
    whole = Chunk(source, start, len(source.content), is_json=True)
    if not whole.may_hold_object():
        return [whole]
    chunks: list[Chunk] = []
    try:
        chunks.extend(split_json.split(source, start))
    except ParseError:
        several = whole.contains(b"\n---")
        if several or (not chunks and len(source.content) < _RETRY_AS_YAML):
            return split_yaml.split(source, start)
        return chunks + _after_fault(source, chunks[-1].end if chunks else start)
    return chunks


def _after_fault(source: Source, start: int) -> list[Chunk]:
    """The rest of a broken JSON file. It is reported if a question could have been answered there."""
    while source.content[start : start + 1].isspace():
        start += 1
    return [Chunk(source, start, len(source.content), is_json=True)]
