"""Whether a gate denies a request while the cluster comes up."""

from typing import Literal

from vaplint.admission.conditions import check_conditions
from vaplint.admission.matching import NamespaceLabels, matches, reaches
from vaplint.admission.params import ParamFault, collect
from vaplint.model.gates import Binding, BoundPolicy, Gate, ParamSource, Webhook
from vaplint.model.records import record
from vaplint.model.requests import BootRequest
from vaplint.model.tri import MAYBE, NO, YES, Tri, any_of

Stage = Literal["param-kind", "params", "condition", "backend"]


@record
class Verdict:
    denied: Tri
    stage: Stage | None = None
    binding: Binding | None = None
    fault: ParamFault | None = None


ADMITTED = Verdict(NO)


def judge(gate: Gate, request: BootRequest, namespaces: NamespaceLabels, *, up: bool = False) -> Verdict:
    """The verdict while paramKinds are undiscovered and backends down, or with `up`, afterwards.

    What a policy's validations or a running webhook would answer is not judged.
    """
    closed = gate.fails_closed
    if closed is NO:
        return ADMITTED
    reached = closed & reaches(gate, request, namespaces)
    if reached is NO:
        return ADMITTED
    if isinstance(gate, Webhook):
        return _judge_webhook(gate, request, reached & _exists(gate), up)
    return _judge_policy(gate, request, namespaces, reached, up)


def is_called(webhook: Webhook, request: BootRequest, namespaces: NamespaceLabels) -> Tri:
    """Whether the API server waits for the backend, whatever the failure policy."""
    reached = reaches(webhook, request, namespaces)
    if reached is NO:
        return NO
    return reached & _exists(webhook) & check_conditions(webhook.conditions, request).hold


def _exists(subject: Webhook | Binding) -> Tri:
    return MAYBE if subject.doubt else YES


def _judge_webhook(webhook: Webhook, request: BootRequest, reached: Tri, up: bool) -> Verdict:
    conditions = check_conditions(webhook.conditions, request)
    if conditions.fail is YES:
        return Verdict(reached, "condition")
    if conditions.skip is YES:
        return ADMITTED
    if up or webhook.service is None:
        return Verdict(reached & conditions.fail, "condition")
    return Verdict(reached & ~conditions.skip, "backend")


def _judge_policy(
    gate: BoundPolicy, request: BootRequest, namespaces: NamespaceLabels, reached: Tri, up: bool
) -> Verdict:
    source = gate.params.source if gate.params else ParamSource.BUILT_IN
    if source.never_resolves or (source is not ParamSource.BUILT_IN and not up):
        return Verdict(reached & any_of(map(_exists, gate.bindings)), "param-kind")
    verdicts = (_judge_binding(gate, binding, request, namespaces, reached) for binding in gate.bindings)
    return max(verdicts, key=lambda verdict: (verdict.denied.value, verdict.stage == "params"))


def _judge_binding(
    gate: BoundPolicy, binding: Binding, request: BootRequest, namespaces: NamespaceLabels, reached: Tri
) -> Verdict:
    reached &= _exists(binding) & matches(binding.match, request, namespaces)
    if reached is NO:
        return ADMITTED
    params = collect(gate.params, binding.param_ref, request)
    # Unlike a fault in the parameters, a failed expression obeys validationActions.
    enforced = Tri.of("Deny" in binding.actions or gate.policy.kind == "MutatingAdmissionPolicy")
    failing = params.evaluated & enforced
    if failing is not NO:
        failing &= check_conditions(gate.policy.conditions, request).fail
    if params.fails is not NO:
        return Verdict(reached & (params.fails | failing), "params", binding, params.fault)
    return ADMITTED if failing is NO else Verdict(reached & failing, "condition", binding)
