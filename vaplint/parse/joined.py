"""Several indexes read as one."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.parse.index import Entry, Index, each_once, size_of
from vaplint.parse.part_texts import PartTexts

MANY_PARTS = 32  # Fewer are asked more quickly than their texts are joined.


class Joined:
    """Implements Inventory. Unlike `Index.of` it asks each part, so clusters that share a part share its answers."""

    def __init__(self, parts: Iterable[Index]) -> None:
        self._parts = tuple(dict.fromkeys(parts))
        self._holders: dict[frozenset[str], list[Index]] = {}
        self._texts: dict[frozenset[str], PartTexts] = {}

    def find(self, kinds: Collection[str] | None, mentioning: Collection[str] = ()) -> Iterator[Document]:
        if kinds is None:
            return each_once(part.find(None, mentioning) for part in self._parts)
        if not mentioning:
            # A kept answer is a whole one, and the caller may need only the first of thousands.
            return each_once(part.find(kinds) for part in self._holding(frozenset(kinds)))
        question = frozenset(kinds), frozenset(mentioning)
        return each_once(part.search(*question) for part in self._mentioning(*question))

    def smallest_first(self, kind: str, mentioning_all: tuple[str, ...]) -> Sequence[Entry]:
        """Returns the entries that may hold an object of a kind with all the strings, for a caller that needs one."""
        kinds = frozenset([kind])
        entries = (entry for part in self._holding(kinds) for entry in part.candidates(kinds, mentioning_all))
        return sorted(entries, key=size_of)

    def in_group(self, group: str) -> Iterator[Document]:
        return each_once(part.all_in(group) for part in self._parts if part.may_hold_group(group))

    def faults(self, kinds: Collection[str], mentioning: Collection[str]) -> Iterator[Unread]:
        question = frozenset(kinds), frozenset(mentioning)
        return (fault for part in self._holding(question[0]) for fault in part.faults_in(*question))

    def _mentioning(self, kinds: frozenset[str], strings: frozenset[str]) -> Sequence[Index]:
        parts = self._holding(kinds)
        if len(parts) < MANY_PARTS:
            return parts
        if kinds not in self._texts:
            self._texts[kinds] = PartTexts(parts, kinds)
        return self._texts[kinds].mentioning(strings)

    def _holding(self, kinds: frozenset[str]) -> list[Index]:
        if kinds not in self._holders:
            self._holders[kinds] = [part for part in self._parts if part.may_hold(kinds)]
        return self._holders[kinds]
