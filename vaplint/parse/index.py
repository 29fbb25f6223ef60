"""An index of objects, each parsed when it is first asked for."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any, TypeVar

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.parse.chunks import Chunk
from vaplint.parse.clues import clues_of, mentions
from vaplint.parse.objects import documents_of, fault_of, other_mappings_in, values_of

T = TypeVar("T")
Entry = Chunk | Document
# The positions of the entries of each kind or API group. The key None stands for "only parsing can tell".
_Positions = dict[str | None, list[int]]


class Index:
    """Implements Inventory. Results come in input order: parts in order, and then by position."""

    def __init__(
        self, chunks: Iterable[Chunk] = (), faults: Iterable[Unread] = (), documents: Iterable[Document] = ()
    ) -> None:
        self.chunks = list(chunks)
        self._entries: list[Entry] = [*self.chunks, *documents]
        self.file_faults: tuple[Unread, ...] = tuple(faults)
        self._answers: dict[object, tuple[Any, ...]] = {}

    @staticmethod
    def of(parts: Collection["Index"]) -> "Index":
        """Joins several indexes. They share what has been parsed."""
        joined = Index(faults=(fault for part in parts for fault in part.file_faults))
        for part in parts:
            joined.chunks += part.chunks
            joined._entries += part._entries
        return joined

    def find(self, kinds: Collection[str] | None, mentioning: Collection[str] = ()) -> Iterator[Document]:
        """Yields the objects of these kinds that have one of the strings, if any are given, in a key or value.

        With None for `kinds`, it yields at least every object that has one of them in its data or its comments.
        """
        if kinds is None:
            return self.find_among(mentioning, lambda _: True)
        if not self.may_hold(kinds):
            return iter(())

        def wanted(document: Document) -> bool:
            return document.kind in kinds and (not mentioning or mentions(document, mentioning))

        return self._read(self._maybe_of(kinds, mentioning), wanted)

    def find_among(self, mentioning: Collection[str], is_wanted: Callable[[Chunk], bool]) -> Iterator[Document]:
        """Yields at least every object with one of the strings, except for those of the chunks that are not wanted."""
        entries = self._to_parse(self._mentioning(range(len(self._entries)), mentioning))
        return each_once(documents_in(own) for own in entries if not isinstance(own, Chunk) or is_wanted(own))

    def candidates(self, kinds: frozenset[str], mentioning_all: tuple[str, ...] = ()) -> Sequence[Entry]:
        """Returns the entries that may hold an object of these kinds with all the strings. It parses nothing."""

        def entries() -> list[Entry]:
            positions = self._maybe_of(kinds, mentioning_all[:1])
            for string in mentioning_all[1:]:
                positions = self._mentioning(positions, [string])
            return self._to_parse(positions)

        return self._kept(("candidates", kinds, mentioning_all), entries)

    def in_group(self, group: str) -> Iterator[Document]:
        return self._read(self._maybe_in_group(group), lambda document: document.group == group)

    def may_hold(self, kinds: Collection[str]) -> bool:
        """Returns False only if `find` would yield nothing for these kinds. It parses nothing."""
        return None in self._declared or not self._declared.isdisjoint(kinds)

    def may_hold_group(self, group: str) -> bool:
        return None in self._declared or None in self._by_group or group in self._by_group

    def search(self, kinds: frozenset[str], mentioning: frozenset[str]) -> Sequence[Document]:
        """Returns what `find` yields. Like the next two methods, it keeps the answer."""
        return self._kept(("find", kinds, mentioning), lambda: self.find(kinds, mentioning))

    def all_in(self, group: str) -> Sequence[Document]:
        return self._kept(group, lambda: self.in_group(group))

    def faults_in(self, kinds: frozenset[str], mentioning: frozenset[str]) -> Sequence[Unread]:
        return self._kept(("faults", kinds, mentioning), lambda: self.faults(kinds, mentioning))

    def _kept(self, question: object, answer: Callable[[], Iterable[T]]) -> Sequence[T]:
        if question not in self._answers:
            self._answers[question] = tuple(answer())
        return self._answers[question]

    def has_objects(self) -> bool:
        # The first of some kind is small, and it nearly always settles the question.
        by_kind = [own for kind, own in self._by_kind.items() if kind]
        firsts = sorted((own[0] for own in by_kind), key=lambda position: size_of(self._entries[position]))
        declared = chain(firsts, *by_kind)
        for position in chain(declared, self._mentioning(self._by_kind.get(None, ()), ["kind"]), self._exhaustive):
            if any(document.kind and document.api_version for document in documents_in(self._entries[position])):
                return True
        return False

    def other_mappings(self) -> list[Document]:
        """Returns the mappings at the top of each document that are no objects."""
        return [mapping for chunk in self.chunks for mapping in other_mappings_in(chunk)]

    def may_mention(self, strings: Collection[str]) -> bool:
        """Returns False only if no object has one of the strings. It parses nothing."""
        return next(self._mentioning(range(len(self._entries)), strings), None) is not None

    def may_state_api_version(self) -> bool:
        """Returns False only for a file that is no manifest, such as a chart's values. It parses nothing."""
        return bool(self.chunks and self.chunks[0].api_version) or self.may_mention(["apiVersion"])

    def kinds(self) -> frozenset[str]:
        """Returns the kind of every object. A chunk that does not parse gives what its `kind:` lines say."""
        kinds = {kind for kind in self._by_kind if kind}
        for chunk in self._undeclared(self._by_kind):
            kinds.update(values_of(chunk, "kind"))
        return frozenset(kinds - {""})

    def groups(self) -> frozenset[str]:
        """Returns the API group of every object, in the same way. The core group is the empty string.

        A variable that stands for a whole API version is returned as it is.
        """
        groups = {group for group in self._by_group if group is not None}
        for chunk in self._undeclared(self._by_group):
            versions = filter(None, values_of(chunk, "apiVersion"))
            groups.update(own if "$" in own and "/" not in own else own.rpartition("/")[0] for own in versions)
        return frozenset(groups)

    def faults(
        self, kinds: Collection[str], mentioning: Collection[str] = (), groups: Collection[str] = ()
    ) -> list[Unread]:
        """Returns the faults of the chunks that do not parse and look like objects of these kinds or API groups."""
        in_groups = self._mentioning(chain(*map(self._maybe_in_group, groups)), mentioning)
        chunks = self._chunks_at(chain(self._maybe_of(kinds, mentioning), in_groups))
        return _faults(chunk for chunk in chunks if fault_of(chunk) and chunk.resembles([*kinds, *groups], mentioning))

    def all_faults(self) -> list[Unread]:
        """Returns the fault of every chunk that does not parse, whatever it looks like."""
        return _faults(self.chunks)

    @cached_property
    def _declared(self) -> set[str | None]:
        """The kinds that are known without parsing, and None if parsing may show others."""
        return {
            None if isinstance(own, Chunk) and own.source.exhaustive else own.kind
            for own in self._entries
            if own.kind or not isinstance(own, Chunk) or own.source.exhaustive or own.may_hold_object()
        }

    @cached_property
    def _by_kind(self) -> _Positions:
        positions: _Positions = defaultdict(list)
        for position, entry in enumerate(self._entries):
            positions[entry.kind].append(position)
        return positions

    @cached_property
    def _by_group(self) -> _Positions:
        positions: _Positions = defaultdict(list)
        for position, entry in enumerate(self._entries):
            positions[entry.group].append(position)
        return positions

    @cached_property
    def _exhaustive(self) -> list[int]:
        """The positions of the chunks that every query parses."""
        return [n for n, entry in enumerate(self._entries) if isinstance(entry, Chunk) and entry.source.exhaustive]

    def _maybe_of(self, kinds: Collection[str], mentioning: Collection[str]) -> Iterator[int]:
        for kind in self._by_kind.keys() & kinds:
            question = "positions", kind, frozenset(mentioning)
            yield from self._kept(question, partial(self._mentioning, self._by_kind[kind], mentioning))
        yield from self._mentioning(self._mentioning(self._by_kind.get(None, ()) if kinds else (), kinds), mentioning)

    def _maybe_in_group(self, group: str) -> Iterator[int]:
        return chain(self._by_group.get(group, ()), self._mentioning(self._by_group.get(None, ()), [group]))

    def _undeclared(self, positions: _Positions) -> Iterator[Chunk]:
        return filter(Chunk.may_hold_object, self._chunks_at(positions.get(None, ())))

    def _mentioning(self, positions: Iterable[int], strings: Collection[str]) -> Iterator[int]:
        if not strings:
            yield from positions
            return
        clues = None
        for position in positions:
            entry, clues = self._entries[position], clues or clues_of(frozenset(strings))
            if isinstance(entry, Chunk):
                if (entry.kind or entry.may_hold_object()) and entry.may_mention(clues):
                    yield position
            elif mentions(entry, strings):
                yield position

    def _chunks_at(self, positions: Iterable[int]) -> Iterator[Chunk]:
        entries = (self._entries[position] for position in sorted(set(positions)))
        return (entry for entry in entries if isinstance(entry, Chunk))

    def _read(self, candidates: Iterable[int], wanted: Callable[[Document], bool]) -> Iterator[Document]:
        yield from filter(wanted, each_once(map(documents_in, self._to_parse(candidates))))

    def _to_parse(self, candidates: Iterable[int]) -> list[Entry]:
        """Returns these entries and those that every query parses, in input order."""
        return [self._entries[position] for position in sorted({*candidates, *self._exhaustive})]


def each_once(results: Iterable[Iterable[Document]]) -> Iterator[Document]:
    """Two deployers may apply the same file."""
    seen: set[Document] = set()
    for document in chain.from_iterable(results):
        if document not in seen:
            seen.add(document)
            yield document


def size_of(entry: Entry) -> int:
    """Returns how many bytes must be parsed for it."""
    return entry.end - entry.start if isinstance(entry, Chunk) else 0


def documents_in(entry: Entry) -> Sequence[Document]:
    return documents_of(entry) if isinstance(entry, Chunk) else [entry]


def _faults(chunks: Iterable[Chunk]) -> list[Unread]:
    return list(dict.fromkeys(filter(None, map(fault_of, chunks))))
