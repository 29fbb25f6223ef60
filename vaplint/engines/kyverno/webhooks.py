"""Each Kyverno policy's share of the resource webhooks."""

from collections.abc import Iterator
from dataclasses import replace

from vaplint.engines.kyverno.cel_policies import autogen_rules, cel_conditions, cel_match
from vaplint.engines.kyverno.install import Install
from vaplint.engines.kyverno.rules import webhook_rules
from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import read_conditions, read_fails_closed
from vaplint.model.documents import Document, Place, dig
from vaplint.model.gates import Generated, Webhook
from vaplint.model.matching import Condition, Match, Rule
from vaplint.model.objects import ObjectName
from vaplint.model.tri import NO, YES, Tri
from vaplint.settings.data import read_rules
from vaplint.settings.versions import show

_EXCLUDE_BOOTSTRAP = Condition("bootstrap", "!(request.resource.resource in ['nodes', 'certificatesigningrequests'])")
_LONGEST_TIMEOUT = 30


def describe(install: Install, policy: Document | None) -> Generated:
    is_cel = policy is not None and policy.group != "kyverno.io"
    conditions = "spec.matchConditions" if is_cel else "spec.webhookConfiguration.matchConditions"
    has_conditions = is_cel or install.versions.has("webhookConfiguration.matchConditions")
    return Generated(
        by="Kyverno",
        version=show(install.versions.app) if install.versions.app else "",
        source=policy,
        release=install.release,
        namespace=install.namespace,
        remedies=(
            "take the boot requests' kinds out of the Kyverno policy's match; most exclusions act only inside Kyverno",
            *([f"exclude them with {conditions} on that policy"] if has_conditions else []),
            "set its failurePolicy to Ignore; what it checks is then admitted while Kyverno is down",
        ),
    )


def webhooks_for(policy: Fields, install: Install) -> list[Webhook]:
    is_cel = policy.place.document.kind in read_rules("kyverno")["cel_policies"]
    return [webhook for webhook in (_of_cel if is_cel else _of_rules)(policy, install) if webhook.match.rules]


def catch_all(install: Install, place: Place) -> list[Webhook]:
    """Returns the webhooks that stand in for all others when autoUpdateWebhooks is off. They always fail closed."""
    bare = replace(install, namespace_selector=(), object_selector=(), config_gap=None)
    return [
        _webhook(
            phase, own["name"], Match((Rule(tuple(own["operations"]), ("*",), ("*",), ("*/*",)),)), YES, place, bare
        )
        for phase, own in read_rules("kyverno")["webhooks"].items()
    ]


def with_selectors_of_peers(webhooks: list[Webhook]) -> Iterator[Webhook]:
    """Yields the other forms that a shared webhook may take, in versions that give it one policy's selectors."""
    shared = [w for w in webhooks if w.place.document.group != "kyverno.io" and "-finegrained-" not in w.part_of]
    for own in shared:
        selectors = own.match.namespace_selector, own.match.object_selector
        peers = {
            (peer.match.namespace_selector, peer.match.object_selector): peer.place.document.name
            for peer in shared
            if peer.place.document.kind == own.place.document.kind
        }
        for (namespaces, objects), name in peers.items():
            if not (set(selectors[0]) <= set(namespaces) and set(selectors[1]) <= set(objects)):
                yield replace(
                    own,
                    name=f"{own.name}+{name}",
                    match=replace(own.match, namespace_selector=namespaces, object_selector=objects),
                    doubt=f"this version of Kyverno may give the webhook the selectors of policy {name}",
                )


