"""A change to an object, before it is known which file or patch will carry it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from vaplint.model.documents import Document, Place

Action = Literal["set", "append", "remove"]


@dataclass(frozen=True)
class Change:
    place: Place
    action: Action
    value: Any = None


@dataclass(frozen=True)
class Remedy:
    strategy: str
    changes: Sequence[Change]
    does: str
    gives_up: str
    by_name_only: str = ""  # why it is written only when --strategy names it
    # Generated policies in a dump that their generator will replace. The check predicts them anew.
    replaces: Sequence[Document] = ()
