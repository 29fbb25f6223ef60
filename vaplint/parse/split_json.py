"""Cuts JSON into objects: one, several in a row, an array, or the items of a list."""

import json
import re
from collections.abc import Iterator
from typing import Any

from vaplint.parse.chunks import Chunk
from vaplint.parse.limits import ParseError
from vaplint.parse.source import Source

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


def split(source: Source, start: int = 0) -> Iterator[Chunk]:
    """Raises ParseError, with an offset in bytes, after the objects that came before the fault."""
    scanner = _Scanner(source, start)
    try:
        while opener := scanner.peek():
            yield from scanner.array(None) if opener == "[" else scanner.top_object()
    except json.JSONDecodeError as error:
        raise ParseError(error.msg.removesuffix(" at"), min(error.pos, len(source.content) - 1)) from None
    except (RecursionError, ValueError):
        raise ParseError("the JSON is nested too deeply, or has an endless number", scanner.at) from None


class _Scanner:
    """Each item is decoded and dropped, so a large dump is never in memory as objects."""

    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.text = source.content.decode("latin-1")  # one character for each byte
        self.at = start

    def peek(self) -> str:
        space = _SPACE.match(self.text, self.at)
        self.at = space.end() if space else self.at
        return self.text[self.at : self.at + 1]

    def take(self, allowed: str) -> str:
        found = self.peek()
        if not found or found not in allowed:
            raise json.JSONDecodeError("Expecting " + " or ".join(map(repr, allowed)), "", self.at)
        self.at += 1
        return found

    def value(self) -> Any:
        self.peek()
        value, self.at = _DECODER.raw_decode(self.text, self.at)
        return value

    def members(self, opener: str, closer: str) -> Iterator[None]:
        self.take(opener)
        if self.peek() == closer:
            self.at += 1
            return
        yield
        while self.take("," + closer) == ",":
            yield

    def array(self, whole: Chunk | None) -> Iterator[Chunk]:
        for _ in self.members("[", "]"):
            self.peek()
            start, item = self.at, self.value()
            if isinstance(item, dict):
                yield Chunk(self.source, start, self.at, *_declared(item), is_json=True, whole=whole)

    def top_object(self) -> list[Chunk]:
        whole = Chunk(self.source, self.at, self.at, is_json=True)
        header: dict[str, Any] = {}
        items = None
        for _ in self.members("{", "}"):
            key = self.value() if self.peek() == '"' else self.take('"')
            self.take(":")
            if key == "items" and self.peek() == "[":
                items = list(self.array(whole))
            else:
                header[key] = self.value()
        whole.end = self.at
        if items is not None and str(header.get("kind")).endswith("List"):
            whole.kind, whole.api_version = header["kind"], str(header.get("apiVersion", ""))
            whole.first_item = items[0].start if items else 0
            for item in items:
                if item.kind == "":
                    item.kind = header["kind"].removesuffix("List")
            return items
        if items is None:
            whole.kind, whole.api_version = _declared(header)
            whole.lacks_object_keys = header.keys().isdisjoint(("kind", "apiVersion"))
        return [whole]


def _declared(data: dict[str, Any]) -> tuple[str | None, str | None]:
    kind, api_version = data.get("kind", ""), data.get("apiVersion")
    if not isinstance(kind, str) or "items" in data:
        return None, None
    return kind, api_version if isinstance(api_version, str) else None
