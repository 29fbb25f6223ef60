"""Several indexes read as one."""

from collections.abc import Collection, Iterable, Iterator

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.parse.index import Index, each_once


class Joined:
    """Implements Inventory. Unlike `Index.of` it asks each part, so clusters that share a part share its answers."""

    def __init__(self, parts: Iterable[Index]) -> None:
        self._parts = tuple(dict.fromkeys(parts))

    def find(self, kinds: Collection[str] | None, mentioning: Collection[str] = ()) -> Iterator[Document]:
        if kinds is None or not mentioning:
            return each_once(
                part.find(kinds, mentioning) for part in self._parts if kinds is None or part.may_hold(kinds)
            )
        question = frozenset(kinds), frozenset(mentioning)
        return each_once(part.search(*question) for part in self._parts if part.may_hold(kinds))

    def in_group(self, group: str) -> Iterator[Document]:
        return each_once(part.all_in(group) for part in self._parts)

    def faults(self, kinds: Collection[str], mentioning: Collection[str]) -> Iterator[Unread]:
        question = frozenset(kinds), frozenset(mentioning)
        return (fault for part in self._parts if part.may_hold(kinds) for fault in part.faults_in(*question))
