"""Validating- and MutatingAdmissionPolicies and their bindings, in every API version."""

from vaplint.kinds.fields import Fields, UnresolvedField
from vaplint.kinds.matching import MATCH_KEYS, read_conditions, read_fails_closed, read_match, read_selector
from vaplint.model.gates import Binding, ParamKind, ParamRef, Policy
from vaplint.model.matching import Match, has_placeholder

POLICY_KINDS = ("ValidatingAdmissionPolicy", "MutatingAdmissionPolicy")
BINDING_KINDS = tuple(f"{kind}Binding" for kind in POLICY_KINDS)


def read_policy(fields: Fields) -> Policy | None:
    """None for a patch fragment, to which no default applies."""
    spec, document = fields.child("spec"), fields.place.document
    spec.refuse_misspellings("matchConstraints", "matchConditions", "failurePolicy", "paramKind")
    match = _match(spec.child("matchConstraints"))
    fails_closed = read_fails_closed(spec)
    if not match.rules:
        if spec.child("paramKind").present and spec.data.get("validations"):
            raise spec.fault("matchConstraints.resourceRules is missing")
        return None
    return Policy(
        kind=document.kind,
        name=fields.child("metadata").required("name"),
        match=match,
        fails_closed=fails_closed,
        param_kind=read_param_kind(spec.child("paramKind")),
        conditions=read_conditions(spec),
        place=spec.place.at("matchConstraints"),
        document=document,
    )


def read_binding(fields: Fields) -> Binding | None:
    spec, document = fields.child("spec"), fields.place.document
    spec.refuse_misspellings("policyName", "paramRef", "matchResources", "validationActions")
    binding = Binding(
        policy_kind=document.kind.removesuffix("Binding"),
        name=document.name,
        policy_name=spec.text("policyName"),
        match=_match(spec.child("matchResources")),
        param_ref=read_param_ref(spec.child("paramRef")),
        actions=spec.choices("validationActions", ("Deny", "Warn", "Audit")),
        place=spec.place,
        document=document,
    )
    return binding if binding.policy_name else None


def _match(fields: Fields) -> Match:
    fields.refuse_misspellings("resourceRules", "excludeResourceRules", *MATCH_KEYS)
    return read_match(fields)


def read_param_kind(fields: Fields) -> ParamKind | None:
    if not fields.present:
        return None
    fields.refuse_misspellings("apiVersion", "kind")
    api_version, kind = fields.required("apiVersion"), fields.required("kind")
    if has_placeholder(api_version + kind):
        raise fields.fault("it holds a placeholder", error=UnresolvedField)
    group, _, version = api_version.rpartition("/")
    return ParamKind(group, version, kind)


def read_param_ref(fields: Fields) -> ParamRef | None:
    if not fields.present:
        return None
    fields.refuse_misspellings("name", "namespace", "selector", "parameterNotFoundAction")
    selector = fields.child("selector")
    return ParamRef(
        name=fields.text("name"),
        namespace=fields.text("namespace"),
        selector=read_selector(selector) if selector.present else None,
        deny_when_missing=fields.choice("parameterNotFoundAction", ("Allow", "Deny"), "Deny") == "Deny",
    )