def _of_rules(policy: Fields, install: Install) -> Iterator[Webhook]:
    spec, has = policy.child("spec"), install.versions.has
    if spec.optional("admission", bool) is False and has("admission"):
        return
    given = spec.child("webhookConfiguration")
    settings = Fields(given.place, {k: v for k, v in given.data.items() if _has_setting(install, k)})
    closed = read_fails_closed(settings if settings.text("failurePolicy") else spec)
    closed = NO if install.is_on("forceFailurePolicyIgnore") else closed
    timeout = settings.optional("timeoutSeconds", int) or spec.optional("webhookTimeoutSeconds", int) or 0
    conditions = read_conditions(settings)
    scope = "Namespaced" if policy.place.document.kind == "Policy" else "*"
    for phase, rules in webhook_rules(policy, install.versions).items():
        match = Match(tuple(rule._replace(scope=scope) for rule in rules))
        name = read_rules("kyverno")["webhooks"][phase]["name"]
        webhook = _webhook(phase, name, match, closed, spec.place.at("rules"), install, bool(conditions))
        yield replace(
            webhook,
            conditions=(*(conditions or install.conditions), *webhook.conditions),
            timeout=min(max(timeout, install.timeout), _LONGEST_TIMEOUT),  # a policy can only raise it
        )


def _has_setting(install: Install, key: str) -> bool:
    feature = f"webhookConfiguration.{key}"
    return feature in read_rules("kyverno")["since"] and install.versions.has(feature)


def _of_cel(policy: Fields, install: Install) -> Iterator[Webhook]:
    spec, facts, versions = policy.child("spec"), read_rules("kyverno"), install.versions
    if dig(spec.data, "evaluation", "admission", "enabled") is False:
        return
    kind = facts["cel_policies"][policy.place.document.kind]
    ignores = kind.get("generates") or (install.is_on("forceFailurePolicyIgnore") and versions.has("cel_force_ignore"))
    closed = NO if ignores else read_fails_closed(spec)
    match, conditions = cel_match(policy, versions), cel_conditions(spec, versions)
    timeout = spec.child("webhookConfiguration").optional("timeoutSeconds", int)
    keeps_digest = dig(spec.data, "validationConfigurations", "mutateDigest") is False
    doubt = install.doubts
    asks = policy.place.document.kind == "MutatingPolicy" and dig(
        spec.data, "autogen", "mutatingAdmissionPolicy", "enabled"
    )
    stays = autogen_rules(spec) or dig(spec.data, "evaluation", "useServerSideApply")
    if asks and not stays and install.is_on("generateMutatingAdmissionPolicy"):
        doubt = doubt or "Kyverno replaces it with a MutatingAdmissionPolicy if the API server serves that kind"
    for phase, name in kind["webhooks"].items():
        if phase == "mutate" and keeps_digest and versions.has("mutates_only_for_digest"):
            continue
        apart = bool(conditions or timeout or not match.equivalent)
        webhook = _webhook(phase, name, match, closed, spec.place.at("matchConstraints"), install, apart)
        yield replace(
            webhook, conditions=(*conditions, *webhook.conditions), timeout=timeout or facts["timeout"], doubt=doubt
        )


def _webhook(
    phase: str, name: str, match: Match, closed: Tri, place: Place, install: Install, apart: bool = False
) -> Webhook:
    """`apart` says that the policy has a webhook to itself."""
    entry, document = read_rules("kyverno")["webhooks"][phase], place.document
    name = f"{name}-{'ignore' if closed is NO else 'fail'}"
    key = [document.namespace] if document.namespace and document.kind.startswith(("Namespaced", "Policy")) else []
    return Webhook(
        kind=entry["kind"],
        configuration=entry["configuration"],
        name="/".join([name, *(key if document.kind != "Policy" else []), document.name]),
        part_of="-".join([name, "finegrained", *key, document.name]) if apart else name,
        match=replace(
            match,
            namespace_selector=(*install.namespace_selector, *match.namespace_selector),
            object_selector=(*install.object_selector, *match.object_selector),
        ),
        fails_closed=closed,
        conditions=(_EXCLUDE_BOOTSTRAP,) if install.is_on("excludeBootstrapResources") and closed is not NO else (),
        timeout=install.timeout,
        service=None if install.flags.get("serverIP") else ObjectName(install.namespace, install.service),
        place=place,
        generated=describe(install, document),
        doubt=install.doubts,
    )
