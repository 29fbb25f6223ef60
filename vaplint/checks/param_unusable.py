"""A fail-closed binding's parameter is missing or wrongly scoped for a boot request that it matches."""

from collections.abc import Iterator

from vaplint.checks import common
from vaplint.graph import Analysis
from vaplint.model.findings import Finding, Related

RULE = "param-unusable"
_FAULTS = {
    "missing": (
        "its parameter is missing, and parameterNotFoundAction is Deny",
        "add the parameter object, or set parameterNotFoundAction: Allow, which admits requests without it",
    ),
    "needs-namespace": (
        "the paramKind is namespaced and paramRef has no namespace, which fails on a cluster-scoped request",
        "set paramRef.namespace, or give the rules scope: Namespaced",
    ),
    "forbids-namespace": ("paramRef has a namespace, but the paramKind is cluster-scoped", "remove paramRef.namespace"),
}


def check(analysis: Analysis) -> Iterator[Finding]:
    for gate in analysis.cluster.policies:
        denials = [denial for denial in analysis.once_up[gate] if denial.verdict.stage == "params"]
        if not (blocked := common.worth_reporting(denials)) or gate.params is None:
            continue
        verdict = next(denial.verdict for denial in denials if denial.request is blocked[0].request)
        binding = verdict.binding or gate.bindings[0]
        fault, remedy = _FAULTS[verdict.fault or "missing"]
        if verdict.fault == "missing" and not gate.params.complete:
            fault = "its parameter is not in the input, and parameterNotFoundAction is Deny"
        warns = binding.actions and "Deny" not in binding.actions
        yield Finding(
            rule=RULE,
            severity=common.severity_of(blocked),
            gate=gate.id,
            location=binding.place.at("paramRef").locate(),
            message=f"{gate.id} {common.denies(blocked)} through binding {binding.name}: {fault}",
            cause=f"bindings deny boot requests; for each, {fault}",
            outcome="deadlock",
            when=common.occasions_of(blocked),
            blocked=blocked,
            remedies=(remedy,),
            notes=(
                *common.doubts_of(gate),
                *(["Warn and Audit apply to failed validations; this denial ignores them"] if warns else []),
            ),
            related=(Related("this policy matches the boot requests", gate.place.locate()),),
            documents=common.documents_of(gate),
        )
