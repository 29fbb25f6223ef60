"""Whether a gate's rules and selectors take in a request."""

from collections.abc import Mapping
from functools import lru_cache

from vaplint.admission.selectors import among, selects
from vaplint.model.gates import Gate, Webhook
from vaplint.model.matching import Match, Rule, Selector, has_placeholder
from vaplint.model.objects import NAMESPACE_NAME_LABEL, Labels
from vaplint.model.requests import BootRequest, Shape
from vaplint.model.tri import MAYBE, NO, YES, Tri, any_of

NamespaceLabels = Mapping[str, Labels]

_POLICY_RESOURCES = frozenset(
    ("admissionregistration.k8s.io", f"{action}admission{noun}")
    for action in ("validating", "mutating")
    for noun in ("policies", "policybindings")
)
_HIDDEN_FROM_WEBHOOKS = _POLICY_RESOURCES | {
    ("admissionregistration.k8s.io", "validatingwebhookconfigurations"),
    ("admissionregistration.k8s.io", "mutatingwebhookconfigurations"),
}
_HIDDEN_FROM_POLICIES = _POLICY_RESOURCES | {
    ("authentication.k8s.io", "selfsubjectreviews"),
    ("authentication.k8s.io", "tokenreviews"),
    ("authorization.k8s.io", "localsubjectaccessreviews"),
    ("authorization.k8s.io", "selfsubjectaccessreviews"),
    ("authorization.k8s.io", "selfsubjectrulesreviews"),
    ("authorization.k8s.io", "subjectaccessreviews"),
}


def reaches(gate: Gate, request: BootRequest, namespaces: NamespaceLabels) -> Tri:
    """Whether the gate's own rules and selectors match, before bindings and conditions."""
    hidden = _HIDDEN_FROM_WEBHOOKS if isinstance(gate, Webhook) else _HIDDEN_FROM_POLICIES
    if not gate.match.rules or (request.group, request.resource) in hidden:
        return NO
    if request.operation == "DELETE" and gate.id.kind == "MutatingAdmissionPolicy":
        return NO  # even under the operation `*`
    if isinstance(gate, Webhook) and request.admission_namespace in gate.spared:
        return NO
    return matches(gate.match, request, namespaces)


def matches(match: Match, request: BootRequest, namespaces: NamespaceLabels) -> Tri:
    """No rules at all match everything, as in a binding."""
    answer = _any_rule(match.rules, request, match.equivalent) if match.rules else YES
    if answer is NO:
        return NO
    if match.namespace_selector:
        answer &= selects_namespace(match.namespace_selector, request, namespaces)
    if match.excluded:
        answer &= ~_any_rule(match.excluded, request, match.equivalent)
    if match.object_selector:
        answer &= selects(match.object_selector, request.labels, request.varying_labels)
    return answer


def selects_namespace(selector: Selector, request: BootRequest, namespaces: NamespaceLabels) -> Tri:
    name = request.admission_namespace
    if not selector or name == "":
        return YES
    if name is None:
        return selects(selector, request.labels, (*request.varying_labels, NAMESPACE_NAME_LABEL))
    labels = namespaces.get(name, {})
    if request.is_namespace and request.operation in ("CREATE", "UPDATE") and not request.subresource:
        # The object sent is what counts here, and not the one stored.
        if request.labels is None:
            return selects(selector, {NAMESPACE_NAME_LABEL: name}, ("*",))
        labels = request.labels
    return selects(selector, {**labels, NAMESPACE_NAME_LABEL: name})


def _any_rule(rules: tuple[Rule, ...], request: BootRequest, equivalent: bool) -> Tri:
    answer = NO
    for rule in rules:
        fits = _fits_shape(rule, request.shape, equivalent)
        if fits is not NO:
            answer |= fits & _names_object(rule.names, request)
    return answer


@lru_cache(maxsize=65536)
def _fits_shape(rule: Rule, shape: Shape, equivalent: bool) -> Tri:
    if rule.scope != "*" and (rule.scope == "Namespaced") != shape.namespaced:
        return NO
    return (
        _listed(shape.group, rule.groups)
        & any_of(_names_resource(pattern, shape) for pattern in rule.resources)
        & _listed(shape.operation, rule.operations)
        & any_of(_listed(version, rule.versions) for version in (shape.versions if equivalent else shape.versions[:1]))
    )


def _listed(value: str, candidates: tuple[str, ...]) -> Tri:
    return YES if "*" in candidates else among(value, candidates)


def _names_resource(pattern: str, shape: Shape) -> Tri:
    resource, _, subresource = pattern.partition("/")
    if resource in ("*", shape.resource) and subresource in ("*", shape.subresource):
        return YES
    return MAYBE if has_placeholder(pattern) else NO


def _names_object(names: tuple[str, ...], request: BootRequest) -> Tri:
    if not names:
        return YES
    if request.name is not None:
        return among(request.name, names)
    fitting = any(name.startswith(request.name_prefix) or has_placeholder(name) for name in names)
    return MAYBE if fitting else NO


def may_reach(gate: Gate, request: BootRequest) -> bool:
    """Whether a rule could take in this request under some name and labels. A quick first test."""
    return _may_fit(gate.match.rules, request.shape)


@lru_cache(maxsize=4096)
def shapes_in_reach(rules: tuple[Rule, ...], shapes: frozenset[Shape]) -> frozenset[Shape]:
    """Makes the same test for many requests at once. Clusters mostly have the same rules and the same requests."""
    return frozenset(shape for shape in shapes if _may_fit(rules, shape))


def _may_fit(rules: tuple[Rule, ...], shape: Shape) -> bool:
    return any(_fits_shape(rule, shape, True) is not NO for rule in rules)
