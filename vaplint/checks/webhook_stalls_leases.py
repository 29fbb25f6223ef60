"""In-cluster webhooks, even fail-open ones, can hold a leader's lease renewal past its deadline."""

from collections import defaultdict
from collections.abc import Iterator

from vaplint.admission import is_called
from vaplint.checks import common
from vaplint.checks.waiting import too_slow, waited
from vaplint.graph import Analysis
from vaplint.model.findings import Blocked, Finding
from vaplint.model.gates import Webhook
from vaplint.model.requests import BootRequest
from vaplint.model.text import listed
from vaplint.model.tri import NO

RULE = "webhook-stalls-leases"


def check(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    stalled: dict[Webhook, list[BootRequest]] = defaultdict(list)
    company: dict[Webhook, list[Webhook]] = {}
    for request in (request for request in cluster.requests if request.deadline):
        called = [
            w for w in cluster.webhooks if w.service and is_called(w, request, cluster.namespace_labels) is not NO
        ]
        for group in too_slow(called, request.deadline):
            for webhook in group:
                stalled[webhook].append(request)
                company.setdefault(webhook, group)
    for webhook, requests in stalled.items():
        yield _finding(webhook, requests, company[webhook])


def _finding(webhook: Webhook, requests: list[BootRequest], group: list[Webhook]) -> Finding:
    deadline = requests[0].deadline
    others = [other for other in group if other is not webhook]
    together = f", and {waited(group)} s together with {listed(w.name for w in others)}" if others else ""
    blocked = tuple(Blocked(request, "possible") for request in requests)
    return Finding(
        rule=RULE,
        severity="warning",
        gate=webhook.id,
        location=(webhook.place if webhook.generated else webhook.place.at("timeoutSeconds")).locate(),
        message=f"{webhook.id} can hold {requests[0]} for {webhook.timeout} s{together}; a renewal has {deadline} s",
        cause=f"webhooks can hold leader leases for longer than the {deadline} s that a renewal has",
        outcome="deadlock",
        when=common.occasions_of(blocked),
        blocked=blocked,
        notes=(
            *common.doubts_of(webhook),
            "a backend on a lost node hangs like this, and failurePolicy: Ignore does not shorten the wait",
        ),
        documents=common.documents_of(webhook),
    )
