"""Predicts the webhooks and policies that Kyverno registers for its own policies."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from vaplint.engines.engine import Engine, recovery_from_rules
from vaplint.engines.signs import is_named
from vaplint.model.changes import Remedy
from vaplint.model.cluster import Cluster, Objects
from vaplint.model.config import ClusterSettings
from vaplint.model.engines import EngineInputs
from vaplint.model.gates import BoundPolicy, Generated, Webhook
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules

if TYPE_CHECKING:
    from vaplint.engines.webhook_editor import WebhookEditor


def _inputs() -> EngineInputs:
    return EngineInputs(
        gate_kinds={
            "kyverno.io": ("ClusterPolicy", "Policy"),
            "policies.kyverno.io": tuple(read_rules("kyverno")["cel_policies"]),
        },
        setting_kinds=("Deployment", "ConfigMap", "PolicyException"),
        api_versions=("kyverno.io/v1", "kyverno.io/v2", "policies.kyverno.io/v1alpha1"),
        models_chart=lambda release: release.chart == "kyverno",
        chart_switches=lambda: read_rules("kyverno")["chart_switches"],
        live_kinds={"kyverno.io": ("ClusterPolicy",)},
        kept_groups=("kyverno.io",),
        kept_annotations=("pod-policies.kyverno.io/",),
        images=("kyverno",),
        kept_arguments="webhook|failurepolicy|admissionpolicy|bootstrap|serverip",
    )


def _generate(source: Snapshot, objects: Objects, settings: ClusterSettings) -> Objects:
    kinds = [kind for own in _inputs().gate_kinds.values() for kind in own]
    # Without policies, Kyverno's Deployment makes gates only through this flag.
    found = (source.objects.find(kinds, ["kyverno.io"]), source.objects.find(["Deployment"], ["autoUpdateWebhooks"]))
    if not (is_named("kyverno", source, objects) or any(map(any, found))):
        return objects
    from vaplint.engines.kyverno.generate import generate

    return generate(source, objects)


def _policy_remedies(gate: BoundPolicy, made: Generated, cluster: Cluster) -> Iterator[Remedy]:
    from vaplint.engines.kyverno.remedies import remedies

    return remedies(gate)


def _webhook_editor(webhook: Webhook, made: Generated) -> "WebhookEditor | None":
    from vaplint.engines.kyverno.remedies import webhook_editor

    return webhook_editor(webhook, made)


ENGINE = Engine(
    name="Kyverno",
    inputs=_inputs,
    generate=_generate,
    policy_remedies=_policy_remedies,
    webhook_editor=_webhook_editor,
    recovery=lambda: recovery_from_rules("kyverno"),
)
