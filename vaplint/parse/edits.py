"""Changes one value in YAML or JSON text by splicing, so that every other character stays."""

import json
import re
from typing import Any

from vaplint.model.changes import Action
from vaplint.model.locations import FirstItem, KeyPath
from vaplint.model.records import record
from vaplint.parse.spans import Span, embedded, find
from vaplint.parse.values import dump_yaml

_ONLY_COMMENTS = re.compile(r"\s*#.*(\n\s*#.*)*\s*")


class CannotEdit(Exception):
    pass


@record
class Splice:
    start: int
    end: int
    text: str

    def apply(self, original: str) -> str:
        return original[: self.start] + self.text + original[self.end :]


def new_value(missing: KeyPath, action: Action, value: Any) -> Any:
    """Returns the value inside the keys that do not exist yet. An appended item starts a list."""
    value = [value] if action == "append" else value
    for key in reversed(missing):
        if isinstance(key, int) and not isinstance(key, FirstItem):
            raise CannotEdit("a list item that is not in the source would have to change")
        value = [value] if isinstance(key, int) else {key: value}
    return value


def plan(text: str, root: Span | None, keys: KeyPath, action: Action, value: Any, *, as_json: bool = False) -> Splice:
    """`root` is None when the text has no document."""
    writer = _Writer(text, as_json)
    if root is None or root.start == root.end:
        end = root.end if root else len(text)
        return Splice(0, 0, "") if action == "remove" else writer.first_lines(end, new_value(keys, action, value))
    found = find(root, keys, text)
    if found.shared:
        raise CannotEdit("the place is shared through a YAML anchor")
    span, missing = found.value, keys[found.depth :]
    if action == "remove":
        return writer.remove(find(root, keys[:-1], text).value, found.key, span) if not missing else Splice(0, 0, "")
    in_flow = find(root, keys[: found.depth - 1], text).value.style == "flow"
    if found.key and not in_flow and text[span.start : span.end] in ("{}", "[]"):
        filled = new_value(missing, action, value)
        if missing or (action == "append" and isinstance(value, dict)):
            return writer.fill(found.key, span, filled)
    if action == "append" and not missing and span.shape == "sequence":
        return writer.add(span, [value])
    if missing and span.style == "|" and _ONLY_COMMENTS.fullmatch(span.text):
        return writer.below_comments(span, new_value(missing, action, value))
    if missing and span.style == "|":
        span = embedded(span, text) or span
    if missing and span.shape == "mapping":
        return writer.add(span, new_value(missing, action, value))
    if missing and (span.style or span.shape != "scalar" or span.text not in ("", "~", "null")):
        raise CannotEdit("the source has another shape there")
    return writer.replace(found.key, span, new_value(missing, action, value), in_flow)


class _Writer:
    def __init__(self, text: str, as_json: bool) -> None:
        self._text, self._as_json = text, as_json
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def _column(self, offset: int) -> int:
        return offset - self._text.rfind("\n", 0, offset) - 1

    def _starts_line(self, offset: int) -> bool:
        return not self._text[offset - self._column(offset) : offset].strip()

    def _inline(self, value: Any) -> str:
        if self._as_json or "\\n" in json.dumps(value):
            return json.dumps(value, ensure_ascii=False)
        return dump_yaml([value], flow=True).strip()[1:-1]

    def _lines_after(self, end: int, value: Any, column: int) -> Splice:
        """New lines below the one that holds `end`."""
        lines = "".join(f"{' ' * column}{line}{self._newline}" for line in dump_yaml(value).splitlines())
        at = self._text.find("\n", max(end - 1, 0)) + 1
        if at:
            return Splice(at, at, lines)
        return Splice(len(self._text), len(self._text), self._newline + lines.removesuffix(self._newline))

    def first_lines(self, end: int, value: Any) -> Splice:
        """Writes the value of an empty document, which ends at `end`."""
        return self._lines_after(end, value, 0) if self._text else Splice(0, 0, dump_yaml(value))

    def below_comments(self, literal: Span, value: Any) -> Splice:
        """Writes the value of a `|` string that has only comments."""
        first_comment = self._text.index("#", self._text.index("\n", literal.start))
        return self._lines_after(literal.end, value, self._column(first_comment))

    def add(self, collection: Span, addition: dict[str, Any] | list[Any]) -> Splice:
        members = collection.members
        if collection.style != "flow":
            first = members[0].start if collection.shape == "mapping" else self._text.index("-", collection.start)
            return self._lines_after(collection.end, addition, self._column(first))
        inner = self._inline(addition)[1:-1]
        if not members:
            return Splice(collection.end - 1, collection.end - 1, inner)
        last = members[-2 if collection.shape == "mapping" else -1]
        gap = self._newline + self._text[last.start - self._column(last.start) : last.start]
        return Splice(members[-1].end, members[-1].end, "," + (gap if self._starts_line(last.start) else " ") + inner)

    def fill(self, key: Span, empty: Span, value: Any) -> Splice:
        """Writes a block in the place of `{}` or `[]`, and keeps the rest of that line."""
        below = self._lines_after(empty.end, value, self._column(key.start) + 2)
        start = len(self._text[: empty.start].rstrip(" "))
        return Splice(start, below.end, self._text[empty.end : below.start] + below.text)

    def replace(self, key: Span | None, span: Span, value: Any, in_flow: bool) -> Splice:
        if span.start == span.end and key and not in_flow and isinstance(value, dict | list):
            return self._lines_after(key.end, value, self._column(key.start) + 2)
        if span.shape == "sequence" and not span.style and isinstance(value, list):
            new = self._lines_after(span.end, value, self._column(span.start))
            comments = self._comments(span, new.end)
            return Splice(span.start, new.end, comments + new.text.lstrip())
        if span.style == "flow" and (comments := self._comments(span, span.end, indent=True)):
            text = self._inline(value)
            return Splice(span.start, span.end, f"{text[0]} {comments}{text[1:]}")
        keeps_quotes = (
            span.style in ("'", '"')
            and isinstance(value, str)
            and value.isprintable()
            and not set(value) & set("'\"\\")
        )
        text = f"{span.style}{value}{span.style}" if keeps_quotes else self._inline(value)
        end = span.start + len(self._text[span.start : span.end].rstrip())
        return Splice(span.start, end, " " * (span.start == span.end) + text)

    def _comments(self, span: Span, end: int, *, indent: bool = False) -> str:
        """Returns the comments from the start of a collection up to `end`, as lines that can stand before it."""
        edges = [span.start, *(edge for own in span.scalars() for edge in (own.start, own.end)), end]
        gaps = (self._text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))
        ending = self._newline + " " * (self._column(span.start) + indent)
        return "".join(comment + ending for gap in gaps for comment in re.findall(r"#[^\r\n]*", gap))

    def remove(self, mapping: Span, key: Span | None, value: Span) -> Splice:
        if key is None or len(mapping.members) < 4:
            raise CannotEdit("nothing would be left there")
        index = mapping.members.index(key)
        if mapping.style != "flow" and self._starts_line(key.start):
            return Splice(
                key.start - self._column(key.start), self._text.find("\n", value.end - 1) + 1 or len(self._text), ""
            )
        return (
            Splice(mapping.members[index - 1].end, value.end, "")
            if index
            else Splice(key.start, mapping.members[2].start, "")
        )
