"""What loading must know about each engine."""

from vaplint.engines.gatekeeper.chart import is_gatekeeper
from vaplint.engines.gatekeeper.library import stand_ins
from vaplint.model.engines import EngineInputs
from vaplint.settings.data import read_rules


def engine_inputs() -> tuple[EngineInputs, ...]:
    gatekeeper = EngineInputs(
        gate_kinds={"templates.gatekeeper.sh": ("ConstraintTemplate",), "constraints.gatekeeper.sh": ()},
        setting_kinds=("Deployment", "Config"),
        api_versions=(
            "templates.gatekeeper.sh/v1",
            "templates.gatekeeper.sh/v1beta1",
            "constraints.gatekeeper.sh/v1beta1",
        ),
        models_chart=is_gatekeeper,
        stand_ins=stand_ins,
        depends_on=lambda d: ("ConstraintTemplate", d.kind.lower()) if d.group == "constraints.gatekeeper.sh" else None,
    )
    kyverno = EngineInputs(
        gate_kinds={
            "kyverno.io": ("ClusterPolicy", "Policy"),
            "policies.kyverno.io": tuple(read_rules("kyverno")["cel_policies"]),
        },
        setting_kinds=("Deployment", "ConfigMap"),
        api_versions=("kyverno.io/v1", "kyverno.io/v2", "policies.kyverno.io/v1alpha1"),
        models_chart=lambda release: release.chart == "kyverno",
    )
    return gatekeeper, kyverno
