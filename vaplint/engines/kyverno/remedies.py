"""Remedies for the gates that Kyverno makes. Each is a change to the Kyverno policy behind the gate."""

from collections.abc import Iterator, Sequence

from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.model.changes import Change, Remedy
from vaplint.model.documents import Place
from vaplint.model.gates import BoundPolicy, Generated, Webhook, live_policies


def remedies(gate: BoundPolicy) -> Iterator[Remedy]:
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
