"""A dump shows that the Service of a fail-closed webhook, or of a conversion webhook, is gone."""

from collections.abc import Iterator

from vaplint.boot.workloads import BACKEND
from vaplint.checks import common
from vaplint.graph import Analysis
from vaplint.model.findings import Blocked, Finding
from vaplint.model.gates import GateName, Webhook
from vaplint.model.objects import Crd
from vaplint.model.requests import OCCASIONS, BootRequest
from vaplint.model.text import listed
from vaplint.model.tri import YES

RULE = "backend-missing"


def check(analysis: Analysis) -> Iterator[Finding]:
    missing = analysis.cluster.missing
    for webhook in analysis.cluster.webhooks:
        if webhook.service and webhook.service in missing.doubts and webhook.fails_closed is YES:
            yield _admission(analysis, webhook, missing.doubts[webhook.service])
    for crd in missing.converted:
        yield _conversion(crd, missing.doubts[crd.conversion] if crd.conversion else "")


def _admission(analysis: Analysis, webhook: Webhook, doubt: str) -> Finding:
    at_boot = common.worth_reporting(denial for denial in analysis.at_boot[webhook] if denial.certain)
    blocked = [*at_boot, *(Blocked(request, "certain") for request in _matched(webhook))]
    resources = listed(resource for rule in webhook.match.rules for resource in rule.resources)
    return Finding(
        rule=RULE,
        severity="warning" if doubt else "error",
        gate=webhook.id,
        location=webhook.place.at("clientConfig").locate(),
        message=f"{webhook.id} fails closed and its Service {webhook.service} is gone, "
        f"so it denies every write of {resources} that it matches",
        cause=f"webhooks fail closed and their Service {webhook.service} is gone, so they deny all that they match",
        outcome="deadlock",
        when=OCCASIONS,
        blocked=tuple(Blocked(entry.request, "possible") if doubt else entry for entry in blocked),
        remedies=(f"if its application was removed, delete the {webhook.kind} {webhook.configuration}",),
        notes=(doubt,) if doubt else (),
        documents=common.documents_of(webhook),
    )


def _matched(webhook: Webhook) -> Iterator[BootRequest]:
    """Yields a request for each resource that the rules name, so that a baseline sees when they grow."""
    matched = (
        (operation, group, resource)
        for rule in webhook.match.rules
        for operation in rule.operations
        for group in rule.groups
        for resource in rule.resources
    )
    for operation, group, resource in dict.fromkeys(matched):
        yield _request(operation, group, resource, "it is denied until the webhook is removed or its Service is back")


def _request(operation: str, group: str, path: str, effect: str) -> BootRequest:
    resource, _, subresource = path.partition("/")
    return BootRequest(
        id=f"matched/{operation}/{group}/{path}",
        operation=operation,
        group=group,
        version="*",
        resource=resource,
        subresource=subresource,
        impact="outage",
        effect=effect,
        profile=BACKEND,
    )


def _conversion(crd: Crd, doubt: str) -> Finding:
    gate = GateName("CustomResourceDefinition", crd.name)
    effect = "an object that is stored in another version cannot be read or written, and garbage collection stalls"
    return Finding(
        rule=RULE,
        severity="warning",
        gate=gate,
        location=crd.place.at("spec", "conversion").locate(),
        message=f"{gate} calls Service {crd.conversion}, which is gone",
        cause=f"conversion webhooks call Service {crd.conversion}, which is gone",
        outcome="deadlock",
        when=OCCASIONS,
        blocked=(Blocked(_request("UPDATE", crd.group, crd.plural, effect), "possible"),),
        remedies=(
            f"install Service {crd.conversion} and its pods again",
            "if its application was removed and you need none of its objects, delete the CRD, which deletes them",
        ),
        notes=(doubt,) if doubt else (),
        documents=(crd.place.document,),
    )
