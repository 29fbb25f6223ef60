"""The ValidatingAdmissionPolicy that a ClusterPolicy asks for. Only one with a paramKind matters."""

from dataclasses import replace

from vaplint.engines.kyverno.install import Install
from vaplint.engines.kyverno.rules import match_entries, resource_filters, rules_of
from vaplint.engines.kyverno.webhooks import describe
from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import read_selector
from vaplint.kinds.policies import read_param_kind, read_param_ref
from vaplint.model.cluster import Objects
from vaplint.model.gates import Binding, Policy
from vaplint.model.matching import Match, Requirement, Selector
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.tri import YES

_KIND = "ValidatingAdmissionPolicy"


def policy_for(fields: Fields, install: Install) -> Objects | None:
    document, rules = fields.place.document, fields.child("spec").children("rules")
    if document.kind != "ClusterPolicy" or len(rules) != 1 or not install.generates_policies:
        return None
    cel = rules[0].child("validate", "cel")
    param_kind = read_param_kind(cel.child("paramKind"))
    filters, excluded = resource_filters(rules[0]), resource_filters(rules[0], "exclude")
    if not param_kind or not cel.optional("generate", bool) or not _translates(rules[0], filters + excluded):
        return None
    name = f"cpol-{document.name}"
    generated = replace(
        describe(install, document),
        remedies=(
            "set validate.cel.generate: false in the ClusterPolicy; Kyverno's webhook then enforces it",
            "narrow the rule's match so that it takes in no boot request",
        ),
        attempts=("the ClusterPolicy's failurePolicy and Kyverno's excluded namespaces do not reach the policy",),
    )
    match = Match(
        rules=tuple(rules_of(filters, ("CREATE", "UPDATE"), [])),
        excluded=tuple(rules_of(excluded, ("CREATE", "UPDATE"), [])),
        namespace_selector=(
            *_namespaces(filters, "In"),
            *_namespaces(excluded, "NotIn"),
            *_selector(filters, "namespaceSelector"),
        ),
        object_selector=_selector(filters, "selector"),
    )
    place = cel.place.at("paramKind")
    policy = Policy(kind=_KIND, name=name, match=match, fails_closed=YES, param_kind=param_kind, place=place)
    binding = Binding(
        policy_kind=_KIND,
        name=f"{name}-binding",
        policy_name=name,
        match=Match(),
        param_ref=read_param_ref(cel.child("paramRef")),
        actions=("Deny",),
        place=cel.place,
        doubt=install.doubt,
    )
    return Objects(policies=(replace(policy, generated=generated),), bindings=(binding,))


def _translates(rule: Fields, filters: list[Fields]) -> bool:
    entries = (*match_entries(rule, "match"), *match_entries(rule, "exclude"))
    by_user = any(entry.data.get(key) for entry in entries for key in ("subjects", "roles", "clusterRoles"))
    wild = any("*" in name for entry in filters for key in ("names", "namespaces") for name in entry.texts(key))
    return not (by_user or wild or any(entry.data.get("annotations") for entry in filters))


def _namespaces(filters: list[Fields], operator: str) -> Selector:
    names = tuple(name for entry in filters for name in entry.texts("namespaces"))
    return (Requirement(NAMESPACE_NAME_LABEL, operator, names),) if names else ()


def _selector(filters: list[Fields], key: str) -> Selector:
    return tuple(requirement for entry in filters for requirement in read_selector(entry.child(key)))
