"""Predicts the webhooks that Kubewarden registers for its policies, and the policy servers behind them."""

from typing import TYPE_CHECKING

from vaplint.engines.engine import Engine, recovery_from_rules
from vaplint.model.cluster import Objects
from vaplint.model.config import ClusterSettings
from vaplint.model.engines import EngineInputs
from vaplint.model.gates import Generated, Webhook
from vaplint.model.snapshot import Snapshot

if TYPE_CHECKING:
    from vaplint.engines.webhook_editor import WebhookEditor

_GROUP = "policies.kubewarden.io"
_KINDS = ("ClusterAdmissionPolicy", "ClusterAdmissionPolicyGroup", "AdmissionPolicy", "AdmissionPolicyGroup")
_CHART = "kubewarden-controller"


def _inputs() -> EngineInputs:
    return EngineInputs(
        gate_kinds={_GROUP: _KINDS},
        setting_kinds=("Deployment", "PolicyServer"),
        api_versions=(f"{_GROUP}/v1",),
        models_chart=lambda release: release.chart == _CHART,
        # A PolicyServer holds environment variables, and a dump has its Deployment anyway.
        live_kinds={_GROUP: _KINDS},
        kept_groups=(_GROUP,),
        images=("kubewarden",),
    )


def _generate(source: Snapshot, objects: Objects, settings: ClusterSettings) -> Objects:
    documents = list(source.objects.in_group(_GROUP))
    release = next((release for release in source.releases if release.chart == _CHART), None)
    if not (documents or release or any("kubewarden" in webhook.name for webhook in objects.webhooks)):
        return objects
    from vaplint.engines.kubewarden.generate import generate

    return generate(source, objects, documents, release)


def _webhook_editor(webhook: Webhook, made: Generated) -> "WebhookEditor | None":
    from vaplint.engines.kubewarden.editor import PolicyEditor

    return PolicyEditor(webhook, made.source) if made.source else None


ENGINE = Engine(
    name="Kubewarden",
    inputs=_inputs,
    generate=_generate,
    webhook_editor=_webhook_editor,
    recovery=lambda: recovery_from_rules("kubewarden"),
)
