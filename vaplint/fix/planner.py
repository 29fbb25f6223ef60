"""Tries an edit for every gate at fault at once, and keeps the edits that a new lint run confirms."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from vaplint.fix.as_written import literal_match
from vaplint.fix.attempts import Attempt, Attempts, Target, is_dump
from vaplint.fix.changes import kubectl_patch
from vaplint.fix.losses import Loss
from vaplint.fix.placement import by_document
from vaplint.fix.rewriting import rewrite
from vaplint.fix.verification import Comparison, findings_by_target
from vaplint.lint import Run
from vaplint.model.changes import Remedy
from vaplint.model.cluster import Cluster
from vaplint.model.findings import Finding
from vaplint.model.gates import BoundPolicy, Gate
from vaplint.model.matching import Match
from vaplint.model.records import record
from vaplint.parse.edits import CannotEdit
from vaplint.remedies import STATE_THE_DISTRIBUTION, gate_of, remedies_for, to_spare
from vaplint.sources import Files
from vaplint.sources.files import is_within, path_of

_NO_PLACE = "the input has no place for an edit"


@record
class Fixed:
    findings: tuple[Finding, ...]  # those that it ends
    remedy: Remedy
    losses: tuple[Loss, ...]  # in every cluster
    commands: tuple[str, ...]  # for objects that were read from a cluster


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
        self._given_up: dict[Target, str] = {}
        self._tried_for: dict[Target, set[str]] = {}  # the requests that a gate denied when it was last tried

    def plan(self) -> Plan:
        plan = Plan()
        while pending := list(self._pending()):
            plan.fixed += self._fix_some(pending)
        for finding in self.run.report.findings:
            reason = self._given_up[next(iter(finding.clusters), ""), finding.gate]
            plan.unfixed.append((finding, reason or "; by hand, ".join((_NO_PLACE, *finding.remedies[:1]))))
        plan.files = {p: (self._original[p], new) for p, new in sorted(self._edited.items()) if p not in self._dumps}
        return plan

    def _pending(self) -> Iterator[Attempts]:
        """Yields the attempts for each gate at fault, errors first."""
        at_fault = findings_by_target(self.run)
        clusters = {analysis.cluster.name: analysis.cluster for analysis in self.run.analyses}
        selected = _selected_everywhere(list(clusters.values()))
        for target, findings in sorted(
            at_fault.items(), key=lambda item: min((f.severity, f.location) for f in item[1])
        ):
            # A cycle is reported at one gate. Once that is changed, a gate that was given up may show what it lacked.
            denied = {str(entry.request) for finding in findings for entry in finding.blocked}
            if target in self._given_up and denied <= self._tried_for[target]:
                continue
            self._given_up.pop(target, None)
            self._tried_for[target] = denied
            cluster = clusters[target[0]]
            gate = gate_of(findings[0], cluster)
            if gate is None or (self._strategy is None and any(f.rule == "backend-missing" for f in findings)):
                advice = next(f.remedies[0] for f in findings if f.rule == "backend-missing")
                self._given_up[target] = f"no edit brings its Service back; {advice}"
                continue

            def may_edit(path: str, name: Hashable = gate.id) -> bool:
                """A shared file is edited only when the gate is at fault in every cluster that receives it."""
                receivers = (own.name for own in clusters.values() if path in own.snapshot.paths)
                return self._is_inside(path) and all((own, name) in at_fault for own in receivers)

            remedies = remedies_for(gate, findings, cluster, selected.get(_source_of(gate), ()))
            attempts = Attempts(target, gate, remedies, self._strategy, may_edit, self._is_inside)
            if attempts.current:
                yield attempts
            else:
                is_guess = self._strategy is None and not to_spare(gate, findings, cluster)
                self._given_up[target] = STATE_THE_DISTRIBUTION if is_guess else attempts.reason

    def _fix_some(self, pending: list[Attempts]) -> list[Fixed]:
        """Keeps the first set of edits that holds as a whole. Each gate whose edit fails moves on to its next."""
        limit = len(pending)
        while batch := _compatible(pending, limit):
            attempts = list(batch)
            try:
                contents = rewrite([change for own in attempts for change in (*own.changes, *own.unbinding)])
            except CannotEdit as error:
                comparison, unexplained = None, str(error)
            else:
                run = self._lint(Files(self._original | self._edited | contents))
                comparison = Comparison(self.run, run, attempts, is_named=self._strategy is not None)
                unexplained = comparison.unexplained
                if not comparison.rejected and not unexplained:
                    self._edited |= contents
                    self.run = run
                    return [self._kept(attempt, comparison) for attempt in attempts]
            if comparison and comparison.rejected:
                for attempt, (reason, by_name_only) in comparison.rejected.items():
                    batch[attempt].reject(reason, by_name_only=by_name_only)
            elif len(attempts) > 1:
                limit = len(attempts) // 2
            else:
                batch[attempts[0]].reject(unexplained)
            self._given_up |= {attempt.target: own.reason for attempt, own in batch.items() if not own.current}
        return []

    def _kept(self, attempt: Attempt, comparison: Comparison) -> Fixed:
        changes = (*attempt.changes, *attempt.unbinding)
        self._dumps.update(path_of(change.place.document) for change in changes if is_dump(change))
        live = [change for change in attempt.changes if change.place.document.live or is_dump(change)]
        commands = tuple(map(kubectl_patch, by_document(live)))
        return Fixed(tuple(comparison.repaired[attempt]), attempt.remedy, tuple(comparison.losses[attempt]), commands)

    def _is_inside(self, path: str) -> bool:
        return any(is_within(os.path.realpath(path), root) for root in self._roots)


def _compatible(pending: Sequence[Attempts], limit: int) -> dict[Attempt, Attempts]:
    """Returns up to `limit` attempts of which no two change the same field."""
    batch: dict[Attempt, Attempts] = {}
    claimed: set[Hashable] = set()
    for own in pending:
        if own.current and len(batch) < limit and claimed.isdisjoint(own.current.claims):
            batch[own.current] = own
            claimed |= own.current.claims
    return batch


def _source_of(gate: Gate) -> Hashable:
    return gate.place.locate()


def _selected_everywhere(clusters: Sequence[Cluster]) -> dict[Hashable, list[Match]]:
    """Returns, for each written policy, what its bindings select in all the clusters that receive it."""
    selected: dict[Hashable, dict[Match, None]] = defaultdict(dict)
    policies: Iterator[BoundPolicy] = (gate for cluster in clusters for gate in cluster.policies if not gate.generated)
    for gate in policies:
        selected[_source_of(gate)] |= dict.fromkeys(map(literal_match, gate.bindings))
    return {source: list(matches) for source, matches in selected.items()}
