"""Sets the fields of a webhook in its entry of the CapsuleConfiguration."""

from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.model.changes import Change
from vaplint.model.documents import value_at
from vaplint.model.matching import Condition


class ConfigurationEditor(WebhookEditor):
    def conditions(self, conditions: list[Condition]) -> list[Change]:
        """Capsule drops its own condition on users when an entry has any, which would widen the webhook."""
        only_capsules_own = self._webhook.conditions and not value_at(self._place.at("matchConditions"))
        return [] if only_capsules_own else super().conditions(conditions)
