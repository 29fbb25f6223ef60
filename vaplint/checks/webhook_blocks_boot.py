"""A fail-closed webhook served from inside the cluster matches boot requests."""

from collections.abc import Iterator, Sequence

from vaplint.checks import common
from vaplint.checks.related import related_to
from vaplint.graph import Analysis, Denial
from vaplint.model.findings import Finding, Outcome
from vaplint.model.gates import Webhook
from vaplint.model.tri import MAYBE

RULE = "webhook-blocks-boot"


def check(analysis: Analysis) -> Iterator[Finding]:
    for webhook in analysis.cluster.webhooks:
        denials = analysis.at_boot[webhook]
        if webhook.service is None or not (blocked := common.worth_reporting(denials)):
            continue
        if analysis.cluster.missing.doubts.get(webhook.service) == "":
            continue  # backend-missing reports it
        held = analysis.boot_cycle(webhook, through_api_server=False)
        killed = analysis.boot_cycle(webhook, through_api_server=True)
        cycle = common.worth_showing((held, killed), blocked)
        outcome: Outcome = "window" if cycle is None else "deadlock" if cycle is held else "crash-loop"
        if any(denial.certain and denial.verdict.stage == "condition" for denial in denials):
            outcome = "deadlock"
        yield Finding(
            rule=RULE,
            severity="error" if cycle and cycle.certain else common.severity_of(blocked),
            gate=webhook.id,
            location=webhook.place.locate(),
            message=f"{webhook.id} fails closed, and {common.denies(blocked)} while Service {webhook.service} is down",
            cause=f"webhooks fail closed, and deny boot requests while Service {webhook.service} is down",
            outcome=outcome,
            when=common.occasions_of(blocked, cycle),
            blocked=blocked,
            cycle=cycle.steps if cycle else (),
            notes=(
                *common.doubts_of(webhook),
                *_conditions(webhook, denials),
                *common.selector_notes(webhook, blocked),
            ),
            related=related_to(webhook, cycle),
            documents=common.documents_of(webhook),
        )


def _conditions(webhook: Webhook, denials: Sequence[Denial]) -> Iterator[str]:
    if any(denial.verdict.stage == "condition" for denial in denials):
        yield "a matchCondition ends in an error on some of these, which denies them even while the backend is up"
    if webhook.conditions and not webhook.doubt and any(denial.verdict.denied is MAYBE for denial in denials):
        yield "its matchConditions read fields that vaplint cannot know, so some denials are only possible"
