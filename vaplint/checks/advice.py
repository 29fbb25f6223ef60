"""Gives each finding the advice of the remedies that `fix` would write."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vaplint.model.cluster import Cluster
from vaplint.model.findings import Finding
from vaplint.model.gates import GateName, Webhook
from vaplint.remedies import STATE_THE_DISTRIBUTION, gate_of, remedies_for
from vaplint.remedies.webhooks import is_only_slow, timeouts_by_hand


def with_advice(findings: Sequence[Finding], cluster: Cluster) -> Iterator[Finding]:
    """A rule's own advice, which no edit carries out, stays in front."""
    by_gate: dict[GateName, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_gate[finding.gate].append(finding)
    for own in by_gate.values():
        advice = _advice(own, cluster)
        yield from (replace(finding, remedies=tuple(dict.fromkeys((*finding.remedies, *advice)))) for finding in own)


def _advice(findings: Sequence[Finding], cluster: Cluster) -> list[str]:
    gate = gate_of(findings[0], cluster)
    if gate is None:
        return []
    remedies = remedies_for(gate, findings, cluster)
    # Of several ways to leave the same requests out, a reader needs only the best.
    first = {"exclude" if r.strategy in ("selector", "conditions") else r.strategy: r for r in reversed(remedies)}
    advice = [str(remedy) for remedy in remedies if remedy in first.values()]
    if all(entry.request.guessed for finding in findings for entry in finding.blocked):
        return [STATE_THE_DISTRIBUTION, *advice]
    if isinstance(gate, Webhook) and is_only_slow({finding.rule for finding in findings}):
        return advice if "timeout" in first else [*advice, timeouts_by_hand(gate)]
    if gate.generated and set(first) <= {"ignore"}:
        return [*(text for text in gate.generated.remedies if not (advice and "Ignore" in text)), *advice]
    return advice
