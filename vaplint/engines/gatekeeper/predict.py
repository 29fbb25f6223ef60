"""The policy that a template yields, and the binding that a Constraint yields."""

from dataclasses import replace

from vaplint.engines.gatekeeper.behaviour import (
    BINDINGS_FLAG,
    DRIVER_FLAG,
    FAILURE_POLICY_FLAG,
    SYNC_FLAG,
    TEMPLATES_FLAG,
)
from vaplint.engines.gatekeeper.chart import stock_match
from vaplint.engines.gatekeeper.install import Install
from vaplint.engines.gatekeeper.templates import CONSTRAINT_GROUP, USE_VAP_LABEL, Constraint, Template
from vaplint.model.documents import Place
from vaplint.model.gates import Binding, ParamKind, ParamRef, Policy
from vaplint.model.matching import Match, Rule, has_placeholder
from vaplint.model.tri import MAYBE, NO, YES, Tri

POLICY_KIND = "ValidatingAdmissionPolicy"
_WILDCARD = Match((Rule(("CREATE", "UPDATE"), ("*",), ("*",), ("*",)),))
_ACTIONS = {"deny": "Deny", "warn": "Warn", "dryrun": "Audit"}
_UNSEEN_FLAG = "a flag that decides on generation could not be read"


def policy_name(kind: str) -> str:
    return f"gatekeeper-{kind.lower()}"


def predict_policy(template: Template, install: Install) -> tuple[Policy, str] | None:
    """The policy, and why it may not exist."""
    wanted = _wants_policy(template, install)
    if wanted is NO and not install.generates and template.generate is False:
        # No pod is left to remove the policy that the template had before it opted out.
        wanted = _wants_policy(replace(template, generate=None), install)
    if wanted is NO:
        return None
    match, doubt = _match(template, install)
    doubt = _UNSEEN_FLAG if wanted is MAYBE else doubt or install.generation_doubt
    if not install.generates:
        doubt = "no pod generates now, but policies that were generated before stay in the cluster"
    elif not template.has_rego and install.flag(DRIVER_FLAG) == "false":
        if install.behaviour.driver_off_unbinds:
            return None
        doubt = "the template no longer loads, but a policy that was generated before stays in the cluster"
    failure_policy = template.failure_policy or install.flag(FAILURE_POLICY_FLAG) or install.behaviour.failure_policy
    policy = Policy(
        kind=POLICY_KIND,
        name=policy_name(template.kind),
        match=match,
        fails_closed=MAYBE if has_placeholder(failure_policy) else Tri.of(failure_policy != "Ignore"),
        param_kind=ParamKind(CONSTRAINT_GROUP, "v1beta1", template.kind),
        place=template.place,
    )
    return policy, doubt


def _wants_policy(template: Template, install: Install) -> Tri:
    generation = install.behaviour.generation
    if not template.has_cel or generation == "none":
        return NO
    if generation == "label":
        mode = install.flag("vap-enforcement")
        return Tri.of(
            template.use_vap != "no" if mode == "VAP_DEFAULT" else mode != "NONE" and template.use_vap == "yes"
        )
    return install.is_on(TEMPLATES_FLAG) if template.generate is None else Tri.of(template.generate)


def _match(template: Template, install: Install) -> tuple[Match, str]:
    if install.is_on(SYNC_FLAG) is NO:
        return _WILDCARD, ""
    if install.webhook is None and install.in_input:
        return _WILDCARD, ""
    copied = install.webhook.match if install.webhook else stock_match(install.namespace)
    # Gatekeeper loses each rule's scope when it converts the policy to v1.
    rules = [rule._replace(scope="*", operations=_overlap(rule, template)) for rule in copied.rules]
    if not all(rule.operations for rule in rules):
        return (copied, "the template's operations fit no webhook rule, so an earlier policy may stay as it was")
    return replace(copied, rules=tuple(rules)), ""


def _overlap(rule: Rule, template: Template) -> tuple[str, ...]:
    if not template.operations or "*" in template.operations:
        return rule.operations
    return tuple(op for op in template.operations if op in rule.operations or "*" in rule.operations)


def predict_binding(constraint: Constraint, install: Install, doubt: str) -> Binding | None:
    document = constraint.document
    wanted, why = _wants_binding(constraint, install)
    if wanted is NO:
        return None
    kind = f"{document.kind.lower()}-" if install.behaviour.kind_in_binding_name else ""
    return Binding(
        policy_kind=POLICY_KIND,
        name=f"gatekeeper-{kind}{document.name}",
        policy_name=policy_name(document.kind),
        match=constraint.match,
        param_ref=ParamRef(document.name, "", None, deny_when_missing=False),
        actions=tuple(_ACTIONS[a] for a in constraint.scoped_actions or (constraint.action,) if a in _ACTIONS),
        place=Place(document),
        doubt=doubt or (why if wanted is MAYBE else ""),
    )


def _wants_binding(constraint: Constraint, install: Install) -> tuple[Tri, str]:
    behaviour = install.behaviour
    actions = constraint.scoped_actions or (constraint.action,)
    if set(actions) == {"dryrun"} and not behaviour.dryrun_binds:
        return NO, ""
    if behaviour.generation == "label":
        return Tri.of(constraint.document.labels.get(USE_VAP_LABEL) != "no"), ""
    if constraint.scoped_actions:
        return YES, ""
    wanted = NO if constraint.action == "scoped" else install.is_on(BINDINGS_FLAG)
    withdrawn = constraint.action == "scoped" or BINDINGS_FLAG in install.flags
    if wanted is NO and withdrawn and not behaviour.withdraws_bindings:
        return (MAYBE, "this version makes no new binding, but leaves one that it made before; delete it by hand")
    return wanted, _UNSEEN_FLAG
