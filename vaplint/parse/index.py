"""Files as an index of objects, each parsed when it is first asked for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.parse.chunks import Chunk, Clues
from vaplint.parse.limits import ParseError
from vaplint.parse.objects import objects_in


class Index:
    """Implements Inventory. `Index.of` joins several, and they share what has been parsed."""

    def __init__(self, chunks: Iterable[Chunk] = (), faults: Iterable[Unread] = ()) -> None:
        self.chunks = list(chunks)
        self._faults = list(faults)
        self._met: dict[Unread, None] = {}
        self._by_kind: dict[str | None, list[Chunk]] = {}
        for chunk in self.chunks:
            self._by_kind.setdefault(chunk.kind, []).append(chunk)

    @staticmethod
    def of(parts: Collection["Index"]) -> "Index":
        chunks = (chunk for part in parts for chunk in part.chunks)
        return Index(chunks, (fault for part in parts for fault in part._faults))

    def find(self, kinds: Collection[str] | None, mentioning: Collection[str] = ()) -> Iterator[Document]:
        if kinds is None:
            return self._read(_mentioning(self.chunks, mentioning), lambda _: True, mentioning)
        return self._read(self.maybe_of(kinds, mentioning), lambda document: document.kind in kinds, kinds, mentioning)

    def in_group(self, group: str) -> Iterator[Document]:
        return self._read(self._maybe_in_group(group), lambda document: document.group == group, [group])

    def may_hold(self, kinds: Collection[str], mentioning: Collection[str] = ()) -> bool:
        """This and the next two answer without parsing."""
        return any(self.maybe_of(kinds, mentioning))

    def maybe_of(self, kinds: Collection[str], mentioning: Collection[str] = ()) -> Iterator[Chunk]:
        declared = [chunk for kind in sorted(set(kinds)) for chunk in self._by_kind.get(kind, ())]
        unknown = _mentioning(self._by_kind.get(None, ()) if kinds else (), kinds)
        return _mentioning((*declared, *unknown), mentioning)

    def may_hold_group(self, group: str) -> bool:
        return any(self._maybe_in_group(group))

    def may_mention(self, strings: Collection[str]) -> bool:
        return any(_mentioning(self.chunks, strings))

    def _maybe_in_group(self, group: str) -> Iterator[Chunk]:
        yield from self._by_group.get(group, ())
        yield from _mentioning(self._by_group.get(None, ()), [group])

    @cached_property
    def _by_group(self) -> dict[str | None, list[Chunk]]:
        groups: dict[str | None, list[Chunk]] = {}
        for chunk in self.chunks:
            declared = chunk.api_version or (chunk.whole and chunk.whole.api_version)
            group = declared.rpartition("/")[0] if chunk.kind is not None and declared else None
            groups.setdefault(group, []).append(chunk)
        return groups

    def has_objects(self) -> bool:
        declared = sorted((chunk for chunk in self.chunks if chunk.kind), key=lambda chunk: chunk.end - chunk.start)
        by_size = chain(declared, _mentioning(self._by_kind.get(None, ()), ["kind"]))
        met = dict(self._met)
        found = any(self._read(by_size, lambda document: bool(document.kind and document.api_version)))
        if found:
            self._met = met
        else:
            list(self._read(self.chunks, lambda _: False))  # one of them may say why
        return found

    def unread(self) -> Sequence[Unread]:
        return [*self._faults, *self._met]

    def _read(
        self, chunks: Iterable[Chunk], wanted: Callable[[Document], bool], *asked: Collection[str]
    ) -> Iterator[Document]:
        seen: set[Document] = set()
        for chunk in chunks:
            parsed = self._parse(chunk)
            if isinstance(parsed, Unread):
                if not asked or _could_answer(chunk, asked):
                    self._met[parsed] = None
                continue
            for document in parsed:
                if document not in seen and wanted(document):
                    seen.add(document)
                    yield document

    def _parse(self, chunk: Chunk) -> list[Document] | Unread:
        if chunk.parsed is None:
            try:
                chunk.parsed = objects_in(chunk)
            except ParseError as error:
                chunk.parsed = self._within_list(chunk, error)
        return chunk.parsed

    def _within_list(self, chunk: Chunk, error: ParseError) -> list[Document] | Unread:
        """An item may use an anchor of another, so only the whole list can show it to be broken."""
        if chunk.whole is None or chunk.is_json or "alias names" not in error.reason:
            return chunk.fault(error)
        whole = self._parse(chunk.whole)
        if isinstance(whole, Unread):
            return whole
        first, last = chunk.source.line_at(chunk.start), chunk.source.line_at(chunk.end - 1)
        return [document for document in whole if first <= document.locate().line <= last]


def _could_answer(chunk: Chunk, asked: Sequence[Collection[str]]) -> bool:
    """Whether a chunk that does not parse looks like an object, and has a word of each part of the question."""
    declared = f"{chunk.kind} {chunk.whole and chunk.whole.api_version}"
    is_object = chunk.kind or chunk.contains(b"kind") or chunk.contains(b"apiVersion")
    return bool(is_object) and all(
        any(word in declared or chunk.contains(word.encode(errors="replace")) for word in words)
        for words in asked
        if words
    )


def _mentioning(chunks: Sequence[Chunk], strings: Collection[str]) -> Iterator[Chunk]:
    if not chunks or not strings:
        return iter(chunks)
    clues = Clues(strings)
    return (chunk for chunk in chunks if chunk.may_mention(clues))
