"""A stretch of a file that can be parsed on its own: one document, or one item of a list."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from vaplint.model.documents import Document
from vaplint.model.locations import InputError, Location, Unread
from vaplint.parse.builder import build_shared
from vaplint.parse.clues import Clues, contains
from vaplint.parse.escapes import unescaped
from vaplint.parse.limits import MAX_DOCUMENT_BYTES, LimitError, ParseError
from vaplint.parse.source import Source
from vaplint.parse.spans import Span, compose
from vaplint.parse.templates import TemplateError, is_template

# An alias in a list may stand for a name that is written in another item.
_ALIAS = re.compile(rb"\*(?<=[\s\[{,]\*)[\w-]")
# The key `kind` or `apiVersion` where a key can stand, and not inside a string, with its value if that is a name.
_STATEMENT = re.compile(
    r"""(?:(?:^|[\r\n\ufeff])[ \t-]*|[{,}\[][ \t]*)(["']?)(kind|apiVersion)\1[ \t]*:\s*["']?([\w./-]*)"""
)
_OBJECT_KEYS = Clues(["kind", "apiVersion"])


def json_as_yaml(text: str) -> str:
    """JSON is YAML but for these. Each stand-in has the same length, so offsets hold."""
    return re.sub(r"\\[\\u]", "__", re.sub("[\t\x7f-\x9f\u2028\u2029]", " ", text))


@dataclass(slots=True, eq=False)
class Chunk:
    """A range of bytes in a source, with what is known of it so far."""

    source: Source
    start: int
    end: int
    # What its one object declares, when the layout leaves no doubt.
    kind: str | None = None
    api_version: str | None = None
    is_json: bool = False
    whole: "Chunk | None" = None  # the list that it is an item of
    first_item: int = 0  # For a list, the start of its first item.
    item_lines: list[int] = field(default_factory=list)  # For a list, the line of each of its objects.
    parsed: list[Document] | Unread | None = None
    documents: list[Document] | None = None  # What queries return, after the source's `finish`.
    outline: list[Document] | None = None  # For a CRD, what is left of it without its schemas.
    _unescaped: bytes | None = None  # Its text with the escapes resolved; empty when it has none.
    _is_opaque: bool = False  # Only parsing shows all its names. Known once `_unescaped` is.
    _spans: list[Span] | None = None
    lacks_object_keys: bool | None = None  # It has neither `kind` nor `apiVersion`. None until that is asked.

    @property
    def text(self) -> str:
        return self.source.content[self.start : self.end].decode(errors="surrogateescape")

    @property
    def group(self) -> str | None:
        """The declared API group, or None if only parsing can tell."""
        declared = self.api_version or (self.whole and self.whole.api_version)
        return declared.rpartition("/")[0] if self.kind is not None and declared and "$" not in declared else None

    @property
    def _inherited(self) -> str:
        """The kind and apiVersion that an item of a typed list has without stating them."""
        if self.whole is None or self.whole.kind == "List":
            return ""
        return f"kind {self.whole.kind} apiVersion {self.whole.api_version}"

    def stated(self, key: str) -> list[str]:
        """Returns the values that the text gives to `kind` or `apiVersion`, at any depth, without parsing."""
        return [match[3] for match in _STATEMENT.finditer(self.text) if match[2] == key]

    def resembles(self, *word_lists: Collection[str]) -> bool:
        """Returns whether the text looks like an object, and has a word of each list that is not empty."""
        text = self.text
        if not (self.kind or self._inherited or _STATEMENT.search(text)):
            return False
        return all(any(word in text or word in self._inherited for word in words) for words in word_lists if words)

    def contains(self, needle: bytes) -> bool:
        return contains(self.source.content, needle, self.start, self.end)

    def may_mention(self, clues: Clues) -> bool:
        if clues.occur_in(self.source.content, self.start, self.end):
            return True
        inherited = self.whole and self._inherited.encode(errors="replace")
        if inherited and clues.occur_in(inherited, 0, len(inherited)):
            return True
        resolved = self._resolved()
        return resolved is None or bool(resolved and clues.occur_in(resolved, 0, len(resolved)))

    def searchable(self) -> bytes | None:
        """Returns all the text that `may_mention` searches, or None if the chunk must be parsed in any case."""
        resolved = self._resolved()
        own = self.source.content[self.start : self.end], self._inherited.encode(errors="replace")
        return None if resolved is None or self.source.exhaustive else b"\n".join((*own, resolved))

    def _resolved(self) -> bytes | None:
        if self._unescaped is None:
            self._unescaped = unescaped(self.source.content, self.start, self.end)
            self._is_opaque = self.contains(b"!!binary") or (self.whole is not None and self._has_alias())
        return None if self._is_opaque else self._unescaped

    def may_hold_object(self) -> bool:
        """Returns False only if parsing would show no object, as in a chart's values or a dashboard."""
        if self.lacks_object_keys is None:
            self.lacks_object_keys = not (self.kind or self.may_mention(_OBJECT_KEYS))
        return not self.lacks_object_keys

    def _has_alias(self) -> bool:
        is_candidate = not self.is_json and self.contains(b"*")
        return bool(is_candidate and _ALIAS.search(self.source.content, self.start, self.end))

    def values(self) -> list[Any]:
        if self.end - self.start > MAX_DOCUMENT_BYTES:
            raise LimitError(f"a single document is larger than {MAX_DOCUMENT_BYTES >> 20} MB")
        if not self.is_json:
            return build_shared(self.text)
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
        # A JSON object may start in the middle of a line.
        before = self.source.characters_before(self.start) if self.is_json and not line_start else 0
        column = before + start - line_start
        excerpt = text[start:end].partition("\n")[0].rstrip()
        if len(excerpt) > 100:
            excerpt = excerpt[:97] + "..."
        if excerpt and column < 60:
            lead = self.source.content[self.start - before : self.start].decode(errors="replace")
            lead += text[line_start:start]
            excerpt = excerpt if lead.strip(" -") else lead + excerpt
        return Location(self.source.path, line, column + 1, excerpt)

    def input_error(self, error: ParseError) -> InputError:
        """Returns the error as the user should see it, with its place in the file."""
        location = self.location(error.offset)
        if not self.is_json and not isinstance(error, LimitError) and is_template(self.text):
            return TemplateError(location)
        language = "JSON" if self.is_json or self.source.path.lower().endswith(".json") else "YAML"
        return InputError(f"invalid {language}: {error.reason}", location)

    def fault(self, error: ParseError) -> Unread:
        return self.input_error(error).as_unread()
