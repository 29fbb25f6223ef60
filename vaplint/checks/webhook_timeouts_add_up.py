"""Fail-open webhooks whose backends hang can outlast the time that the API server gives a write."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from vaplint.admission import is_called
from vaplint.boot.workloads import BACKEND
from vaplint.checks import common
from vaplint.checks.waiting import too_slow, waited
from vaplint.graph import Analysis
from vaplint.model.findings import Blocked, Finding
from vaplint.model.gates import Webhook
from vaplint.model.requests import BootRequest
from vaplint.model.text import listed
from vaplint.model.tri import NO, YES

RULE = "webhook-timeouts-add-up"
_ORDINARY_POD = BootRequest(
    id="ordinary-pod",
    operation="CREATE",
    group="",
    version="v1",
    resource="pods",
    kind="Pod",
    namespace="default",
    labels={},
    user="system:serviceaccount:kube-system:replicaset-controller",
    groups=("system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"),
    impact="delay",
    when="pods-lost",
    effect="no pod is created",
    profile=BACKEND,
)
Group = tuple[list[Webhook], int]  # webhooks, and the limit in seconds that they reach together


def check(analysis: Analysis) -> Iterator[Finding]:
    cluster = analysis.cluster
    limits, labels = cluster.admission_limits, cluster.namespace_labels
    webhooks = [webhook for webhook in cluster.webhooks if webhook.service and webhook.fails_closed is NO]
    if not any(_groups(webhooks, limits)):
        return
    held: dict[Webhook, list[BootRequest]] = defaultdict(list)
    company: dict[Webhook, Group] = {}
    for request in (_ORDINARY_POD, *cluster.requests, *analysis.backend_requests):
        # A leader's lease has a shorter deadline, and a rule of its own.
        if request.deadline or request.doubt:
            continue
        called = [webhook for webhook in webhooks if is_called(webhook, request, labels) is YES]
        groups = {webhook: group for group in _groups(called, limits) for webhook in group[0]}
        for webhook, group in groups.items():
            held[webhook].append(request)
            company.setdefault(webhook, group)
    for webhook, requests in held.items():
        yield _finding(webhook, requests, *company[webhook])


def _groups(called: Sequence[Webhook], limits: Mapping[str, int]) -> Iterator[Group]:
    if limit := limits.get("request"):
        yield from ((group, limit) for group in too_slow(called, limit))
    if limit := limits.get("plugin"):
        for mutating in (True, False):
            yield from ((group, limit) for group in too_slow([w for w in called if w.mutating == mutating], limit))


def _finding(webhook: Webhook, requests: list[BootRequest], group: list[Webhook], limit: int) -> Finding:
    others = [other.name for other in group if other is not webhook]
    together = f", and {waited(group)} s together with {listed(others)}" if others else ""
    blocked = tuple(Blocked(request, "possible") for request in requests)
    return Finding(
        rule=RULE,
        severity="warning",
        gate=webhook.id,
        location=(webhook.place if webhook.generated else webhook.place.at("timeoutSeconds")).locate(),
        message=f"{webhook.id} can hold {requests[0]} for {webhook.timeout} s{together}; "
        f"the API server fails a write after {limit} s",
        cause=f"fail-open webhooks can hold writes for longer than the {limit} s after which the API server fails them",
        outcome="window",
        when=common.occasions_of(blocked),
        blocked=blocked,
        notes=("a backend on a lost node hangs like this, and failurePolicy: Ignore does not admit such a write",),
        documents=common.documents_of(webhook),
    )
