"""Takes the gates at fault one at a time, and keeps the first remedy that a new lint run confirms."""

import json
import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from vaplint.admission import reaches
from vaplint.engines import engine_of
from vaplint.fix.changes import json_patch
from vaplint.fix.placement import by_document, path_of, placements
from vaplint.fix.rewriting import rewrite
from vaplint.graph import Analysis
from vaplint.graph.denials import is_unlikely_delay
from vaplint.lint import Run
from vaplint.model.changes import Change, Remedy
from vaplint.model.cluster import Cluster
from vaplint.model.documents import Place
from vaplint.model.findings import Finding, Severity
from vaplint.model.gates import Gate, GateName, Webhook
from vaplint.model.locations import Location
from vaplint.model.text import dotted, printable
from vaplint.model.tri import NO
from vaplint.parse.edits import CannotEdit
from vaplint.remedies import policies, webhooks
from vaplint.sources import Files
from vaplint.sources.files import is_within

Target = tuple[str, GateName]  # a cluster and a gate
_WEIGHT: dict[Severity, int] = {"warning": 1, "error": 2}


@dataclass(frozen=True)
class Fixed:
    findings: tuple[Finding, ...]  # those that it ends
    remedy: Remedy
    commands: tuple[str, ...]  # for objects in a dump


@dataclass(slots=True)
class Plan:
    fixed: list[Fixed] = field(default_factory=list)
    unfixed: list[tuple[Finding, str]] = field(default_factory=list)
    files: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)  # before and after


class Planner:
    def __init__(self, lint: Callable[[Files], Run], roots: Sequence[str], strategy: str | None) -> None:
        self._lint, self._strategy = lint, strategy
        self._roots = [os.path.realpath(root) for root in roots if root != "-"]
        workspace = Files()
        self.run = lint(workspace)
        # What was read is kept, so every run judges the same bytes, and stdin is read once.
        self._original = dict(workspace.contents)
        self._edited: dict[str, bytes] = {}
        self._dumps: set[str] = set()

    def plan(self) -> Plan:
        plan, given_up = Plan(), dict[Target, str]()
        while pending := [(a, f) for a, f in self.run.open_findings if (a.cluster.name, f.gate) not in given_up]:
            analysis, finding = min(pending, key=lambda entry: _urgency(entry[1]))
            outcome = self._fix(analysis, finding)
            if isinstance(outcome, Fixed):
                plan.fixed.append(outcome)
            else:
                given_up[analysis.cluster.name, finding.gate] = outcome
        plan.unfixed = [(f, given_up[next(iter(f.clusters), ""), f.gate]) for f in self.run.report.findings]
        plan.files = {p: (self._original[p], new) for p, new in sorted(self._edited.items()) if p not in self._dumps}
        return plan

    def _fix(self, analysis: Analysis, finding: Finding) -> Fixed | str:
        """Returns the remedy that fixes the finding, or the reason that none does."""
        own = [f for a, f in self.run.open_findings if a is analysis and f.gate == finding.gate]
        gates = [gate for gate in analysis.cluster.gates if gate.id == finding.gate]
        if finding.rule == "backend-missing" and not (gates and self._strategy == "ignore"):
            return f"no edit brings its Service back; {finding.remedies[0]}"
        gate = next((g for g in gates if g.place.document in finding.documents), gates[0])
        obstacle, withheld = "", ""
        for remedy in _remedies(gate, own, analysis.cluster):
            if not remedy.changes or self._strategy not in (None, remedy.strategy):
                continue
            if remedy.by_name_only and self._strategy is None:
                withheld = (
                    withheld or f"--strategy {remedy.strategy} is written only by name, since {remedy.by_name_only}"
                )
                continue
            try:
                return self._try(remedy, (analysis.cluster.name, finding.gate))
            except CannotEdit as error:
                obstacle = obstacle or f"{error}; by hand, {_by_hand(remedy.changes)}"
        none = (
            f"--strategy {self._strategy} does not apply to it" if self._strategy else "its source is not in the input"
        )
        return "; ".join(filter(None, (obstacle, withheld))) or none

    def _try(self, remedy: Remedy, target: Target) -> Fixed:
        obstacle = CannotEdit("its source is not in the input")
        unbound = [Change(Place(d, ("metadata", "name")), "set", f"replaced-{d.name}") for d in remedy.replaces]
        for changes in placements(remedy.changes, self._serves_one_cluster):
            try:
                live = [change for change in changes if _is_in_dump(change)]
                dumps = {path_of(change.place.document) for change in (*live, *unbound)}
                contents = rewrite([*changes, *unbound])
                if not all(path in dumps or self._is_inside(path) for path in contents):
                    raise CannotEdit("the file to change is outside the given paths")
                ended = self._verify(contents, target)
            except CannotEdit as error:
                obstacle = error
                continue
            self._dumps |= dumps
            return Fixed(ended, remedy, tuple(map(_kubectl_patch, by_document(live))))
        raise obstacle

    def _is_inside(self, path: str) -> bool:
        return any(is_within(os.path.realpath(path), root) for root in self._roots)

    def _serves_one_cluster(self, path: str) -> bool:
        return self._is_inside(path) and sum(path in a.cluster.snapshot.paths for a in self.run.analyses) <= 1

    def _verify(self, contents: dict[str, bytes], target: Target) -> tuple[Finding, ...]:
        """Keeps the contents and returns the findings that they end, or raises CannotEdit."""
        workspace = Files(self._original | self._edited | contents)
        run = self._lint(workspace)
        before, after = _keyed(self.run), _keyed(run)
        # A cycle of several gates takes several changes, and is reported at another gate after each.
        in_same_cycle = {(key[0], gate, key[2]) for key, finding in before.items() for gate in finding.other_gates}
        if any(key[:2] == target for key in after):
            raise CannotEdit("no change that was tried ends the finding")
        worse = any(
            _WEIGHT[f.severity] > _WEIGHT[before[k].severity] if k in before else k not in in_same_cycle
            for k, f in after.items()
        )
        if worse or len(run.report.unread) > len(self.run.report.unread):
            raise CannotEdit("the change would bring a new finding, or could not be checked")
        self._edited |= contents
        self.run = run
        return tuple(finding for key, finding in before.items() if key not in after)


