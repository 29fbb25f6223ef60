"""YAML text to plain values, as kubectl reads it, within the limits."""

from functools import lru_cache
from typing import Any

import yaml

from vaplint.parse.events import events
from vaplint.parse.limits import MAX_ALIASED_NODES, MAX_DEPTH, MAX_NODES, LimitError, ParseError, UnknownAnchorError
from vaplint.parse.scalars import key_text, plain_value, tagged_value


class _MergeKey(str):
    """A plain `<<`. Anywhere but as a key it is text."""


_MERGE = _MergeKey("<<")
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"


def build(text: str) -> list[Any]:
    """One value for each document in `text`."""
    return _Builder().run(text)


@lru_cache(maxsize=4096)
def build_shared(text: str) -> list[Any]:
    """Like `build`, for values that no one changes. Overlays and releases repeat most of their objects."""
    return build(text)


class _Builder:
    def __init__(self) -> None:
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size and height
        self.aliased = 0
        self.deepest = 0

    def run(self, text: str) -> list[Any]:
        # The members of an open collection; for a mapping, keys and values in turn.
        members: list[Any] = []
        stack: list[tuple[list[Any], Any, int, int]] = []
        for count, event in enumerate(events(text)):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                value = event.value
                if event.tag:
                    value = tagged_value(event.tag, value)
                elif not event.style:
                    value = _plain(value)
                members.append(value)
                if event.anchor:
                    self.anchors[event.anchor] = (value, 1, 0)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(stack) >= MAX_DEPTH:
                    raise LimitError(_TOO_DEEP, event.start_mark.index)
                stack.append((members, event, count + self.aliased, self.deepest))
                members, self.deepest = [], len(stack)
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                parent, start, before, deepest = stack.pop()
                value = members if kind is yaml.SequenceEndEvent else _mapping(members, start, not stack)
                if start.anchor:
                    size = count + self.aliased - before
                    self.anchors[start.anchor] = (value, size, self.deepest - len(stack))
                parent.append(value)
                members, self.deepest = parent, max(deepest, self.deepest)
            elif kind is yaml.AliasEvent:
                members.append(self.expand(event, len(stack)))
            if count > MAX_NODES:
                raise LimitError(f"more than {MAX_NODES:,} values in one document")
        return members

    def expand(self, alias: Any, depth: int) -> Any:
        offset = alias.start_mark.index
        if alias.anchor not in self.anchors:
            raise UnknownAnchorError("an alias names no finished anchor before it", offset)
        value, size, height = self.anchors[alias.anchor]
        self.aliased += size
        self.deepest = max(self.deepest, depth + height)
        if self.aliased > MAX_ALIASED_NODES:
            raise LimitError(f"aliases expand to more than {MAX_ALIASED_NODES:,} values", offset)
        if self.deepest > MAX_DEPTH:
            raise LimitError(_TOO_DEEP, offset)
        return value


@lru_cache(maxsize=1 << 14)
def _plain(text: str) -> Any:
    """Most keys and words come again and again, and so share one string."""
    return _MERGE if text == "<<" else plain_value(text)


def _mapping(members: list[Any], start: Any, is_root: bool) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in zip(members[::2], members[1::2], strict=True):
        if type(key) is str:
            mapping[key] = value
        elif key is _MERGE:
            mapping |= _merged(value, start)
        elif isinstance(key, dict | list):
            raise ParseError("a mapping or a list is used as a key", start.start_mark.index)
        else:
            mapping[key_text(key)] = value
    if is_root and members[::2].count("kind") > 1 and members[::2].count("metadata") > 1:
        raise ParseError("two objects are in one document; a `---` is missing", start.start_mark.index)
    return mapping


def _merged(value: Any, start: Any) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for source in reversed(value if isinstance(value, list) else [value]):
        if not isinstance(source, dict):
            raise ParseError("`<<` needs a mapping or a list of mappings", start.start_mark.index)
        merged |= source
    return merged
