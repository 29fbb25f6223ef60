"""Finds the Services that a dump's webhooks call, and that the dump shows to be gone."""

from collections.abc import Sequence

from vaplint.kinds.params import conversion_webhooks, lists_all
from vaplint.model.cluster import MissingServices
from vaplint.model.gates import Webhook
from vaplint.model.locations import Unread
from vaplint.model.objects import ObjectName
from vaplint.model.snapshot import Snapshot


def read_missing_services(source: Snapshot, webhooks: Sequence[Webhook], faults: list[Unread]) -> MissingServices:
    if not lists_all(source, "Service"):
        return MissingServices()
    crds = conversion_webhooks(source, faults)
    called = {webhook.service for webhook in webhooks if webhook.service and webhook.document and webhook.document.live}
    called.update(crd.conversion for crd in crds if crd.conversion)
    names = {name.name for name in called}
    present = {ObjectName(d.namespace, d.name) for d in source.objects.find(["Service"], names)} if names else set()
    # A Service that does not parse may be the one that is looked for.
    if called <= present or any(entry.broken for entry in source.unread):
        return MissingServices()
    doubts = {name: _doubt(source, name) for name in called - present}
    return MissingServices(doubts, tuple(crd for crd in crds if crd.conversion in doubts))


def _doubt(source: Snapshot, name: ObjectName) -> str:
    """Without --all-namespaces, kubectl lists the Services of one namespace alone."""
    if "Service" in source.complete_kinds:
        return ""
    seen: set[str] = set()
    for service in source.plain.find(["Service"]):
        seen.add(service.namespace)
        if len(seen) > 1 or name.namespace in seen:
            return ""
    if "default" not in seen and lists_all(source, "Namespace"):
        return ""
    return f"the dump has only the Services of namespace {min(seen)}; list them with --all-namespaces"
