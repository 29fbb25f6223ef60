"""Sets of kinds, by which loading decides what must be rendered."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from vaplint.model.documents import Document, Inventory
from vaplint.model.engines import EngineInputs
from vaplint.model.records import record
from vaplint.parse.clues import contains
from vaplint.settings.builtin_kinds import built_in_kinds

ANY = "*"
CRD = "CustomResourceDefinition"
_ADMISSION = "admissionregistration.k8s.io"


@record
class Kinds:
    """Pairs of an API group and a kind. Either may be ANY."""

    pairs: frozenset[tuple[str, str]] = frozenset()

    @staticmethod
    def of(by_group: Mapping[str, Sequence[str]]) -> "Kinds":
        return Kinds(frozenset((group, kind) for group, kinds in by_group.items() for kind in kinds or (ANY,)))

    @staticmethod
    def named(kinds: Iterable[str]) -> "Kinds":
        return Kinds(frozenset((ANY, kind) for kind in kinds))

    def __or__(self, other: "Kinds") -> "Kinds":
        return Kinds(self.pairs | other.pairs)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(kind for _, kind in self.pairs) - {ANY}

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset(group for group, _ in self.pairs) - {ANY}

    @cached_property
    def whole_groups(self) -> tuple[str, ...]:
        return tuple(sorted(group for group, kind in self.pairs if kind == ANY))

    def has(self, group: str, kind: str) -> bool:
        return not self.pairs.isdisjoint(((group, kind), (group, ANY), (ANY, kind)))

    def has_object(self, data: Mapping[str, Any]) -> bool:
        return self.has(str(data.get("apiVersion")).rpartition("/")[0], str(data.get("kind")))

    def find(self, index: Inventory) -> Iterator[Document]:
        yield from (document for document in index.find(self.names) if (document.group, document.kind) in self.pairs)
        for group in self.whole_groups:
            yield from index.in_group(group)

    @cached_property
    def _signs(self) -> Mapping[bytes, Sequence[tuple[bytes, bytes]]]:
        """Each group with the pattern of its kinds, below an ending that several share and that is searched first.

        The patterns are not compiled here, since a repository names few of the groups.
        """
        signs: dict[bytes, list[tuple[bytes, bytes]]] = {}
        for group in sorted(self.groups):
            # The items of a typed list need not state their kind.
            kinds = "|".join(
                sorted(r"\w*" if kind == ANY else rf"{kind}(?:List)?\b" for own, kind in self.pairs if own == group)
            )
            # A template may fill the kind in.
            pattern = rf"""kind\\?["']?\s*[:=]\s*\\?["']?(?:{kinds}|[{{$<%])""".encode()
            ending = group if group.endswith(".k8s.io") else ".".join(group.split(".")[-2:])
            signs.setdefault(f"{ending}/v".encode(), []).append((f"{group}/v".encode(), pattern))
        return signs

    def shown_in(self, text: bytes) -> bool:
        """Says whether a text has the API version of one of these, and its kind as the value of a key `kind`."""
        candidates = (sign for ending, signs in self._signs.items() if contains(text, ending) for sign in signs)
        return any(contains(text, group) and re.search(pattern, text) for group, pattern in candidates)


@record
class Emits:
    """All the kinds and API groups that a source could put out. None means that it could be any."""

    kinds: frozenset[str] | None = None
    groups: frozenset[str] | None = None

    def __or__(self, other: "Emits") -> "Emits":
        return Emits(
            None if self.kinds is None or other.kinds is None else self.kinds | other.kinds,
            None if self.groups is None or other.groups is None else self.groups | other.groups,
        )

    def any_of(self, wanted: Kinds) -> bool:
        return _overlap(self.kinds, self.groups, wanted.pairs)


@lru_cache(maxsize=4096)
def _overlap(kinds: frozenset[str] | None, groups: frozenset[str] | None, wanted: frozenset[tuple[str, str]]) -> bool:
    return any(
        (groups is None or group == ANY or group in groups) and (kinds is None or kind == ANY or kind in kinds)
        for group, kind in wanted
    )


NOTHING = Emits(frozenset(), frozenset())


def gate_kinds(engines: Sequence[EngineInputs]) -> Kinds:
    """Returns the kinds that are gates, or from which an engine makes gates."""
    kinds = Kinds(frozenset(pair for pair in built_in_kinds() if pair[0] == _ADMISSION))
    for engine in engines:
        kinds |= Kinds.of(engine.gate_kinds)
    return kinds
