"""A change to an object, before it is known which file or patch will carry it."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, Literal

from vaplint.model.documents import Document, Place
from vaplint.model.matching import Writes
from vaplint.model.records import record

Action = Literal["set", "append", "remove"]


@record
class Change:
    place: Place
    action: Action
    value: Any = None


@record
class Remedy:
    """One way to end a finding. A report shows its advice, and `fix` writes its changes."""

    strategy: str
    changes: Sequence[Change]  # empty when the input has no place for them
    advice: str
    cost: str = ""  # what it gives up, other than writes that the gate no longer matches
    by_name_only: str = ""  # why it is written only when --strategy names it
    # Generated policies in a dump that their generator will replace. The check predicts them anew.
    replaces: Sequence[Document] = ()
    # The writes that each added matchCondition skips, by its expression.
    skips: Mapping[str, Writes] = field(default_factory=dict)

    def __str__(self) -> str:
        return "; ".join(filter(None, (self.advice, self.cost)))
