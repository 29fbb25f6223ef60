"""Says which chart value changes a predicted webhook, and changes it."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from vaplint.engines.charts.origin import CatalogOrigin
from vaplint.engines.charts.values import nested
from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.model.changes import Change
from vaplint.model.cluster import Objects
from vaplint.model.documents import Place, dig, value_at
from vaplint.model.gates import Generated, Webhook
from vaplint.model.matching import Condition
from vaplint.parse import dump_yaml


def with_releases(objects: Objects, engine: str) -> Objects:
    def marked(webhook: Webhook) -> Webhook:
        origin = webhook.place.document.origin
        if not isinstance(origin, CatalogOrigin) or webhook.generated:
            return webhook
        advice = tuple(_advice(webhook.place, origin))
        made = Generated(by=engine, release=origin.release, remedies=advice, from_chart=not origin.at_run_time)
        return replace(webhook, generated=made)

    return replace(objects, webhooks=tuple(map(marked, objects.webhooks)))


def _value_for(place: Place) -> tuple[str, ...]:
    """Returns the keys of the value that the chart copies to this field, or nothing when there is no such value."""
    origin = place.document.origin
    for source, below in origin.sources_of(place.keys)[:1] if isinstance(origin, CatalogOrigin) else ():
        if source.is_copy and all(isinstance(key, str) for key in below):
            return (*source.keys, *map(str, below))
    return ()


def _advice(webhook: Place, origin: CatalogOrigin) -> Iterator[str]:
    if keys := _value_for(webhook.at("namespaceSelector")):
        yield f"leave those namespaces out in the chart's value {'.'.join(keys)}"
    if keys := _value_for(webhook.at("failurePolicy")):
        yield f"set the chart's value {'.'.join(keys)} to Ignore; what it checks is then admitted while it is down"
    chart = origin.release.chart
    if origin.at_run_time:
        yield f"try another version of the chart {chart}; its controller registers the webhook, so no patch reaches it"
    else:
        yield f"change the webhook with a patch, or use another version of the chart {chart}"


class ValuesEditor(WebhookEditor):
    def namespaces(self, names: Sequence[str]) -> list[Change]:
        return self._as_values(super().namespaces(names), "namespaceSelector", "matchExpressions")

    def conditions(self, conditions: list[Condition]) -> list[Change]:
        return self._as_values(super().conditions(conditions), "matchConditions")

    def timeout(self, seconds: int) -> list[Change]:
        return self._as_values(super().timeout(seconds), "timeoutSeconds")

    def ignore(self) -> list[Change]:
        return self._as_values(super().ignore(), "failurePolicy")

    def _as_values(self, changes: list[Change], *field: str) -> list[Change]:
        place, made = self._place.at(*field), self._webhook.generated
        keys, release = _value_for(place), made.release if made else None
        if not (changes and keys and release):
            return []
        target, depth = release.place_of(*keys), len(place.keys)
        if value_at(target) is not None:
            return [replace(change, place=target.at(*change.place.keys[depth:])) for change in changes]
        # Helm replaces a default list as a whole, so the new value repeats the chart's own items.
        value = deepcopy(value_at(place) or [])
        for change in changes:
            if change.action == "append":
                dig(value, *change.place.keys[depth:]).append(change.value)
            else:
                value = change.value
        if release.values_as_text and not value_at(release.values_place):
            return [Change(release.values_place, "set", dump_yaml(nested(".".join(keys), value)))]
        return [Change(target, "set", value)]
