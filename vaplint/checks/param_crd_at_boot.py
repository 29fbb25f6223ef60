"""A bound, fail-closed policy takes a CRD as paramKind and matches boot requests."""

from collections.abc import Iterator, Sequence

from vaplint.checks import common
from vaplint.checks.related import related_to
from vaplint.graph import Analysis
from vaplint.model.findings import Blocked, Finding, Outcome
from vaplint.model.gates import BoundPolicy, Params, ParamSource
from vaplint.model.matching import Match
from vaplint.model.requests import Occasion

RULE = "param-crd-at-boot"
DISCOVERY_SECONDS = 30
_UNBIND = "delete the binding now; install a CRD that serves this version before you bind it again"
_CASES = {
    ParamSource.CRD_PRESENT: "the CRD is in the input, but an API server can take 30 s to discover it",
    ParamSource.CRD_GENERATED: "{engine} creates the CRD, but an API server can take 30 s to discover it",
    ParamSource.CRD_UNSEEN: "the CRD is not in the input; if it comes from elsewhere, an API server can take "
    "30 s to discover it, and if not, the denial never ends",
    ParamSource.CRD_MISSING: "the CRD is missing from this cluster's CRDs, so the denial is permanent",
    ParamSource.NOT_SERVED: "that version of the kind is not served, so the denial is permanent",
}


def check(analysis: Analysis) -> Iterator[Finding]:
    for gate in analysis.cluster.policies:
        blocked = common.worth_reporting(d for d in analysis.at_boot[gate] if d.verdict.stage == "param-kind")
        if not blocked or gate.params is None:
            continue
        outcome = _outcome(gate.params, blocked)
        cycle = analysis.boot_cycle(gate, through_api_server=True) if outcome != "window" else None
        cycle = common.worth_showing([cycle], blocked)
        made = gate.generated
        case = _CASES[gate.params.source].format(engine=made.by if made else "a controller")
        maker = f"{made.by} {made.version}".strip() if made else ""
        yield Finding(
            rule=RULE,
            severity=common.severity_of(blocked),
            gate=gate.id,
            location=gate.place.locate(),
            message=f"{gate.id}{f', which {maker} generates,' if made else ''} {common.denies(blocked)} "
            f"while its paramKind {gate.policy.param_kind} is unknown: {case}",
            cause=f"{f'{maker} generates policies that' if made else 'policies'} deny boot requests "
            f"while their paramKind is unknown: {case}",
            generated_by=made.by if made else "",
            outcome=outcome,
            when=_occasions(gate.params, blocked),
            blocked=blocked,
            cycle=cycle.steps if cycle else (),
            remedies=(_UNBIND,) if gate.params.source.never_resolves and not made else (),
            notes=(*common.doubts_of(gate), *(made.attempts if made else _attempts(gate)), *_selectors(gate, blocked)),
            related=related_to(gate, cycle),
            documents=common.documents_of(gate),
        )


def _outcome(params: Params, blocked: Sequence[Blocked]) -> Outcome:
    if params.source.never_resolves:
        return "deadlock"
    requests = (entry.request for entry in common.decisive(blocked))
    return "crash-loop" if any(r.impact == "fatal" and r.patience <= DISCOVERY_SECONDS for r in requests) else "window"


def _occasions(params: Params, blocked: Sequence[Blocked]) -> tuple[Occasion, ...]:
    """Only the start of an API server forgets a CRD. Lost pods and new nodes meet the denial only after one."""
    occasions = common.occasions_of(blocked)
    if params.source.never_resolves:
        return occasions
    return common.in_order({"restart" if own in ("pods-lost", "new-node") else own for own in occasions})


def _attempts(gate: BoundPolicy) -> Iterator[str]:
    bindings = gate.bindings
    if any(binding.match != Match() for binding in bindings):
        yield "a binding's matchResources is read only after the denial; move it to the policy"
    if gate.policy.conditions:
        yield "a policy's matchConditions are evaluated only after the denial"
    if any(binding.actions and "Deny" not in binding.actions for binding in bindings):
        yield "Warn and Audit apply to failed validations; this denial ignores validationActions"
    if any(binding.param_ref and not binding.param_ref.deny_when_missing for binding in bindings):
        yield "parameterNotFoundAction: Allow covers a missing object, not an unknown kind"
    if not any(binding.param_ref for binding in bindings):
        yield "the paramKind is resolved even when no binding has a paramRef"


def _selectors(gate: BoundPolicy, blocked: Sequence[Blocked]) -> list[str]:
    # An engine's stock selector is nothing that the user tried.
    tried = not gate.generated or len(gate.match.namespace_selector) > gate.generated.stock_selector_terms
    return common.selector_notes(gate, blocked) if tried else []
