"""The changes that end a gate's findings. A report gives them as advice, and `fix` writes them."""

from collections.abc import Sequence
from dataclasses import replace

from vaplint.admission import reaches
from vaplint.engines import engine_of
from vaplint.model.changes import Remedy
from vaplint.model.cluster import Cluster
from vaplint.model.documents import Place
from vaplint.model.findings import Finding
from vaplint.model.gates import BoundPolicy, Gate, Webhook
from vaplint.model.matching import Match
from vaplint.model.requests import BootRequest
from vaplint.model.tri import NO
from vaplint.remedies import policies, webhooks

STATE_THE_DISTRIBUTION = (
    "state the cluster's distribution with --distribution, or as `distributions` in .vaplint.yaml; "
    "only distributions that were guessed send these requests"
)


def gate_of(finding: Finding, cluster: Cluster) -> Gate | None:
    """Returns None for a conversion webhook, which is no admission gate."""
    gates = cluster.gates_by_id.get(finding.gate, ())
    return next((gate for gate in gates if gate.place.document in finding.documents), next(iter(gates), None))


def to_spare(gate: Gate, findings: Sequence[Finding], cluster: Cluster) -> list[BootRequest]:
    """Returns the requests that a remedy must let through. A guess is no reason for an exemption."""
    requests = dict.fromkeys(entry.request for finding in findings for entry in finding.blocked)
    return [r for r in requests if not r.guessed and reaches(gate, r, cluster.namespace_labels) is not NO]


def remedies_for(
    gate: Gate, findings: Sequence[Finding], cluster: Cluster, selected: Sequence[Match] = ()
) -> list[Remedy]:
    """Returns the remedies, best first. `selected` replaces what the policy's bindings select in this cluster."""
    requests = to_spare(gate, findings, cluster)
    if isinstance(gate, Webhook):
        rules = {finding.rule for finding in findings}
        found = webhooks.remedies(
            gate, [] if "backend-missing" in rules else requests, rules, cluster.kubernetes_version
        )
        return list(found)
    if gate.generated and not gate.generated.abandoned:
        return list(engine_of(gate.generated).policy_remedies(gate, gate.generated, cluster))
    if gate.generated and not gate.policy.document:
        return []
    own = replace(gate, policy=replace(gate.policy, place=_own_place(gate)))
    selected = selected or [binding.match for binding in gate.bindings]
    return list(policies.remedies(own, requests, cluster.namespace_labels, selected))


def _own_place(gate: BoundPolicy) -> Place:
    """A policy that its engine has abandoned is changed like any other."""
    document = gate.policy.document
    return Place(document, ("spec", "matchConstraints")) if document and gate.generated else gate.place
