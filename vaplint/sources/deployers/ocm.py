"""The Policies and ConfigurationPolicies of Open Cluster Management."""

from dataclasses import replace
from typing import Any

from vaplint.model.documents import Document, Place, dig, items_at, text_at, value_at
from vaplint.model.matching import has_placeholder
from vaplint.model.releases import as_text
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.inner import GO_ACTION, Contents, is_object, with_field
from vaplint.sources.wrapper_table import TABLE, held_in, is_patch

_UNPLACED = "policies with no placement"


def read_policy(document: Document, contents: Contents, context: Context) -> None:
    """A Policy's remediationAction overrides that of its templates, except for InformOnly."""
    disabled = value_at(Place(document), "spec", "disabled")
    if disabled is True:
        return
    doubt = "the Policy may be disabled" if has_placeholder(as_text(disabled)) else ""
    if not _is_placed(document, context):
        # Nothing says that it shares a cluster with the rest of the repository, as in a collection of examples.
        contents.destination = _UNPLACED
    action = document.text_at("spec", "remediationAction")
    for place in held_in(document):
        data = value_at(place)
        passed = TABLE["remediation"].get(text_at(place, "apiVersion").rpartition("/")[0])
        if action and passed and text_at(place, "spec", passed["field"]).lower() != "informonly":
            data = with_field(data, "spec", passed["field"], passed.get(action.lower(), action))
        contents.add(data, place, doubt)


def _is_placed(policy: Document, context: Context) -> bool:
    """Says whether a PlacementBinding names the Policy, or a PolicySet that has it."""
    subjects = {("Policy", policy.name)} | {
        ("PolicySet", own.name)
        for own in context.find("PolicySet", policy.name)
        if policy.name in map(text_at, items_at(Place(own), "spec", "policies"))
    }
    return any(
        (text_at(subject, "kind"), text_at(subject, "name")) in subjects
        for binding in context.find("PlacementBinding", "")
        for subject in items_at(Place(binding), "subjects")
    )


def read_configuration_policy(document: Document, contents: Contents, context: Context) -> None:
    action = document.text_at("spec", "remediationAction")
    if action.lower() != "enforce" and not has_placeholder(action):
        return
    doubt = "its remediationAction is not known" if has_placeholder(action) else ""
    for place in held_in(document):
        unevaluated = ""
        if isinstance(value := value_at(place), str):
            # Its templates look things up in a cluster, so they cannot be evaluated here.
            text, unevaluated = contents.approximated(value, place, GO_ACTION, {})
            templates = list(contents.parsed(text, place))
        else:
            templates = [(value_at(item), item) for item in (items_at(place) if isinstance(value, list) else [place])]
        for template, own in templates:
            _add(template, own, document, contents, doubt or unevaluated)


def _add(template: Any, place: Place, policy: Document, contents: Contents, doubt: str) -> None:
    compliance, data = as_text(dig(template, "complianceType")).lower(), dig(template, "objectDefinition")
    if compliance == "mustnothave":
        return
    if data is None:
        contents.skip(template, place, "this template has no objectDefinition")
        return
    place = place.at("objectDefinition")
    if is_object(data) and is_patch(Document(data, place.document.origin)):
        if contents.shows_gate(data):
            contents.skip(data, place, f"this changes a part of a {data['kind']}, and the result was not judged")
        return
    doubt = doubt or ("its complianceType is not known" if has_placeholder(compliance) else "")
    named = [text_at(item) for item in items_at(Place(policy), "spec", "namespaceSelector", "include")]
    is_spread = dig(data, "kind") in TABLE["namespaced"] and not dig(data, "metadata", "namespace")
    first = len(contents.documents)
    for namespace in [name for name in named if is_spread and not set(name) & set("*?[")] or [""]:
        contents.add(data, place, doubt, namespace)
    contents.documents[first:] = [replace(own, partial=True) for own in contents.documents[first:]]
