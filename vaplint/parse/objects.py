"""Picks the Kubernetes objects out of a chunk, and keeps them so that each is parsed once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, cast

from vaplint.model.documents import Document, with_implied_kind
from vaplint.model.locations import KeyPath, Unread
from vaplint.parse.chunks import Chunk
from vaplint.parse.limits import ParseError, UnknownAnchorError
from vaplint.parse.origins import FileOrigin
from vaplint.parse.spans import find


def documents_of(chunk: Chunk) -> list[Document]:
    """Returns the chunk's finished objects, or none if it does not parse."""
    if chunk.documents is None:
        whole, finish = chunk.whole, chunk.source.finish
        if chunk.source.exhaustive and whole and not fault_of(whole):
            # The first item stands for the whole list, whatever the splitter made of it.
            chunk.documents = documents_of(whole) if chunk.start == whole.first_item else []
        elif isinstance(parsed := _parsed(chunk), Unread):
            chunk.documents = []
        else:
            chunk.documents = list(map(finish, parsed)) if finish else parsed
    return chunk.documents


def fault_of(chunk: Chunk) -> Unread | None:
    """Returns why the chunk does not parse, or None if it does."""
    parsed = _parsed(chunk)
    return parsed if isinstance(parsed, Unread) else None


def values_of(chunk: Chunk, key: str) -> list[str]:
    """Returns the `kind` or `apiVersion` of the chunk's own objects, or what its lines say if it does not parse."""
    parsed = _parsed(chunk)
    return chunk.stated(key) if isinstance(parsed, Unread) else [document.text_at(key) for document in parsed]


def other_mappings_in(chunk: Chunk) -> Iterator[Document]:
    """Yields the mappings at the top of a chunk that are no objects, such as a machine's config or Ansible's plays."""
    if chunk.kind or chunk.whole or fault_of(chunk):
        return
    for number, value in enumerate(chunk.values()):
        items = {(index,): item for index, item in enumerate(value)} if isinstance(value, list) else {(): value}
        for keys, item in items.items():
            if isinstance(item, dict) and not any(_walk(item, chunk, number, keys, None)):
                yield Document(item, FileOrigin(chunk, number, keys))


def _parsed(chunk: Chunk) -> list[Document] | Unread:
    if chunk.parsed is None:
        try:
            chunk.parsed = objects_in(chunk)
        except ParseError as error:
            chunk.parsed = _within_list(chunk, error)
    return chunk.parsed


def _within_list(chunk: Chunk, error: ParseError) -> list[Document] | Unread:
    """An item may use an anchor of another, or be cut inside a string, so the whole list has the last word."""
    if chunk.whole is None or chunk.is_json:
        return chunk.fault(error)
    whole = _parsed(chunk.whole)
    if isinstance(whole, Unread):
        return whole if isinstance(error, UnknownAnchorError) else chunk.fault(error)
    lines = _first_lines(chunk.whole, whole)
    first, last = chunk.source.line_at(chunk.start), chunk.source.line_at(chunk.end - 1)
    return whole[bisect_left(lines, first) : bisect_right(lines, last)]


def _first_lines(whole: Chunk, documents: list[Document]) -> list[int]:
    """Returns the line on which the item of each object starts. One pass serves all items of the list."""
    if not whole.item_lines:
        text, line, at = whole.text, whole.source.line_at(whole.start), 0
        for document in documents:
            keys = cast(FileOrigin, document.origin).prefix[:2]
            start = find(whole.spans()[0], keys, text).value.start
            line, at = line + text.count("\n", at, start), start
            whole.item_lines.append(line)
    return whole.item_lines


def objects_in(chunk: Chunk) -> list[Document]:
    values = chunk.values()
    if chunk.whole is None:
        return [found for number, value in enumerate(values) for found in _walk(value, chunk, number, (), None)]
    header = {"kind": chunk.whole.kind, "apiVersion": chunk.whole.api_version}
    if chunk.is_json:
        return list(_walk(values[0], chunk, 0, (), header))
    return list(_walk(values[0][0], chunk, 0, (0,), header))


def _walk(value: Any, chunk: Chunk, number: int, keys: KeyPath, header: dict[str, Any] | None) -> Iterator[Document]:
    if isinstance(value, list) and not keys and header is None:
        for index, item in enumerate(value):
            yield from _walk(item, chunk, number, (index,), None)
    if not isinstance(value, dict) or len(keys) > 20:
        return
    if header:
        value = with_implied_kind(value, header)
    kind = value.get("kind")
    if isinstance(value.get("items"), list) and (kind is None or str(kind).endswith("List")):
        for index, item in enumerate(value["items"]):
            yield from _walk(item, chunk, number, (*keys, "items", index), value)
    elif isinstance(kind, str) or isinstance(value.get("apiVersion"), str):
        yield Document(value, FileOrigin(chunk, number, keys, kind == "Secret"), listed=header is not None)
