"""Makes the Policy that a PolicyGenerator wraps around the objects of its manifests."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from typing import Any

from vaplint.model.documents import Document, Place, dig, text_at
from vaplint.model.locations import KeyPath
from vaplint.model.records import record
from vaplint.settings.data import read_rules
from vaplint.sources.inner import with_field
from vaplint.sources.render.origins import AssembledOrigin
from vaplint.sources.render.policy_generator.config import GROUP, Generator, Manifest, Policy, Settings, switch_at

RAW = "object-templates-raw"
_ENGINES: Mapping[str, Any] = read_rules("policy-generator")
Member = tuple[Manifest, Document]


@record(eq=False)
class _Template:
    data: Mapping[str, Any]
    parts: Mapping[KeyPath, Place] = field(default_factory=dict)  # where the user's objects in it are written


def policy_of(generator: Generator, policy: Policy, members: Sequence[Member], doubt: str) -> Document:
    """`members` are the objects of its manifests."""
    templates = [*_templates(policy, members), *_reports(policy, members)]
    spec = {
        "disabled": policy.switch("disabled"),
        "policy-templates": [{"objectDefinition": own.data} for own in templates],
    }
    actions = {str(action) for own in templates if (action := dig(own.data, "spec", "remediationAction"))}
    if len(actions) == 1:
        action = actions.pop()
        spec["remediationAction"] = "inform" if action.lower() == "informonly" else action
    data = generator.object("Policy", policy.name, spec=spec)
    for key, setting in (("annotations", "policyAnnotations"), ("labels", "policyLabels")):
        data = with_field(data, "metadata", key, policy.get(setting, {}))
    parts = {
        ("spec", "policy-templates", number, "objectDefinition", *keys): place
        for number, own in enumerate(templates)
        for keys, place in own.parts.items()
    }
    return Document(data, AssembledOrigin(policy.place, parts=parts), doubt=doubt)


def _templates(policy: Policy, members: Sequence[Member]) -> Iterator[_Template]:
    uses: Counter[str] = Counter()

    def name_for(manifests: Sequence[Manifest]) -> str:
        name = next(filter(None, (text_at(own.place, "name") for own in manifests)), policy.name)
        uses[name] += 1
        return f"{name}{uses[name]}" if uses[name] > 1 else name

    together: list[Member] = []
    for manifest, document in members:
        if isinstance(text := document.data.get(RAW), str):
            data = _configuration_policy(name_for([manifest]), manifest, {RAW: text})
            yield _Template(data, {("spec", RAW): Place(document, (RAW,))})
        elif _needs_no_wrapper(document, policy):
            yield _Template(_definition(manifest, document), {(): Place(document)})
        elif _consolidates(policy):
            together.append((manifest, document))
        else:
            yield _wrapping(name_for([manifest]), manifest, [(manifest, document)])
    if together:
        yield _wrapping(name_for([manifest for manifest, _ in together]), policy, together)


def _consolidates(policy: Policy) -> bool:
    """At each level, `consolidateManifests` decides. Without it, `orderManifests` keeps the manifests apart."""
    own_order, default_order = (switch_at(place, "orderManifests", takes_words=True) for place in policy.places)
    orders = (default_order if own_order is None else own_order, default_order)
    for place, is_ordered in zip(policy.places, orders, strict=True):
        if (stated := switch_at(place, "consolidateManifests", takes_words=False)) is not None:
            return bool(stated)
        if is_ordered:
            return False
    return True


def _needs_no_wrapper(document: Document, policy: Policy) -> bool:
    if setting := _ENGINES["unwrapped_without"].get(document.group):
        return not policy.switch(setting, default=True)
    return document.group == GROUP and document.kind.endswith("Policy")


def _definition(manifest: Manifest, document: Document) -> Mapping[str, Any]:
    if (override := _ENGINES["overrides"].get(document.group)) and (value := manifest.get(override["setting"])):
        return with_field(document.data, "spec", override["field"], value)
    return document.data


def _wrapping(name: str, settings: Settings, members: Sequence[Member]) -> _Template:
    templates = [
        {"complianceType": own.get("complianceType", "musthave"), "objectDefinition": _definition(own, document)}
        for own, document in members
    ]
    parts: dict[KeyPath, Place] = {
        ("spec", "object-templates", number, "objectDefinition"): Place(document)
        for number, (_, document) in enumerate(members)
    }
    return _Template(_configuration_policy(name, settings, {"object-templates": templates}), parts)


def _configuration_policy(name: str, settings: Settings, fields: Mapping[str, Any]) -> dict[str, Any]:
    spec = {"remediationAction": settings.get("remediationAction", "inform"), **fields}
    if selector := settings.get("namespaceSelector"):
        spec["namespaceSelector"] = selector
    return {"apiVersion": f"{GROUP}/v1", "kind": "ConfigurationPolicy", "metadata": {"name": name}, "spec": spec}


def _reports(policy: Policy, members: Sequence[Member]) -> Iterator[_Template]:
    """Stands for the templates that report an engine's violations. As they inform, the Policy does not enforce all."""
    for setting, kinds in _ENGINES["reports"].items():
        if policy.switch(setting, default=True) and any(_is_among(document, kinds) for _, document in members):
            yield _Template(_configuration_policy(f"{policy.name}-{setting.lower()}", Settings(()), {}))


def _is_among(document: Document, kinds: Mapping[str, Sequence[str]]) -> bool:
    return not {document.kind, "*"}.isdisjoint(kinds.get(document.api_version, ()))
