"""Sets the fields of a webhook through the Kubewarden policy behind it."""

from collections.abc import Sequence

from vaplint.engines.kubewarden.policies import is_namespaced
from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.model.changes import Change
from vaplint.model.documents import Document, Place, dig
from vaplint.model.gates import Webhook


class PolicyEditor(WebhookEditor):
    def __init__(self, webhook: Webhook, policy: Document) -> None:
        super().__init__(webhook, Place(policy, ("spec",)))
        self._policy = policy

    def namespaces(self, names: Sequence[str]) -> list[Change]:
        return [] if is_namespaced(self._policy) else super().namespaces(names)

    def timeout(self, seconds: int) -> list[Change]:
        """A webhook must not give up before the policy's own evaluation does."""
        spec = self._policy.data.get("spec")
        members = dig(spec, "policies")
        limits = (
            dig(own, "timeoutEvalSeconds") for own in (spec, *(members.values() if isinstance(members, dict) else ()))
        )
        return [] if any(isinstance(limit, int) and limit > seconds for limit in limits) else super().timeout(seconds)
