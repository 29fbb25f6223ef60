"""Sets the fields of Gatekeeper's webhooks through the values of its chart."""

from collections.abc import Sequence
from typing import Any

from vaplint.engines.chart_values import set_values
from vaplint.engines.gatekeeper.behaviour import behaviour_of, chart_facts, resolve_version
from vaplint.engines.gatekeeper.chart import webhook_facts
from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.kinds.manifests import conditions_data
from vaplint.model.changes import Change
from vaplint.model.gates import Webhook
from vaplint.model.matching import Condition
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.releases import ChartRelease


class ChartEditor(WebhookEditor):
    def __init__(self, webhook: Webhook, release: ChartRelease) -> None:
        super().__init__(webhook, release.values_place)
        self._release = release
        self._entry = webhook_facts(next(e for e in chart_facts()["webhooks"] if e["name"] == webhook.name), release)

    def _set(self, suffix: str, value: Any) -> list[Change]:
        fixed = "only_resource" in self._entry or "enabled_by" in self._entry
        return [] if fixed or not value else set_values(self._release, {self._entry["values"] + suffix: value})

    def namespaces(self, names: Sequence[str]) -> list[Change]:
        given = self._release.value(self._entry["values"] + "ExemptNamespacesLabels")
        exempt = given if isinstance(given, dict) else {}
        merged = {**exempt, NAMESPACE_NAME_LABEL: [*(exempt.get(NAMESPACE_NAME_LABEL) or ()), *names]}
        return self._set("ExemptNamespacesLabels", merged if names else None)

    def conditions(self, conditions: list[Condition]) -> list[Change]:
        if not behaviour_of(resolve_version(self._release.version, None)[0]).chart_takes_conditions:
            return []
        return self._set(
            "MatchConditions", [*conditions_data(self._webhook.conditions), *self._named_apart(conditions)]
        )

    def timeout(self, seconds: int) -> list[Change]:
        return self._set("TimeoutSeconds", seconds)

    def ignore(self) -> list[Change]:
        return set_values(self._release, {self._entry["failure_policy"][0]: "Ignore"})
