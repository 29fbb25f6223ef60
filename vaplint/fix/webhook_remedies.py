"""Remedies for a webhook: one that the user wrote, one from Gatekeeper's chart, or a Kyverno policy's share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from vaplint.engines.gatekeeper.behaviour import chart_facts
from vaplint.fix import sparing
from vaplint.fix.changes import Change, Remedy, set_values
from vaplint.kinds.manifests import conditions_data
from vaplint.model.documents import Place
from vaplint.model.gates import Webhook
from vaplint.model.matching import Condition
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.releases import ChartRelease
from vaplint.model.requests import BootRequest
from vaplint.model.tri import NO

_SHORT_TIMEOUTS = (3, 2, 1)


class _Written:
    """The changes that set each of a webhook's fields. An empty list means that the field cannot be set."""

    def __init__(self, webhook: Webhook, place: Place) -> None:
        self._webhook, self._place = webhook, place

    def namespaces(self, names: Sequence[str]) -> list[Change]:
        return sparing.exclude_namespaces(self._place, names)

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


class _KyvernoPolicy(_Written):
    def namespaces(self, names: Sequence[str]) -> list[Change]:
        return []


class _GatekeeperChart(_Written):
    def __init__(self, webhook: Webhook, release: ChartRelease) -> None:
        super().__init__(webhook, release.values_place)
        self._release = release
        self._entry = next(entry for entry in chart_facts()["webhooks"] if entry["name"] == webhook.name)

    def _set(self, suffix: str, value: Any) -> list[Change]:
        fixed = "only_resource" in self._entry
        return [] if fixed or not value else set_values(self._release, {self._entry["values"] + suffix: value})

    def namespaces(self, names: Sequence[str]) -> list[Change]:
        exempt = self._release.value(self._entry["values"] + "ExemptNamespacesLabels") or {}
        merged = {**exempt, NAMESPACE_NAME_LABEL: [*exempt.get(NAMESPACE_NAME_LABEL, ()), *names]}
        return self._set("ExemptNamespacesLabels", merged if names else None)

    def conditions(self, conditions: list[Condition]) -> list[Change]:
        return self._set(
            "MatchConditions", [*conditions_data(self._webhook.conditions), *self._named_apart(conditions)]
        )

    def timeout(self, seconds: int) -> list[Change]:
        return self._set("TimeoutSeconds", seconds)

    def ignore(self) -> list[Change]:
        return set_values(self._release, {self._entry["failure_policy"][0]: "Ignore"})


def _editor(webhook: Webhook) -> _Written | None:
    made = webhook.generated
    if made is None:
        return _Written(webhook, webhook.place)
    if made.by == "Gatekeeper" and made.release:
        return _GatekeeperChart(webhook, made.release)
    if made.source and made.source.group == "kyverno.io":
        return _KyvernoPolicy(webhook, Place(made.source, ("spec", "webhookConfiguration")))
    return None


def remedies(webhook: Webhook, requests: Sequence[BootRequest], only_stalls: bool) -> Iterator[Remedy]:
    editor = _editor(webhook)
    if editor is None:
        return
    late = "admitted unchecked" if webhook.fails_closed is NO else "denied"
    for seconds in (seconds for seconds in _SHORT_TIMEOUTS if only_stalls and seconds < webhook.timeout):
        gives_up = f"a request that takes it longer is {late}"
        yield Remedy("timeout", editor.timeout(seconds), f"set its timeout to {seconds} s", gives_up)
    # Sparing the control plane's own leases gives up less than sparing their whole namespace.
    leases_only = all(request.resource == "leases" and request.user for request in requests)
    names, rest = sparing.split_by_namespace(requests)
    selector, gives_up = editor.namespaces(names), sparing.unchecked(names, rest, by_sender=True)
    if leases_only:
        changes = editor.conditions(sparing.sparing_conditions(requests))
        yield Remedy("conditions", changes, "added a matchCondition", sparing.unchecked((), requests, by_sender=True))
    if selector and not rest:
        yield Remedy("selector", selector, "excluded namespaces in its namespaceSelector", gives_up)
    if selector and rest:
        changes = selector + editor.conditions(sparing.sparing_conditions(rest))
        yield Remedy("exclude", changes, "spared the boot requests by namespaceSelector and matchConditions", gives_up)
    yield Remedy(
        "conditions", editor.conditions(sparing.sparing_conditions(rest, names)), "added matchConditions", gives_up
    )
    shortened = editor.timeout(_SHORT_TIMEOUTS[0]) if webhook.timeout > _SHORT_TIMEOUTS[0] else []
    for extra in ([], shortened):
        yield Remedy(
            "ignore",
            editor.ignore() + extra,
            "set failurePolicy: Ignore" + (f" and a timeout of {_SHORT_TIMEOUTS[0]} s" if extra else ""),
            "it admits every request while its pods are down",
            by_name_only="it turns the gate fail-open",
        )
