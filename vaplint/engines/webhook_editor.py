"""Sets the fields of a webhook. An engine overrides the fields that it keeps in another place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from vaplint.kinds.manifests import conditions_data, requirement_data
from vaplint.model.changes import Change
from vaplint.model.documents import Place, items_at, value_at
from vaplint.model.gates import Webhook
from vaplint.model.matching import Condition, Requirement
from vaplint.model.objects import NAMESPACE_NAME_LABEL


class WebhookEditor:
    """Returns the changes that set each of a webhook's fields. An empty list means that the field cannot be set."""

    def __init__(self, webhook: Webhook, place: Place) -> None:
        self._webhook, self._place = webhook, place

    def namespaces(self, names: Sequence[str]) -> list[Change]:
        return exclude_namespaces(self._place, names)

    def conditions(self, conditions: list[Condition]) -> list[Change]:
        return [Change(self._place.at("matchConditions"), "append", data) for data in self._named_apart(conditions)]

    def timeout(self, seconds: int) -> list[Change]:
        return [Change(self._place.at("timeoutSeconds"), "set", seconds)]

    def ignore(self) -> list[Change]:
        return [Change(self._place.at("failurePolicy"), "set", "Ignore")]

    def _named_apart(self, conditions: list[Condition]) -> list[dict[str, Any]]:
        taken = {condition.name for condition in self._webhook.conditions}
        return conditions_data(
            tuple(replace(c, name=f"{c.name}-{len(taken)}") if c.name in taken else c for c in conditions)
        )


def exclude_namespaces(holder: Place, names: Sequence[str]) -> list[Change]:
    """Returns the changes that leave these namespaces out of the namespaceSelector in `holder`."""
    terms = holder.at("namespaceSelector", "matchExpressions")
    for own in items_at(terms):
        if (value_at(own, "key"), value_at(own, "operator")) == (NAMESPACE_NAME_LABEL, "NotIn"):
            present = value_at(own, "values") or ()
            return [Change(own.at("values"), "append", name) for name in names if name not in present]
    term = Requirement(NAMESPACE_NAME_LABEL, "NotIn", tuple(names))
    return [Change(terms, "append", requirement_data(term))] if names else []
