"""Learns an installation from Gatekeeper's own Deployments."""

from collections.abc import Sequence

from vaplint.engines.gatekeeper.arguments import parse_arguments
from vaplint.engines.gatekeeper.behaviour import (
    BINDINGS_FLAG,
    FAILURE_POLICY_FLAG,
    TEMPLATES_FLAG,
    behaviour_of,
    chart_facts,
    resolve_version,
)
from vaplint.engines.gatekeeper.install import VALIDATION_WEBHOOK, Install
from vaplint.kinds.fields import Fields, read_each
from vaplint.model.documents import Document, Inventory
from vaplint.model.gates import Webhook
from vaplint.model.locations import Unread
from vaplint.model.records import record

_RECONCILING = {"audit", "status", "webhook"}


@record
class _Pod:
    document: Document
    tag: str
    flags: dict[str, str]
    operations: set[str]
    stray: str


def from_deployments(
    inventory: Inventory, webhooks: Sequence[Webhook], given: str | None, faults: list[Unread]
) -> list[Install]:
    pods = read_each(inventory.find(["Deployment"], ["gatekeeper"]), _pod, faults)
    generating = [pod for pod in pods if _generates(pod, given)]
    # Pods that disagree undo each other's work, so each one's view counts.
    views = {(pod.tag, *sorted(pod.flags.items())): pod for pod in generating or pods[:1]}
    return [_install(pod, pods, generating, webhooks, given) for pod in views.values()]


def _pod(fields: Fields) -> _Pod | None:
    document = fields.place.document
    for container in fields.child("spec", "template", "spec").children("containers"):
        repository, _, tag = container.text("image").partition("@")[0].rpartition("/")[2].partition(":")
        if "gatekeeper" not in repository:
            continue
        given = parse_arguments([*container.texts("command"), *container.texts("args")], complete=not document.live)
        official = any(owner in container.text("image") for owner in chart_facts()["repositories"])
        if official or given.operations or "gatekeeper.sh/system" in document.labels:
            return _Pod(document, tag, given.flags, given.operations or {"generate", *_RECONCILING}, given.stray)
    return None


def _generates(pod: _Pod, given: str | None) -> bool:
    needs_operation = behaviour_of(resolve_version(pod.tag, given)[0]).generate_operation
    return bool(pod.operations & _RECONCILING) and ("generate" in pod.operations or not needs_operation)


def _install(
    pod: _Pod, pods: list[_Pod], generating: list[_Pod], webhooks: Sequence[Webhook], given: str | None
) -> Install:
    version, assumption = resolve_version(pod.tag, given)
    name = pod.flags.get("validating-webhook-configuration-name")
    attempts = [
        f"--{flag} on {other.document.name} does nothing: {pod.document.name} is the pod that generates"
        for other in pods
        for flag in (TEMPLATES_FLAG, BINDINGS_FLAG, FAILURE_POLICY_FLAG)
        if generating and other not in generating and flag in other.flags and flag not in pod.flags
    ]
    if pod.stray:
        attempts.append(f"{pod.document.name} reads no flag after the stray argument {pod.stray!r}; write --flag=value")
    exempting = any(
        flag.startswith("exempt-namespace") and value != other.document.namespace
        for other in pods
        for flag, value in other.flags.items()
    )
    return Install(
        version=version,
        namespace=pod.document.namespace or chart_facts()["namespace"],
        flags=pod.flags,
        generates=bool(generating),
        webhook=validation_webhook(webhooks, name),
        controllers=tuple(other.document for other in generating),
        assumption=assumption,
        attempts=(*attempts, *([EXEMPTIONS] if exempting else [])),
    )


EXEMPTIONS = "Gatekeeper's exempt and excluded namespaces become matchConditions, which come after the denial"


def validation_webhook(webhooks: Sequence[Webhook], configuration: str | None = None) -> Webhook | None:
    wanted = configuration or chart_facts()["webhooks"][0]["configuration"]
    return next((w for w in webhooks if (w.configuration, w.name) == (wanted, VALIDATION_WEBHOOK)), None)
