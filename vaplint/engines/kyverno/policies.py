"""The ValidatingAdmissionPolicy that Kyverno generates from a ClusterPolicy or a ValidatingPolicy."""

from dataclasses import replace

from vaplint.engines.kyverno.cel_policies import autogen_rules
from vaplint.engines.kyverno.install import Install
from vaplint.engines.kyverno.kinds import rules_for
from vaplint.engines.kyverno.rules import (
    ALL_OPERATIONS,
    USER_KEYS,
    has_any,
    match_entries,
    operations_of,
    resource_filters,
)
from vaplint.engines.kyverno.webhooks import describe
from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import read_conditions, read_match, read_selector
from vaplint.kinds.policies import read_param_kind, read_param_ref
from vaplint.model.cluster import Objects
from vaplint.model.documents import Document, dig
from vaplint.model.gates import Binding, ParamRef, Policy
from vaplint.model.matching import Match, Requirement, Rule
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.tri import YES

_KIND = "ValidatingAdmissionPolicy"


def policy_for(fields: Fields, install: Install, exceptions: list[Document]) -> Objects | None:
    """Returns the policy and its binding, or None when Kyverno generates none."""
    kind = fields.place.document.kind
    if not install.is_on("generateValidatingAdmissionPolicy"):
        return None
    if kind == "ValidatingPolicy":
        return _of_validating_policy(fields.child("spec"), install)
    return _of_cluster_policy(fields.child("spec"), install, exceptions) if kind == "ClusterPolicy" else None


def _of_validating_policy(spec: Fields, install: Install) -> Objects | None:
    if not spec.child("autogen", "validatingAdmissionPolicy").optional("enabled", bool) or autogen_rules(spec):
        return None
    policy = Policy(
        kind=_KIND,
        name=f"vpol-{spec.place.document.name}",
        match=read_match(spec.child("matchConstraints")),
        fails_closed=YES,
        param_kind=None,
        conditions=read_conditions(spec),
        place=spec.place.at("matchConstraints"),
    )
    actions = spec.texts("validationActions") or ("Deny",)
    return _bound(policy, None, actions, install, "autogen.validatingAdmissionPolicy.enabled")


def _of_cluster_policy(spec: Fields, install: Install, exceptions: list[Document]) -> Objects | None:
    name, rules = spec.place.document.name, spec.children("rules")
    if len(rules) != 1:
        return None
    rule, cel, opts_in = rules[0], rules[0].child("validate", "cel"), install.versions.has("validate.cel.generate")
    if not cel.data or (opts_in and not cel.optional("generate", bool)):
        return None
    excepting = [
        (own, entry)
        for own in (Fields.of(document).child("spec") for document in exceptions)
        for entry in own.children("exceptions")
        if entry.text("policyName") == name
    ]
    exclusions = [(rule, "exclude"), *((own, "match") for own, _ in excepting)]
    overrides = (
        spec.children("validationFailureActionOverrides"),
        rule.child("validate").children("failureActionOverrides"),
    )
    if (
        any(own.data.get("conditions") is not None or len(entry.texts("ruleNames")) > 1 for own, entry in excepting)
        or any(len(listed) > 1 or (listed and listed[0].texts("namespaces")) for listed in overrides)
        or not _translates(rule, "match", excludes=False)
        or not all(_translates(holder, key, excludes=True) for holder, key in exclusions)
        or not (filters := resource_filters(rule))
    ):
        return None
    last = filters[-1]  # each filter overwrites the selectors of the one before
    namespaces = (Requirement(NAMESPACE_NAME_LABEL, "In", last.texts("namespaces")),)
    policy = Policy(
        kind=_KIND,
        name=f"cpol-{name}" if opts_in else name,
        match=Match(
            rules=_rules(filters, excludes=False),
            excluded=_rules([entry for own in exclusions for entry in resource_filters(*own)], excludes=True),
            namespace_selector=namespaces
            if last.texts("namespaces")
            else read_selector(last.child("namespaceSelector")),
            object_selector=read_selector(last.child("selector")),
        ),
        fails_closed=YES,
        param_kind=read_param_kind(cel.child("paramKind")),
        conditions=read_conditions(rule, "celPreconditions"),
        place=cel.place.at("paramKind"),
    )
    action = dig(rule.data, "validate", "failureAction") or spec.text("validationFailureAction")
    actions = ("Deny",) if str(action).lower() == "enforce" else ("Audit", "Warn")
    switch = "validate.cel.generate" if opts_in else ""
    return _bound(policy, read_param_ref(cel.child("paramRef")), actions, install, switch)


def _bound(policy: Policy, ref: ParamRef | None, actions: tuple[str, ...], install: Install, switch: str) -> Objects:
    document = policy.place.document
    off = f"set {switch}: false in the {document.kind}" if switch else "turn off generateValidatingAdmissionPolicy"
    generated = replace(
        describe(install, document),
        remedies=(
            f"{off}; Kyverno's webhook then enforces it",
            "narrow the rule's match so that it takes in no boot request",
        ),
        attempts=(f"the {document.kind}'s failurePolicy and Kyverno's excluded namespaces do not reach the policy",),
    )
    binding = Binding(
        policy_kind=_KIND,
        name=f"{policy.name}-binding",
        policy_name=policy.name,
        match=Match(),
        param_ref=ref,
        actions=actions,
        place=policy.place.parent(),
        doubt=install.doubt,
    )
    return Objects(policies=(replace(policy, generated=generated),), bindings=(binding,))


def _translates(holder: Fields, key: str, *, excludes: bool) -> bool:
    """Says whether a match or an exclude block is simple enough for Kyverno to translate."""
    block = holder.child(key)
    if len(block.children("all")) > 1 or any(has_any(entry, *USER_KEYS) for entry in match_entries(holder, key)):
        return False
    for listed in (block.children("any"), block.children("all")):
        selects = any(has_any(entry.child("resources"), "selector", "namespaceSelector") for entry in listed)
        if selects and (excludes or len(listed) > 1):
            return False
    for entry in resource_filters(holder, key):
        names = "".join((entry.text("name"), *entry.texts("names"), *entry.texts("namespaces")))
        if "*" in names or "?" in names or has_any(entry, "annotations"):
            return False
        if excludes and entry.texts("kinds") and entry.texts("namespaces"):
            return False
        if any(len(rules_for(kind, ())) != 1 for kind in entry.texts("kinds")):
            return False
    return True


def _rules(filters: list[Fields], *, excludes: bool) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    for entry in filters:
        operations = operations_of(entry, ALL_OPERATIONS)
        names = tuple(filter(None, (*entry.texts("names"), entry.text("name"))))
        for kind in entry.texts("kinds"):
            (rule,) = rules_for(kind, operations)
            # A kind joins the first rule of its API group, and takes that rule's operations and names.
            first = next((own for own in rules if own.groups == rule.groups != ("*",)), None)
            rules.append(first._replace(resources=rule.resources) if first else rule._replace(names=names))
        if excludes and entry.texts("namespaces"):  # this spares the Namespace objects, and nothing in them
            rules.append(Rule(operations, ("",), ("v1",), ("namespaces",), names=entry.texts("namespaces")))
    return tuple(rules)
