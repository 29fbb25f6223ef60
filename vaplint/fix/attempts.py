"""The edits to try for one gate, best first."""

import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache

from vaplint.fix.as_written import smallest, with_expression
from vaplint.fix.placement import placements
from vaplint.fix.rewriting import rewrite
from vaplint.model.changes import Change, Remedy
from vaplint.model.documents import Place
from vaplint.model.engines import PredictedOrigin
from vaplint.model.gates import Gate, GateName, Webhook
from vaplint.model.records import record
from vaplint.model.text import dotted
from vaplint.parse import FileOrigin, open_source
from vaplint.parse.edits import CannotEdit
from vaplint.sources import dump_info
from vaplint.sources.files import path_of
from vaplint.sources.render.origins import AbsentFileOrigin, HelmOrigin, KustomizeOrigin, PulledOrigin

Target = tuple[str, GateName]  # a cluster and a gate


@record(eq=False)
class Attempt:
    target: Target
    remedy: Remedy
    changes: tuple[Change, ...]  # each in the file that will carry it
    engine: str  # the engine whose installation it changes, which may fix other gates too

    @cached_property
    def unbinding(self) -> tuple[Change, ...]:
        """In the dump that is judged, these stand for the engine's removal of its policies."""
        return tuple(Change(Place(d, ("metadata", "name")), "set", f"replaced-{d.name}") for d in self.remedy.replaces)

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(path_of(change.place.document) for change in self.changes)

    @cached_property
    def claims(self) -> frozenset[Hashable]:
        """Two attempts that share one of these are not made together."""
        fields = (_written_field(change.place) for change in self.changes if change.place.keys[-1] != "patches")
        return frozenset((*fields, *([(self.target[0], self.engine)] if self.engine else ())))


def _written_field(place: Place) -> Hashable:
    """All the list items that a loop of a template puts out are written once."""
    origin = place.document.origin
    keys = origin.written.lines_of(place.keys).keys if isinstance(origin, HelmOrigin) else place.keys
    return place.document.locate(), keys


class Attempts:
    """Goes through one gate's remedies, and through the places where each could be written."""

    def __init__(
        self,
        target: Target,
        gate: Gate,
        remedies: Sequence[Remedy],
        strategy: str | None,
        may_edit: Callable[[str], bool],
        is_inside: Callable[[str], bool],
    ) -> None:
        self._target, self._gate, self._strategy = target, gate, strategy
        self._may_edit, self._is_inside = may_edit, is_inside
        self._obstacle = self._withheld = ""
        self._remaining = (attempt for remedy in remedies for attempt in self._of(remedy))
        self.current = next(self._remaining, None)

    def reject(self, reason: str, *, by_name_only: bool = False) -> None:
        """Gives up the current attempt, and moves on to the next."""
        if self.current and by_name_only:
            self._withhold(self.current.remedy, reason)
        elif self.current:
            self._fail(self.current.remedy, reason)
        self.current = next(self._remaining, None)

    @property
    def reason(self) -> str:
        """Says why no attempt is left. It is empty when the input has no place for any edit."""
        unfit = f"--strategy {self._strategy} does not apply to it" if self._strategy else ""
        return "; ".join(filter(None, (self._obstacle, self._withheld))) or unfit

    def _withhold(self, remedy: Remedy, reason: str) -> None:
        self._withheld = self._withheld or f"--strategy {remedy.strategy} is written only by name, since {reason}"

    def _fail(self, remedy: Remedy, reason: str) -> None:
        self._obstacle = self._obstacle or f"{reason}; by hand, {_by_hand(remedy.changes)}"

    def _of(self, remedy: Remedy) -> Iterator[Attempt]:
        changes = [part for change in remedy.changes for part in smallest(change)]
        if not changes or self._strategy not in (None, remedy.strategy):
            return
        if remedy.by_name_only and self._strategy is None:
            self._withhold(remedy, remedy.by_name_only)
            return
        made = self._gate.generated
        elsewhere = made and any(change.place.document not in (made.source, self._own_document()) for change in changes)
        reason = "its source is not in the input"
        try:
            for placed in placements(changes, self._may_edit):
                attempt = Attempt(self._target, remedy, self._as_written(placed), made.by if made and elsewhere else "")
                if not (reason := self._obstacle_to(attempt)):
                    yield attempt
        except CannotEdit as error:
            reason = str(error)
        if reason:
            self._fail(remedy, reason)

    def _own_document(self) -> object:
        return self._gate.document if isinstance(self._gate, Webhook) else self._gate.policy.document

    def _as_written(self, changes: Sequence[Change]) -> tuple[Change, ...]:
        namespace = self._gate.place.at("clientConfig", "service", "namespace")
        return tuple(with_expression(change, namespace) for change in changes)

    def _obstacle_to(self, attempt: Attempt) -> str:
        try:
            rewrite([*attempt.changes, *attempt.unbinding])
        except CannotEdit as error:
            return str(error)
        if not all(is_dump(change) for change in attempt.unbinding):
            return "the generated policy stands in a file of manifests, from which it must be removed"
        if not all(is_dump(change) or self._is_inside(path_of(change.place.document)) for change in attempt.changes):
            return "the file to change is outside the given paths"
        return ""


def is_dump(change: Change) -> bool:
    """Says whether the change is to a dump, which is never written. A file with any other object is none."""
    document = change.place.document
    if path_of(document).startswith("<"):
        return True
    origin = document.origin
    if not document.live or not isinstance(origin, FileOrigin):
        return document.live
    return _holds_only_live_objects(origin.chunk.source.path, origin.chunk.source.content)


@lru_cache(maxsize=4)
def _holds_only_live_objects(path: str, content: bytes) -> bool:
    return all(document.live or document.kind == dump_info.KIND for document in open_source(path, content).find(None))


def _by_hand(changes: Sequence[Change]) -> str:
    """Returns the changes in words, for a source that cannot be edited."""
    verbs = {"set": "set {key} to {value}", "append": "add {value} to {key}", "remove": "remove {key}"}
    words = (
        verbs[change.action].format(key=dotted(change.place.keys), value=json.dumps(change.value))
        + _where(change.place)
        for change in changes
    )
    return ", and ".join(words)


def _where(place: Place) -> str:
    document, origin = place.document, place.document.origin
    if isinstance(origin, AbsentFileOrigin):
        return f" in a new {origin.path}"
    is_packed = isinstance(origin, KustomizeOrigin) and origin.provenance == "helm"
    if is_packed or isinstance(origin, PredictedOrigin | PulledOrigin):
        return f" of the {document.kind} {document.name}, which the chart at {place.locate()} makes"
    return f" at {place.locate()}"
