"""`# vaplint: ignore RULE REASON` in a comment, or `RULE REASON` in the annotation `vaplint.io/ignore`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from vaplint.model.cluster import Cluster
from vaplint.model.documents import Document, items_at
from vaplint.model.findings import Finding, Suppressed
from vaplint.model.gates import Gate
from vaplint.model.locations import Location, Notice
from vaplint.model.objects import IGNORE_ANNOTATION
from vaplint.model.records import record
from vaplint.model.snapshot import Snapshot
from vaplint.model.text import suggestion
from vaplint.parse import FileOrigin
from vaplint.settings.data import rule_ids

_COMMENT = re.compile(r"vaplint:\s*ignore\b(.*)")
_BODY = re.compile(r"[\s=\[]*([\w-]+(?:\s*,\s*[\w-]+)*)?[\s\]:-]*(.*)")


@record
class Suppression:
    rule: str
    reason: str
    location: Location
    by: Literal["comment", "annotation"]

    @property
    def fault(self) -> str:
        if self.rule not in rule_ids():
            return f"this suppression names no known rule{suggestion(self.rule, rule_ids())}"
        return "" if self.reason else f"this suppression of {self.rule} has no reason, so it is not applied"


class Suppressions:
    """Those of a whole run, since one in a shared base may be used by a single cluster."""

    def __init__(self) -> None:
        self._seen: set[Suppression] = set()
        self._used: set[Suppression] = set()
        self._by_document: dict[Document, list[Suppression]] = {}

    def collect(self, source: Snapshot) -> None:
        for document in source.commented:
            self._seen.update(self._of(document))

    def applying_to(self, cluster: Cluster, finding: Finding) -> Suppressed | None:
        own = (s for document in finding.documents for s in self._of(document))
        fitting = [s for s in own if s.rule == finding.rule and not s.fault]
        if fitting:
            gates = (g for name in (finding.gate, *finding.other_gates) for g in cluster.gates_by_id.get(name, ()))
            foreign = [_comments_on_other_releases(gate) for gate in gates] or [set()]
            fitting = [s for s in fitting if not all(s.location in places for places in foreign)]
        self._used.update(fitting)
        return Suppressed(finding, fitting[0].reason, fitting[0].by) if fitting else None

    def notices(self) -> list[Notice]:
        unused = self._seen - self._used
        return sorted(Notice(s.location, s.fault or f"this suppression of {s.rule} is unused") for s in unused)

    def _of(self, document: Document) -> list[Suppression]:
        if document not in self._by_document:
            self._by_document[document] = list(_read(document))
        return self._by_document[document]


def _comments_on_other_releases(gate: Gate) -> set[Location]:
    """One file may list several releases, as a helmfile does. A comment in or above one of them is that one's."""
    if not (gate.generated and gate.generated.release):
        return set()
    item = gate.generated.release.version_place.parent()
    origin, listing = item.document.origin, item.parent()
    if not isinstance(origin, FileOrigin):
        return set()
    others = (replace(origin, prefix=(*origin.prefix, *own.keys)) for own in items_at(listing) if own != item)
    return {place for other in others for _, place in other.comments() if place.line > listing.locate().line}


def _read(document: Document) -> Iterator[Suppression]:
    for text, location in document.origin.comments():
        if comment := _COMMENT.match(text):
            yield from _parse(comment[1], location, "comment")
    for line in document.annotations.get(IGNORE_ANNOTATION, "").splitlines():
        yield from _parse(line, document.locate("metadata", "annotations", IGNORE_ANNOTATION), "annotation")


def _parse(text: str, location: Location, by: Literal["comment", "annotation"]) -> Iterator[Suppression]:
    if body := _BODY.match(text):
        for rule in (body[1] or "").split(","):
            yield Suppression(rule.strip(), body[2].strip(), location, by)
