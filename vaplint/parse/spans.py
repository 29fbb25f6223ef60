"""Where each value stands in a text. Worked out only for what is reported or edited."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from vaplint.model.locations import KeyPath
from vaplint.model.records import record
from vaplint.parse.events import events
from vaplint.parse.limits import MAX_DEPTH, ParseError
from vaplint.parse.scalars import key_text, plain_value


@dataclass(slots=True, eq=False)
class Span:
    """Offsets count characters. A block collection ends with its last value."""

    shape: str  # scalar, mapping, sequence or alias
    start: int
    end: int
    style: str = ""  # a scalar's quote or block indicator, or "flow"
    text: str = ""
    anchored: bool = False
    members: list["Span"] = field(default_factory=list)  # for a mapping, keys and values in turn
    target: "Span | None" = None  # of an alias

    def entries(self) -> Iterator[tuple["Span", "Span"]]:
        return zip(self.members[::2], self.members[1::2], strict=False)

    def scalars(self) -> Iterator["Span"]:
        if self.shape == "scalar":
            yield self
        for member in self.members:
            yield from member.scalars()


@record
class Found:
    value: Span
    key: Span | None
    depth: int  # how many of the keys were found
    shared: bool  # an anchor or an alias is on the way, so an edit would reach further


def compose(text: str, offset: int = 0) -> list[Span]:
    """The root of each document in `text`."""
    stack = [Span("sequence", 0, 0)]
    anchors: dict[str, Span] = {}
    for event in events(text):
        if isinstance(event, yaml.CollectionEndEvent):
            span = stack.pop()
            span.end = offset + _end(event) if span.style else span.members[-1].end
        elif isinstance(event, yaml.NodeEvent):
            span = _open(event, offset, anchors)
            stack[-1].members.append(span)
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(span)
            if len(stack) > MAX_DEPTH + 1:
                raise ParseError(f"nested more than {MAX_DEPTH} levels deep", span.start)
    return stack[0].members


def _end(event: Any) -> int:
    return int(event.end_mark.index)


def _open(event: Any, offset: int, anchors: dict[str, Span]) -> Span:
    start, end = offset + event.start_mark.index, offset + _end(event)
    if isinstance(event, yaml.AliasEvent):
        return Span("alias", start, end, target=anchors.get(event.anchor or ""))
    if isinstance(event, yaml.ScalarEvent):
        span = Span("scalar", start, end, event.style or "", event.value)
    else:
        shape = "mapping" if isinstance(event, yaml.MappingStartEvent) else "sequence"
        span = Span(shape, start, end, "flow" if event.flow_style else "")
    if event.anchor:
        anchors[event.anchor] = span
        span.anchored = True
    return span


def find(root: Span, keys: KeyPath, text: str) -> Found:
    """The value at the longest prefix of `keys` that exists. It also looks into YAML in a `|` string."""
    found = Found(root, None, 0, root.anchored)
    for key in keys:
        parent = found.value.target or found.value
        if parent.style == "|":
            parent = embedded(parent, text) or parent
        key_span, value, merged = _member(parent, key)
        if value is None:
            break
        shared = found.shared or merged or value.anchored or value.shape == "alias"
        found = Found(value, key_span, found.depth + 1, shared)
    return found


def embedded(literal: Span, text: str) -> Span | None:
    start = text.find("\n", literal.start) + 1
    try:
        return next(iter(compose(text[start : literal.end], start)), None)
    except ParseError:
        return None


def _member(parent: Span, key: str | int, depth: int = 0) -> tuple[Span | None, Span | None, bool]:
    if parent.shape == "sequence" and isinstance(key, int) and key < len(parent.members):
        return None, parent.members[key], False
    if parent.shape == "mapping" and depth < 8:
        for name, value in reversed(list(parent.entries())):
            if (name.text if name.style else key_text(plain_value(name.text))) == key:
                return name, value, False
            if name.text == "<<":
                for source in value.members if value.shape == "sequence" else [value]:
                    key_span, inner, _ = _member(source.target or source, key, depth + 1)
                    if inner:
                        return key_span, inner, True
    return None, None, False
