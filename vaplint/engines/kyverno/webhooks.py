"""Each Kyverno policy's share of the resource webhooks."""

from collections import defaultdict
from dataclasses import replace

from vaplint.engines.kyverno.install import Install
from vaplint.engines.kyverno.rules import resource_filters, rules_of
from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import read_conditions, read_fails_closed, read_match
from vaplint.model.documents import Document, Place, dig
from vaplint.model.gates import Generated, Webhook
from vaplint.model.matching import Condition, Match, Rule
from vaplint.model.objects import ObjectName
from vaplint.model.tri import NO, YES, Tri
from vaplint.settings.data import read_rules

_AUTOGEN = "pod-policies.kyverno.io/autogen-controllers"
_EXCLUDE_BOOTSTRAP = Condition("bootstrap", "!(request.resource.resource in ['nodes', 'certificatesigningrequests'])")
_PHASES = {
    "validate": ("validate",),
    "generate": ("validate",),
    "mutate": ("mutate",),
    "verifyImages": ("mutate", "validate"),
}


def describe(install: Install, policy: Document | None) -> Generated:
    return Generated(
        by="Kyverno",
        source=policy,
        release=install.release,
        namespace=install.namespace,
        remedies=(
            "take the boot requests' kinds out of the Kyverno policy's match; its exclude acts only inside Kyverno",
            "exclude them with spec.webhookConfiguration.matchConditions on that policy",
            "set its failurePolicy to Ignore; what it checks is then admitted while Kyverno is down",
        ),
    )


def webhooks_for(policy: Fields, install: Install) -> list[Webhook]:
    spec, facts = policy.child("spec"), read_rules("kyverno")
    if spec.optional("admission", bool) is False or dig(spec.data, "evaluation", "admission", "enabled") is False:
        return []
    settings = spec.child("webhookConfiguration")
    closed = read_fails_closed(settings if settings.text("failurePolicy") else spec)
    timeout = settings.optional("timeoutSeconds", int) or spec.optional("webhookTimeoutSeconds", int)
    if phase := facts["cel_policies"].get(policy.place.document.kind):
        matches = {phase: read_match(spec.child("matchConstraints"))}
        conditions, place = read_conditions(spec), spec.place.at("matchConstraints")
    else:
        matches = _matches(policy)
        conditions, place = read_conditions(settings), spec.place.at("rules")
    return [
        replace(_webhook(phase, match, closed, place, install, conditions), timeout=timeout or facts["timeout"])
        for phase, match in matches.items()
    ]


def catch_all(install: Install, place: Place) -> list[Webhook]:
    everything = Match((Rule(("*",), ("*",), ("*",), ("*/*",)),))
    bare = replace(install, namespace_selector=(), object_selector=())
    return [_webhook(phase, everything, YES, place, bare, ()) for phase in ("validate", "mutate")]


def _matches(policy: Fields) -> dict[str, Match]:
    document, facts = policy.place.document, read_rules("kyverno")
    named = document.annotations.get(_AUTOGEN, "all")
    controllers = [kind for kind in facts["pod_controllers"] if named == "all" or kind in named.split(",")]
    rules: dict[str, list[Rule]] = defaultdict(list)
    for rule in policy.child("spec").children("rules"):
        for phase in {phase for key, phases in _PHASES.items() if rule.data.get(key) for phase in phases}:
            operations = tuple(facts["webhooks"][phase]["operations"])
            rules[phase] += rules_of(resource_filters(rule), operations, controllers)
    scope = "Namespaced" if document.kind == "Policy" else "*"
    return {phase: Match(tuple(replace(rule, scope=scope) for rule in own)) for phase, own in sorted(rules.items())}


def _webhook(
    phase: str, match: Match, closed: Tri, place: Place, install: Install, conditions: tuple[Condition, ...]
) -> Webhook:
    facts = read_rules("kyverno")
    entry = facts["webhooks"][phase]
    closed = NO if install.forces_ignore else closed
    real_name = f"{entry['name']}-{'ignore' if closed is NO else 'fail'}"
    excluding = (_EXCLUDE_BOOTSTRAP,) if install.excludes_bootstrap and closed is not NO else ()
    return Webhook(
        kind=entry["kind"],
        configuration=entry["configuration"],
        name=f"{real_name}/{place.document.name}",
        part_of=real_name,
        match=replace(
            match,
            excluded=(),
            namespace_selector=(*install.namespace_selector, *match.namespace_selector),
            object_selector=(*install.object_selector, *match.object_selector),
        ),
        fails_closed=closed,
        conditions=(*(conditions or install.conditions), *excluding),
        service=ObjectName(install.namespace, facts["service"]),
        place=place,
        generated=describe(install, place.document),
        doubt=install.doubt,
    )
