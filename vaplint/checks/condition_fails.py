"""A matchCondition is certain to fail on a boot request, and its gate fails closed."""

from collections.abc import Iterator

from vaplint.admission.conditions import failing_condition
from vaplint.checks import common
from vaplint.checks.related import related_to
from vaplint.graph import Analysis
from vaplint.model.findings import Finding
from vaplint.model.gates import Webhook
from vaplint.model.tri import YES

RULE = "condition-fails"


def check(analysis: Analysis) -> Iterator[Finding]:
    for gate in analysis.cluster.gates:
        denials = (d for d in analysis.once_up[gate] if d.verdict.stage == "condition" and d.verdict.denied is YES)
        if not (blocked := common.worth_reporting(denials)):
            continue
        conditions = gate.conditions
        index = failing_condition(conditions, blocked[0].request)
        place = gate.place
        if not gate.generated:
            place = (place if isinstance(gate, Webhook) else place.parent()).at("matchConditions", index, "expression")
        yield Finding(
            rule=RULE,
            severity=common.severity_of(blocked),
            gate=gate.id,
            location=place.locate(),
            message=f"{gate.id} {common.denies(blocked)}: its condition {conditions[index].name} ends in an error",
            cause="a matchCondition ends in an error on boot requests",
            outcome="deadlock",
            when=common.occasions_of(blocked),
            blocked=blocked,
            remedies=("guard fields that can be absent with has(), such as request.namespace and request.subResource",),
            related=related_to(gate),
            documents=common.documents_of(gate),
        )
