"""Predicts the policies, bindings and webhooks that Gatekeeper adds to a cluster."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from vaplint.engines.engine import Engine, recovery_from_rules
from vaplint.engines.gatekeeper.behaviour import chart_facts
from vaplint.engines.gatekeeper.library import stand_ins
from vaplint.engines.gatekeeper.releases import is_gatekeeper
from vaplint.engines.signs import is_named
from vaplint.model.changes import Remedy
from vaplint.model.cluster import Cluster, Objects
from vaplint.model.config import ClusterSettings
from vaplint.model.engines import EngineInputs
from vaplint.model.gates import BoundPolicy, Generated, Webhook
from vaplint.model.snapshot import Snapshot

if TYPE_CHECKING:
    from vaplint.engines.webhook_editor import WebhookEditor

_TEMPLATES = "templates.gatekeeper.sh"
_CONSTRAINTS = "constraints.gatekeeper.sh"
_OPERATOR = "operator.gatekeeper.sh"


def _inputs() -> EngineInputs:
    gate_kinds = {_TEMPLATES: ("ConstraintTemplate",), _CONSTRAINTS: (), _OPERATOR: ("Gatekeeper",)}
    return EngineInputs(
        gate_kinds=gate_kinds,
        setting_kinds=("Deployment", "Config", "Subscription"),
        api_versions=(f"{_TEMPLATES}/v1", f"{_TEMPLATES}/v1beta1", f"{_CONSTRAINTS}/v1beta1"),
        models_chart=is_gatekeeper,
        chart_switches=lambda: chart_facts()["switches"],
        stand_ins=stand_ins,
        depends_on=lambda d: ("ConstraintTemplate", d.kind.lower()) if d.group == _CONSTRAINTS else None,
        live_kinds={**gate_kinds, "config.gatekeeper.sh": ()},
        kept_groups=(".gatekeeper.sh",),
        images=("gatekeeper",),
        # An operation may also be an argument of its own, after `--operation`. A stray boolean ends the flags.
        kept_arguments="vap|operation|native|exempt|webhook|^(audit|status|generate|true|false)$",
    )


def _generate(source: Snapshot, objects: Objects, settings: ClusterSettings) -> Objects:
    if not (
        is_named("gatekeeper", source, objects)
        or any(source.objects.in_group(_CONSTRAINTS))
        or any(source.objects.in_group(_OPERATOR))
        or any(source.objects.find(["ConstraintTemplate"]))
    ):
        return objects
    from vaplint.engines.gatekeeper.generate import generate

    return generate(source, objects, settings.gatekeeper_version)


def _policy_remedies(gate: BoundPolicy, made: Generated, cluster: Cluster) -> Iterator[Remedy]:
    from vaplint.engines.gatekeeper.remedies import remedies

    return remedies(gate, made, cluster)


def _webhook_editor(webhook: Webhook, made: Generated) -> "WebhookEditor | None":
    from vaplint.engines.gatekeeper.chart_editor import ChartEditor
    from vaplint.engines.gatekeeper.operator_editor import OperatorEditor

    if made.source and made.source.group == _OPERATOR:
        return OperatorEditor(webhook, made.source, made.namespace)
    return ChartEditor(webhook, made.release) if made.release else None


ENGINE = Engine(
    name="Gatekeeper",
    inputs=_inputs,
    generate=_generate,
    policy_remedies=_policy_remedies,
    webhook_editor=_webhook_editor,
    recovery=lambda: recovery_from_rules("gatekeeper"),
)
