"""Holds the lint run after a set of edits against the one before, and says what each edit did."""

from collections import defaultdict
from collections.abc import Sequence

from vaplint.fix.attempts import Attempt, Target
from vaplint.fix.losses import Loss, losses
from vaplint.lint import Run
from vaplint.model.findings import Finding
from vaplint.remedies import gate_of, to_spare
from vaplint.sources.render.origins import HelmOrigin

_WORSE = "the change would bring a new finding, or could not be checked"


def findings_by_target(run: Run) -> dict[Target, list[Finding]]:
    found: dict[Target, list[Finding]] = defaultdict(list)
    for analysis, finding in run.open_findings:
        found[analysis.cluster.name, finding.gate].append(finding)
    return dict(found)


class Comparison:
    def __init__(self, before: Run, after: Run, attempts: Sequence[Attempt], *, is_named: bool) -> None:
        """`is_named` says that the user named the strategy."""
        self._old, self._new = ({a.cluster.name: a.cluster for a in run.analyses} for run in (before, after))
        self._before, self._after = findings_by_target(before), findings_by_target(after)
        self._attempts = attempts
        self._by_target = {attempt.target: attempt for attempt in attempts}
        # Each failed attempt has its reason, and whether naming its strategy would let it pass.
        self.rejected: dict[Attempt, tuple[str, bool]] = {}
        self.repaired: dict[Attempt, list[Finding]] = defaultdict(list)
        self.losses: dict[Attempt, list[Loss]] = defaultdict(list)
        self.unexplained = _WORSE if len(after.report.unread) > len(before.report.unread) else ""
        self._compare_findings()
        self._compare_gates(is_named)
        self.rejected |= {attempt: (_WORSE, False) for attempt in attempts if self._breaks_a_template(attempt)}

    def _breaks_a_template(self, attempt: Attempt) -> bool:
        """A chart in which another template fails is listed as not read already, so only the lost object shows it."""
        cluster = self._new.get(attempt.target[0])
        edited = (change.place.document for change in attempt.changes)
        made = (document for document in edited if isinstance(document.origin, HelmOrigin))
        # A kustomization may add a prefix to the name.
        return cluster is not None and not all(any(cluster.snapshot.objects.find([d.kind], [d.name])) for d in made)

    def _causes(self, target: Target) -> list[Attempt]:
        """Returns the attempts that may have changed a gate, as few as can be told apart."""
        if target in self._by_target:
            return [self._by_target[target]]
        paths = self._old[target[0]].snapshot.paths if target[0] in self._old else frozenset()
        near = [own for own in self._attempts if own.target[0] == target[0] or not own.paths.isdisjoint(paths)]
        same_gate = [own for own in near if own.target[1] == target[1]]
        return same_gate or [own for own in near if own.engine] or near or list(self._attempts)

    def _compare_findings(self) -> None:
        for target, findings in self._before.items():
            if self._is_repaired(target):
                self.repaired[self._causes(target)[0]] += findings
            elif target in self._by_target:
                self.rejected[self._by_target[target]] = "no change that was tried ends the finding", False
        # A cycle of several gates takes several changes, and is reported at another gate after each.
        in_cycles = {
            ((name, gate), f.rule) for (name, _), own in self._before.items() for f in own for gate in f.other_gates
        }
        for target, findings in self._after.items():
            was = {finding.rule: finding.severity for finding in self._before.get(target, ())}
            new = [
                f
                for f in findings
                if was.get(f.rule) not in (f.severity, "error") and (target, f.rule) not in in_cycles
            ]
            if new and not (target in self._before and self._is_repaired(target)):
                causes = self._causes(target)
                if len(causes) == 1:
                    self.rejected.setdefault(causes[0], (_WORSE, False))
                else:
                    self.unexplained = _WORSE

    def _is_repaired(self, target: Target) -> bool:
        """A gate is also repaired when it went from denying real requests to denying only guessed ones."""
        if target not in self._after or self._is_left_to_another_copy(target):
            return True
        had, has = (
            bool((gate := gate_of(findings[0], cluster)) is None or to_spare(gate, findings, cluster))
            for findings, cluster in (
                (self._before[target], self._old[target[0]]),
                (self._after[target], self._new[target[0]]),
            )
        )
        return had and not has

    def _is_left_to_another_copy(self, target: Target) -> bool:
        """Of a gate that stands in several files, one copy is reported. The others are changed after it."""
        before, after = ({finding.location.path for finding in own[target]} for own in (self._before, self._after))
        return len(self._old[target[0]].gates_by_id.get(target[1], ())) > 1 and before.isdisjoint(after)

    def _compare_gates(self, is_named: bool) -> None:
        skips = {expression: writes for own in self._attempts for expression, writes in own.remedy.skips.items()}
        for name, cluster in self._old.items():
            for loss in losses(cluster, self._new.get(name), skips):
                for attempt in self._causes((name, loss.gate)):
                    self.losses[attempt].append(loss)
                    if loss.is_total and not is_named:
                        self.rejected.setdefault(attempt, (f"it leaves {loss.gate} checking nothing", True))
