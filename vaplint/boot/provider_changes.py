"""What a cluster's provider does to its webhooks, which files do not show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.gates import Webhook


def as_provided(webhook: Webhook, changes: Sequence[Mapping[str, Any]]) -> Webhook:
    for change in changes:
        if webhook.service and webhook.service.name in change.get("hosted_services", ()):
            webhook = replace(webhook, service=None)
        # A webhook that was read from the cluster already has the provider's selector.
        is_live = webhook.document is not None and webhook.document.live
        if not is_live and not _opts_out(webhook, change.get("unless_marked", "")):
            webhook = replace(webhook, spared=(*webhook.spared, *change.get("spared_namespaces", ())))
    return webhook


def _opts_out(webhook: Webhook, mark: str) -> bool:
    data = webhook.document.data if webhook.document else {}
    return any(str(dig(data, "metadata", key, mark)).lower() == "true" for key in ("labels", "annotations"))
