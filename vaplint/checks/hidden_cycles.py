"""Gates that wait for each other make one finding. A suppression on one of them must not hide the others' cycles."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from vaplint.checks import admission_cycle, findings_for
from vaplint.checks.common import documents_of
from vaplint.graph import Analysis
from vaplint.model.findings import Finding
from vaplint.model.gates import Gate


def hidden_cycles(
    analysis: Analysis, findings: Sequence[Finding], is_suppressed: Callable[[Finding], object]
) -> list[Finding]:
    """Returns the cycles that hold without the gates whose own are suppressed."""
    cycles = (finding for finding in findings if finding.rule == admission_cycle.RULE)
    excused = list(filter(is_suppressed, cycles))
    if not excused:
        return []
    members = {gate for finding in excused for gate in (finding.gate, *finding.other_gates)}

    def counts(gate: Gate) -> bool:
        alone = replace(excused[0], gate=gate.id, other_gates=(), documents=documents_of(gate))
        return not (gate.id in members and is_suppressed(alone))

    cluster = analysis.cluster
    rest = replace(
        cluster, policies=tuple(filter(counts, cluster.policies)), webhooks=tuple(filter(counts, cluster.webhooks))
    )
    return [finding for finding in findings_for(Analysis(rest)) if finding.rule == admission_cycle.RULE]
