"""Finds the lines of a chart's template that put out a field. A template is not YAML, so indentation is the guide."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.locations import KeyPath
from vaplint.model.records import record
from vaplint.parse.clues import text_of
from vaplint.sources.go_actions import ACTION

# In the text that these search, each character of an action is a zero byte.
_SEPARATOR = re.compile(r"(?m)^(?:\0+ *)?---(?![^\s\0])")
_ENTRY = re.compile(r"""(?:\0+ *)?(?:(?P<dash>-)(?!\S)|["']?(?P<key>[^\s#:'"\0][^\n:'"]*)["']?:(?![^\s\0]))""")
_SPACES = re.compile(r" *")
_INDENTATION = re.compile(r"(?m)^ *")
_WORD = re.compile(r"[\w*][\w./*-]*")
_COMMENT = re.compile(r"(?<!\S)#.*")
_ITEM = "-"
_ANOTHER_NAME = -1


@record
class Lines:
    """Where a field stands, or else the nearest one around it that the template spells out."""

    start: int  # of its first line
    keys: KeyPath  # with each list index as the template counts, which may have more items or fewer


@record(eq=False)
class _Block:
    """A document, a key or a list item, with the lines below it."""

    text: str  # the whole template
    key: str
    start: int
    body: int  # where the text after its key or dash starts
    end: int

    def below(self, key: str) -> list["_Block"]:
        """Each branch of an `if` may have the key."""
        return [child for child in self._children if child.key == key]

    @cached_property
    def _children(self) -> list["_Block"]:
        found: list[tuple[int, re.Match[str]]] = []
        least = (len(self.text), True)
        for line, entry in self._entries():
            # The items of a list may be as little indented as its key.
            if (depth := (entry.start() - line, bool(entry["dash"]))) <= least:
                found.append((line, entry))
                least = depth
        edges = pairwise([*(line for line, _ in found), self.end])
        return [
            _Block(self.text, entry["key"] or _ITEM, start, entry.end(), end)
            for (_, entry), (start, end) in zip(found, edges, strict=True)
        ]

    def _entries(self) -> Iterator[tuple[int, re.Match[str]]]:
        """Yields each key and dash with the start of its line. An item's first key may follow its own dash."""
        after_dash = _SPACES.match(self.text, self.body) if self.key == _ITEM else None
        if after_dash and (entry := _ENTRY.match(self.text, after_dash.end(), self.end)):
            yield self.start, entry
        for line in _INDENTATION.finditer(self.text, self.body, self.end):
            if entry := _ENTRY.match(self.text, line.end(), self.end):
                yield line.start(), entry

    @cached_property
    def as_glob(self) -> str:
        """The value on the line of the key, with a star for each action."""
        value = _COMMENT.sub("", self.text[self.body : self.end].partition("\n")[0])
        return re.sub(r"\0+", "*", glob.escape(value.strip().strip("'\"")))

    @cached_property
    def names(self) -> list["_Block"]:
        return [name for holder in self.below("metadata") or [self] for name in holder.below("name")]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(_COMMENT.sub("", self.text[self.body : self.end])))


def documents_in(template: str) -> list[str]:
    """Returns the text of each YAML document. Joined, they are the template."""
    return [template[block.start : block.end] for block in _documents(template)]


class WrittenObject:
    """The part of a template that puts out the rendered object `data`."""

    def __init__(self, template: str, data: Mapping[str, Any]) -> None:
        self._data, objects = data, _objects_of(template, str(data.get("kind")))
        self._block = _likeliest(list(objects), data)
        self.document = objects[self._block]  # the index among the `documents_in` the template

    def lines_of(self, keys: KeyPath) -> Lines:
        """The object itself is found at its kind, and a list item at its name."""
        block = self._block
        start = next((own.start for own in block.below("kind")), 0)
        written: list[str | int] = []
        for depth, key in enumerate(keys, 1):
            value = dig(self._data, *keys[:depth])
            candidates = block.below(key if isinstance(key, str) else _ITEM)
            if not candidates or (isinstance(key, int) and not _may_be_listed(value, candidates)):
                break
            block = _likeliest(candidates, value, key if isinstance(key, int) else 0)
            start = block.names[0].start if block.key == _ITEM and block.names else block.start
            written.append(key if isinstance(key, str) else candidates.index(block))
        return Lines(start, (*written, *keys[len(written) :]))


@lru_cache(maxsize=256)
def _documents(template: str) -> list[_Block]:
    text = ACTION.sub(lambda action: re.sub(r"[^\n]", "\0", action[0]), template)
    starts = [0, *(line.start() for line in _SEPARATOR.finditer(text, 1)), len(text)]
    return [_Block(text, "", start, start, end) for start, end in pairwise(starts)]


@lru_cache(maxsize=256)
def _objects_of(template: str, kind: str) -> dict[_Block, int]:
    """Returns the blocks that may be of a kind, each with its document. A helper may print all of an object."""
    objects = {_Block(template, "", 0, 0, 0): 0}
    for number, document in enumerate(_documents(template)):
        items = (item for listed in document.below("items") for item in listed.below(_ITEM))
        objects |= dict.fromkeys((document, *items), number)
    return {own: objects[own] for own in _closest(list(objects), [_fit(own.below("kind"), kind) for own in objects])}


def _may_be_listed(value: Any, items: Sequence[_Block]) -> bool:
    """An action may print further items."""
    return value is not None and max(_fits(value, items)) != _ANOTHER_NAME


def _likeliest(blocks: Sequence[_Block], value: Any, index: int = 0) -> _Block:
    """The name decides, then the words that a block shares with the rendered value, and then the position."""
    named = _closest(blocks, _fits(value, blocks)) if blocks[1:] else blocks
    if not named[1:]:
        return named[0]
    words = set(_WORD.findall(text_of(value)))
    alike = _closest(named, [len(block.words & words) - len(block.words - words) for block in named])
    return min(alike, key=lambda block: abs(blocks.index(block) - index))


def _closest(blocks: Sequence[_Block], scores: Sequence[int]) -> list[_Block]:
    best = max(scores)
    return [block for block, score in zip(blocks, scores, strict=True) if score == best]


def _fit(stated: Sequence[_Block], name: str) -> int:
    """To state the name fits better than to state none, and the better, the more of it is spelled out."""
    fitting = [1 + len(own.as_glob.replace("*", "")) for own in stated if fnmatchcase(name, own.as_glob)]
    return max(fitting) if fitting else _ANOTHER_NAME if stated else 0


def _fits(value: Any, blocks: Sequence[_Block]) -> list[int]:
    """A string is its own name."""
    if isinstance(value, str):
        return [_fit([block], value) for block in blocks]
    name = str(dig(value, "metadata", "name") or dig(value, "name") or "")
    return [_fit(block.names, name) for block in blocks]
