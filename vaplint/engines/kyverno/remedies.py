"""Remedies for the gates that Kyverno makes. Each is a change to the Kyverno policy behind the gate."""

from collections.abc import Iterator, Sequence

from vaplint.engines.kyverno.versions import Versions
from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.model.changes import Change, Remedy
from vaplint.model.documents import Place
from vaplint.model.gates import BoundPolicy, Generated, Webhook, live_policies
from vaplint.model.matching import Condition
from vaplint.settings.data import read_rules
from vaplint.settings.versions import parse_version


def versions_of(made: Generated | None) -> Versions:
    """Returns the version of the Kyverno that makes a gate."""
    return Versions(parse_version(made.version) if made else None)


def remedies(gate: BoundPolicy) -> Iterator[Remedy]:
    if gate.place.document.kind != "ClusterPolicy" or not versions_of(gate.generated).has("validate.cel.generate"):
        return
    yield Remedy(
        "generate-vap",
        [Change(gate.place.parent().at("generate"), "set", False)],
        "set generate: false",
        "Kyverno's webhook enforces it in the API server's place",
        replaces=live_policies([gate]),
    )


def webhook_editor(webhook: Webhook, made: Generated) -> WebhookEditor | None:
    if made.source and made.source.group == "kyverno.io":
        return _KyvernoPolicy(webhook, Place(made.source, ("spec", "webhookConfiguration")))
    return None


class _KyvernoPolicy(WebhookEditor):
    def namespaces(self, names: Sequence[str]) -> list[Change]:
        return []

    def conditions(self, conditions: list[Condition]) -> list[Change]:
        return super().conditions(conditions) if self._has("matchConditions") else []

    def timeout(self, seconds: int) -> list[Change]:
        # A policy cannot lower the timeout below Kyverno's own.
        can_set = self._has("timeoutSeconds") and seconds >= read_rules("kyverno")["timeout"]
        return super().timeout(seconds) if can_set else []

    def ignore(self) -> list[Change]:
        if self._has("failurePolicy"):
            return super().ignore()
        return [Change(self._place.parent().at("failurePolicy"), "set", "Ignore")]

    def _has(self, field: str) -> bool:
        return versions_of(self._webhook.generated).has(f"webhookConfiguration.{field}")
