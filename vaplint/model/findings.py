"""The result of a run."""

from dataclasses import dataclass, field, fields
from typing import Literal

from vaplint.model.documents import Document
from vaplint.model.gates import GateName
from vaplint.model.locations import Location, NotApplied, Notice, Unread
from vaplint.model.requests import IMPACTS, OCCASIONS, BootRequest, Occasion

Severity = Literal["error", "warning"]
Outcome = Literal["deadlock", "crash-loop", "window"]
Certainty = Literal["certain", "possible"]
_REQUEST_FIELDS = tuple(own.name for own in fields(BootRequest))


@dataclass(frozen=True)
class Blocked:
    """A boot request that a gate denies, or may deny."""

    request: BootRequest
    certainty: Certainty

    def __eq__(self, other: object) -> bool:
        # A request compares by identity, which is quick. The reports of two runs must compare by content.
        if not isinstance(other, Blocked) or self.certainty != other.certainty:
            return False
        return self.request is other.request or all(
            getattr(self.request, name) == getattr(other.request, name) for name in _REQUEST_FIELDS
        )

    def __hash__(self) -> int:
        return hash((self.request.id, self.request.namespace, self.certainty))

    @property
    def certain(self) -> bool:
        return self.certainty == "certain"

    @property
    def rank(self) -> tuple[bool, int, int, int]:
        """Sorts the worst first."""
        request = self.request
        return (not self.certain, IMPACTS.index(request.impact), OCCASIONS.index(request.when), request.patience)


@dataclass(frozen=True)
class Link:
    """One deployer on a gate's way to a cluster."""

    deployer: str
    location: Location | None = None


@dataclass(frozen=True)
class Related:
    """A further place that takes part in a finding."""

    label: str
    location: Location


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One rule that one gate breaks."""

    rule: str
    severity: Severity
    gate: GateName
    location: Location  # what the user must edit
    message: str
    outcome: Outcome
    when: tuple[Occasion, ...]
    blocked: tuple[Blocked, ...]  # worst first
    cycle: tuple[str, ...] = ()  # each step needs the next; the last repeats the first
    remedies: tuple[str, ...] = ()  # best first
    notes: tuple[str, ...] = ()  # doubts, and what the user tried that does not help
    other_gates: tuple[GateName, ...] = ()  # the rest of a cycle
    clusters: tuple[str, ...] = ()  # the named ones; a note says when the unnamed cluster is affected too
    generated_by: str = ""  # Gatekeeper or Kyverno, for a policy that is made at run time
    cause: str = ""  # a headline; findings that share it are one problem
    chain: tuple[Link, ...] = ()  # how the gate gets to the first of `clusters`, outermost first
    switched_on_by: tuple[Location, ...] = ()  # the user's chart values that its template's conditions read
    related: tuple[Related, ...] = ()  # its bindings, what switched it on, and each link of its cycle
    # The objects behind it, any of which may carry a suppression.
    documents: tuple[Document, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Suppressed:
    """A finding that the user has accepted."""

    finding: Finding
    reason: str
    by: Literal["comment", "annotation", "baseline"]


@dataclass(frozen=True)
class ClusterSummary:
    """What a cluster was judged as."""

    name: str
    distributions: tuple[str, ...]
    kubernetes_version: str


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a run found, what it assumed, and what it could not read."""

    findings: tuple[Finding, ...] = ()
    assumptions: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()
    suppressed: tuple[Suppressed, ...] = ()
    notices: tuple[Notice, ...] = ()
    clusters: tuple[ClusterSummary, ...] = ()  # the named clusters that have gates
    gates: int = 0  # how many were judged
    not_applied: tuple[NotApplied, ...] = ()  # files with a gate or a deployer that no cluster receives
    strict: bool = False  # as the config says
    has_unnamed_cluster: bool = False  # a cluster without a name has gates

    def exit_code(self, fail_on: str = "error", strict: bool | None = None) -> int:
        """`strict` wins over the config."""
        if any(entry.fails(self.strict if strict is None else strict) for entry in self.unread):
            return 2
        failing = {"error": ("error",), "warning": ("error", "warning"), "never": ()}[fail_on]
        return int(any(finding.severity in failing for finding in self.findings))
