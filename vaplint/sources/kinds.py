"""Sets of kinds, by which loading decides what must be rendered."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from vaplint.model.documents import Document
from vaplint.model.engines import EngineInputs
from vaplint.parse import Index
from vaplint.settings.builtin_kinds import built_in_kinds

ANY = "*"
_ADMISSION = "admissionregistration.k8s.io"


@dataclass(frozen=True)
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

    def find(self, index: Index) -> Iterator[Document]:
        yield from (document for document in index.find(self.names) if (document.group, document.kind) in self.pairs)
        for group in self.whole_groups:
            yield from index.in_group(group)

    def shown_in(self, text: bytes) -> bool:
        """Says whether a text has the API version of one of these, and its kind as the value of a key `kind`."""
        groups = [group for group in self.groups if group.encode() + b"/v" in text]
        if not groups or b"kind" not in text:
            return False
        kinds = {kind.decode() for kind in re.findall(rb"""kind\\?["']?\s*[:=]\s*\\?["']?(\w*)""", text)}
        # An empty kind is one that a template fills in.
        return any(not kind or self.has(group, kind) for group in groups for kind in kinds)


@dataclass(frozen=True)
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
        return any(
            (self.groups is None or group == ANY or group in self.groups)
            and (self.kinds is None or kind == ANY or kind in self.kinds)
            for group, kind in wanted.pairs
        )


NOTHING = Emits(frozenset(), frozenset())


def gate_kinds(engines: Sequence[EngineInputs]) -> Kinds:
    """Returns the kinds that are gates, or from which an engine makes gates."""
    kinds = Kinds(frozenset(pair for pair in built_in_kinds() if pair[0] == _ADMISSION))
    for engine in engines:
        kinds |= Kinds.of(engine.gate_kinds)
    return kinds
