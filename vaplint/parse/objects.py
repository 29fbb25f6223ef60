"""Picks the Kubernetes objects out of a parsed chunk."""

from collections.abc import Iterator
from typing import Any

from vaplint.model.documents import Document
from vaplint.model.locations import KeyPath
from vaplint.parse.chunks import Chunk
from vaplint.parse.origins import FileOrigin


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
    if header and (item_kind := str(header.get("kind") or "").removesuffix("List")):
        # The API leaves kind and apiVersion out of the items of a typed list.
        value = {"apiVersion": header.get("apiVersion"), "kind": item_kind, **value}
    kind = value.get("kind")
    if isinstance(value.get("items"), list) and (kind is None or str(kind).endswith("List")):
        for index, item in enumerate(value["items"]):
            yield from _walk(item, chunk, number, (*keys, "items", index), value)
    elif isinstance(kind, str) or isinstance(value.get("apiVersion"), str):
        yield Document(value, FileOrigin(chunk, number, keys, kind == "Secret"), listed=header is not None)
