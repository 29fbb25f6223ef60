"""Sets the fields of Gatekeeper's webhooks, and its flags, through the operator's resource."""

from collections.abc import Sequence

from vaplint.engines.gatekeeper.chart import stock_match
from vaplint.engines.gatekeeper.operator import settings_key
from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.kinds.manifests import requirement_data
from vaplint.model.changes import Change
from vaplint.model.documents import Document, Place, items_at, text_at, value_at
from vaplint.model.gates import Webhook
from vaplint.model.matching import Condition


class OperatorEditor(WebhookEditor):
    def __init__(self, webhook: Webhook, resource: Document, namespace: str) -> None:
        self._key, self._namespace = settings_key(resource, webhook.name), namespace
        super().__init__(webhook, Place(resource, ("spec", self._key)))

    def namespaces(self, names: Sequence[str]) -> list[Change]:
        if not self._key or not names:
            return []
        if value_at(self._place, "namespaceSelector") is not None:
            return super().namespaces(names)
        # A selector replaces the stock one, so that is written out too.
        ignored, own = map(requirement_data, stock_match(self._namespace).namespace_selector)
        terms = [ignored, {**own, "values": list(dict.fromkeys((*own["values"], *names)))}]
        return [Change(self._place.at("namespaceSelector"), "set", {"matchExpressions": terms})]

    def conditions(self, conditions: list[Condition]) -> list[Change]:
        return []

    def timeout(self, seconds: int) -> list[Change]:
        return super().timeout(seconds) if self._key else []

    def ignore(self) -> list[Change]:
        return super().ignore() if self._key else []


def flags_off(resource: Document, flags: Sequence[str]) -> list[Change]:
    """Returns the changes that set these flags of the audit pod to false."""
    arguments = Place(resource, ("spec", "audit", "containerArguments"))
    given = {text_at(item, "name"): item for item in items_at(arguments)}
    return [
        Change(given[flag].at("value"), "set", "false")
        if flag in given
        else Change(arguments, "append", {"name": flag, "value": "false"})
        for flag in flags
    ]
