"""A stretch of a file that can be parsed on its own: one document, or one item of a list."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from vaplint.model.documents import Document
from vaplint.model.locations import Location, Unread
from vaplint.parse.builder import build
from vaplint.parse.limits import MAX_DOCUMENT_BYTES, ParseError
from vaplint.parse.source import Source
from vaplint.parse.spans import Span, compose

# Ways to write a name without its letters standing side by side.
_ESCAPE = re.compile(rb"\\(?:x[2-7]|u00(?:2[d-fD-F]|3[0-9aA]|[4-7])|U0000|/|\r?\n)")
_ALIAS = re.compile(rb"\*(?<=[\s\[{,]\*)[\w-]")
_TEMPLATE = re.compile(r"(?m)(?:^[ \t]*|[:-] +)(?:\{[{%]|<%|%\{)|^[ \t]*#@ ")
_MANY = 32  # past this many strings, searching costs more than parsing


class Clues:
    """Strings to search chunks for. With none, every chunk counts."""

    def __init__(self, strings: Collection[str]) -> None:
        each = [string.encode() for string in strings] if all(map(str.isascii, strings)) else []
        # What they all start or end with rules out most chunks in one pass.
        self.shared = max(_common_start(each), _common_start([clue[::-1] for clue in each])[::-1], key=len)
        self.each = each if 1 < len(each) <= _MANY else []


def _common_start(clues: list[bytes]) -> bytes:
    first, last = min(clues, default=b""), max(clues, default=b"")
    return first[: next((i for i, byte in enumerate(first) if byte != last[i]), len(first))]


def json_as_yaml(text: str) -> str:
    """JSON is YAML but for these. Each stand-in has the same length, so offsets hold."""
    return re.sub(r"\\[\\u]", "__", re.sub("[\t\x7f-\x9f\u2028\u2029]", " ", text))


@dataclass(slots=True, eq=False)
class Chunk:
    source: Source
    start: int
    end: int
    # What its one object declares, when the layout leaves no doubt.
    kind: str | None = None
    api_version: str | None = None
    is_json: bool = False
    whole: "Chunk | None" = None  # the list that it is an item of
    parsed: list[Document] | Unread | None = None
    _disguises: bool | None = None  # whether a name could be written so that a search misses it
    _spans: list[Span] | None = None

    @property
    def text(self) -> str:
        return self.source.content[self.start : self.end].decode(errors="surrogateescape")

    def contains(self, needle: bytes) -> bool:
        return self.source.content.find(needle, self.start, self.end) >= 0

    def may_mention(self, clues: Clues) -> bool:
        content = self.source.content[self.start : self.end]
        if clues.shared in content and (not clues.each or any(map(content.__contains__, clues.each))):
            return True
        if self._disguises is None:
            self._disguises = bool(
                (b"\\" in content and _ESCAPE.search(content))
                or (self.whole and not self.is_json and b"*" in content and _ALIAS.search(content))
                or (b"!" in content and b"!!binary" in content)
            )
        return self._disguises

    def values(self) -> list[Any]:
        if self.end - self.start > MAX_DOCUMENT_BYTES:
            raise ParseError(f"a single document is larger than {MAX_DOCUMENT_BYTES >> 20} MB")
        if not self.is_json:
            return build(self.text)
        try:
            return [json.loads(self.text)]
        except json.JSONDecodeError as error:
            raise ParseError(error.msg, error.pos) from None
        except (RecursionError, ValueError):
            raise ParseError("the JSON is nested too deeply, or has an endless number") from None

    def spans(self) -> list[Span]:
        if self._spans is None:
            try:
                self._spans = compose(json_as_yaml(self.text) if self.is_json else self.text)
            except ParseError:
                self._spans = []
        return self._spans

    def location(self, start: int = 0, end: int = 0) -> Location:
        """The place of the character at `start`, with the text up to `end` on that line."""
        text = self.text
        line_start = text.rfind("\n", 0, start) + 1
        line = self.source.line_at(self.start) + text.count("\n", 0, start)
        lead = text[line_start:start]
        excerpt = text[start:end].partition("\n")[0].rstrip()
        if len(excerpt) > 100:
            excerpt = excerpt[:97] + "..."
        if excerpt and len(lead) < 60 and not lead.strip(" -"):
            excerpt = lead + excerpt
        return Location(self.source.path, line, len(lead) + 1, excerpt)

    def fault(self, error: ParseError) -> Unread:
        location = self.location(error.offset)
        text = self.text
        line = text[text.rfind("\n", 0, error.offset) + 1 :].partition("\n")[0]
        if not self.is_json and ("{{" in line or _TEMPLATE.search(text)) and "nest" not in error.reason:
            return Unread(location, "it is a template", advice="render it, and check the result")
        language = "JSON" if self.is_json or self.source.path.lower().endswith(".json") else "YAML"
        return Unread(location, f"invalid {language}: {error.reason}", broken=True)
