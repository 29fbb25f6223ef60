"""Predicts the webhooks that Capsule registers from its CapsuleConfiguration, as it does from 0.13."""

from typing import TYPE_CHECKING

from vaplint.engines.engine import Engine, recovery_from_rules
from vaplint.model.cluster import Objects
from vaplint.model.config import ClusterSettings
from vaplint.model.engines import EngineInputs
from vaplint.model.gates import Generated, Webhook
from vaplint.model.snapshot import Snapshot

if TYPE_CHECKING:
    from vaplint.engines.webhook_editor import WebhookEditor

_GROUP = "capsule.clastix.io"
_KINDS = ("CapsuleConfiguration",)


def _inputs() -> EngineInputs:
    return EngineInputs(
        gate_kinds={_GROUP: _KINDS},
        setting_kinds=("Deployment",),
        live_kinds={_GROUP: _KINDS},
        kept_groups=(_GROUP,),
        images=("capsule",),
        kept_arguments="configuration-name",
    )


def _generate(source: Snapshot, objects: Objects, settings: ClusterSettings) -> Objects:
    documents = [document for document in source.objects.find(_KINDS) if document.group == _GROUP]
    if not documents:
        return objects
    from vaplint.engines.capsule.generate import generate

    return generate(source, objects, documents)


def _webhook_editor(webhook: Webhook, made: Generated) -> "WebhookEditor | None":
    from vaplint.engines.capsule.editor import ConfigurationEditor

    return ConfigurationEditor(webhook, webhook.place)


ENGINE = Engine(
    name="Capsule",
    inputs=_inputs,
    generate=_generate,
    webhook_editor=_webhook_editor,
    recovery=lambda: recovery_from_rules("capsule"),
)
