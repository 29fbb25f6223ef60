"""Turns one Kubewarden policy into the webhook that the controller registers for it."""

from dataclasses import replace

from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import MATCH_KEYS, read_conditions, read_fails_closed, read_match
from vaplint.model.documents import Document
from vaplint.model.gates import Generated, Webhook
from vaplint.model.matching import Match, Requirement
from vaplint.model.objects import NAMESPACE_NAME_LABEL, ObjectName
from vaplint.settings.data import read_rules

_INSIDE = "allowInsideAdmissionControllerNamespace"


def is_namespaced(policy: Document) -> bool:
    return bool(read_rules("kubewarden")["policies"][policy.kind]["namespaced"])


def configuration_names(policy: Document) -> list[str]:
    """Returns each name that some version gives to the policy's webhook configuration."""
    patterns = read_rules("kubewarden")["policies"][policy.kind]["names"]
    return [pattern.format(namespace=policy.namespace or "default", name=policy.name) for pattern in patterns]


def webhook_for(fields: Fields, made: Generated) -> Webhook | None:
    """Returns None for a policy without rules, which is a patch or matches nothing."""
    facts, policy, spec = read_rules("kubewarden"), fields.place.document, fields.child("spec")
    spec.refuse_misspellings(
        "rules", "failurePolicy", "timeoutSeconds", "timeoutEvalSeconds", "matchConditions", *MATCH_KEYS
    )
    match = _match(spec, made.namespace)
    if not match.rules:
        return None
    name = configuration_names(policy)[0]
    mutating = facts["policies"][policy.kind]["may_mutate"] and spec.optional("mutating", bool)
    return Webhook(
        kind="MutatingWebhookConfiguration" if mutating else "ValidatingWebhookConfiguration",
        configuration=name,
        name=name + facts["webhook_suffix"],
        match=match,
        fails_closed=read_fails_closed(spec),
        conditions=read_conditions(spec),
        timeout=spec.optional("timeoutSeconds", int) or facts["timeout"],
        service=ObjectName(
            made.namespace, facts["server"]["prefix"] + spec.text("policyServer", facts["server"]["default"])
        ),
        place=spec.place.at("failurePolicy" if "failurePolicy" in spec.data else "rules"),
        generated=replace(made, source=policy, remedies=_remedies(spec), attempts=_attempts(spec)),
    )


def _match(spec: Fields, own_namespace: str) -> Match:
    policy, match = spec.place.document, read_match(spec, "rules")
    if is_namespaced(policy):
        only = Requirement(NAMESPACE_NAME_LABEL, "In", (policy.namespace or "default",))
        rules = tuple(rule._replace(scope="Namespaced") for rule in match.rules)
        return replace(match, rules=rules, namespace_selector=(only,))
    if spec.optional(_INSIDE, bool):
        return match
    outside = Requirement(NAMESPACE_NAME_LABEL, "NotIn", (own_namespace,))
    return replace(match, namespace_selector=(outside, *match.namespace_selector))


def _remedies(spec: Fields) -> tuple[str, ...]:
    policy = spec.place.document
    fields = "spec.matchConditions" if is_namespaced(policy) else "spec.namespaceSelector or spec.matchConditions"
    return (
        *([f"remove spec.{_INSIDE} from {policy.kind} {policy.name}"] if spec.data.get(_INSIDE) else ()),
        f"exclude the boot requests with {fields} of {policy.kind} {policy.name}",
        "set its spec.failurePolicy: Ignore; what it checks is then admitted while its policy server is down",
    )


def _attempts(spec: Fields) -> tuple[str, ...]:
    monitors = spec.text("mode") == "monitor"
    return ("mode: monitor does not help, because the policy server must still answer",) if monitors else ()