def _urgency(finding: Finding) -> tuple[int, Location, GateName]:
    """Sorts errors before warnings."""
    return -_WEIGHT[finding.severity], finding.location, finding.gate


def _keyed(run: Run) -> dict[tuple[str, GateName, str], Finding]:
    return {(analysis.cluster.name, f.gate, f.rule): f for analysis, f in run.open_findings}


def _remedies(gate: Gate, findings: Sequence[Finding], cluster: Cluster) -> Iterator[Remedy]:
    labels = cluster.namespace_labels
    requests = [
        request
        for request in dict.fromkeys(entry.request for finding in findings for entry in finding.blocked)
        if not is_unlikely_delay(request) and reaches(gate, request, labels) is not NO
    ]
    if isinstance(gate, Webhook):
        only_stalls = all(finding.rule == "webhook-stalls-leases" for finding in findings)
        return webhooks.remedies(gate, requests, only_stalls)
    if gate.generated:
        return engine_of(gate.generated).policy_remedies(gate, gate.generated, cluster)
    return policies.remedies(gate, requests, labels)


def _is_in_dump(change: Change) -> bool:
    return change.place.document.live or path_of(change.place.document).startswith("<")


def _kubectl_patch(changes: list[Change]) -> str:
    document = changes[0].place.document
    target = f"{'.'.join(filter(None, (document.kind.lower(), document.group)))}/{document.name}"
    namespace = [f"--namespace={document.namespace}"] if document.namespace else []
    words = ["kubectl", "patch", target, *namespace, "--type=json", "--patch", json.dumps(json_patch(changes))]
    return shlex.join(map(printable, words))


def _by_hand(changes: Sequence[Change]) -> str:
    """Returns the changes in words, for a source that cannot be edited."""
    verbs = {"set": "set {key} to {value}", "append": "add {value} to {key}", "remove": "remove {key}"}
    words = (
        verbs[change.action].format(key=dotted(change.place.keys), value=json.dumps(change.value))
        + f" at {change.place.locate()}"
        for change in changes
    )
    return ", and ".join(words)
