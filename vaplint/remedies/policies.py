"""Remedies for a policy that the user wrote. Each only narrows it, but for `ignore`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from vaplint.admission import NamespaceLabels, matches
from vaplint.engines.webhook_editor import exclude_namespaces
from vaplint.kinds.manifests import requirement_data, rule_data
from vaplint.model.changes import Change, Remedy
from vaplint.model.documents import Place
from vaplint.model.gates import BoundPolicy
from vaplint.model.matching import Match, Rule
from vaplint.model.requests import BootRequest
from vaplint.model.tri import NO
from vaplint.remedies import exclusions


def remedies(gate: BoundPolicy, requests: Sequence[BootRequest], labels: NamespaceLabels) -> Iterator[Remedy]:
    if gate.params and gate.params.namespaced is False:
        wrong = [b.place.at("paramRef", "namespace") for b in gate.bindings if b.param_ref and b.param_ref.namespace]
        yield Remedy("param", [Change(place, "remove") for place in wrong], "removed paramRef.namespace", "nothing")
    narrowed = narrowed_to_bindings(gate)
    narrowing = list(_changes(gate.place, gate.match, narrowed))
    yield Remedy("narrow", narrowing, "narrowed it to what its bindings select", "nothing")
    names, rest = exclusions.split_by_namespace(r for r in requests if matches(narrowed, r, labels) is not NO)
    excluded = gate.place.at("excludeResourceRules")
    yield Remedy(
        "exclude",
        [
            *narrowing,
            *exclude_namespaces(gate.place, names),
            *(Change(excluded, "append", rule_data(rule)) for rule in exclusions.excluding_rules(rest)),
        ],
        "excluded the boot requests from its matchConstraints",
        exclusions.unchecked(names, rest),
    )
    yield Remedy(
        "ignore",
        [Change(gate.place.parent().at("failurePolicy"), "set", "Ignore")],
        "set failurePolicy: Ignore",
        "it admits every request on which it cannot be evaluated",
        by_name_only="it turns the gate fail-open",
    )


def narrowed_to_bindings(gate: BoundPolicy) -> Match:
    """Only what every binding asks for can move to the policy."""
    own, others = gate.match, [binding.match for binding in gate.bindings]
    shared: dict[str, Any] = {
        field: (
            *getattr(own, field),
            *(
                t
                for t in getattr(others[0], field)
                if t not in getattr(own, field) and all(t in getattr(m, field) for m in others)
            ),
        )
        for field in ("namespace_selector", "object_selector", "excluded")
    }
    if any(other.equivalent != own.equivalent for other in others):
        return replace(own, **{**shared, "excluded": own.excluded})
    rules = own.rules
    if all(other.rules for other in others):
        pairs = product(own.rules, (rule for other in others for rule in other.rules))
        rules = tuple(dict.fromkeys(filter(None, (_both(*pair) for pair in pairs)))) or own.rules
    return replace(own, rules=rules, **shared)


def _both(first: Rule, second: Rule) -> Rule | None:
    scopes = _common((first.scope,), (second.scope,))
    names = _common(first.names or ("*",), second.names or ("*",))
    resources = dict.fromkeys(filter(None, (_resource(*pair) for pair in product(first.resources, second.resources))))
    rule = Rule(
        _common(first.operations, second.operations),
        _common(first.groups, second.groups),
        _common(first.versions, second.versions),
        tuple(resources),
        "".join(scopes),
        () if names == ("*",) else names,
    )
    return rule if all((rule.operations, rule.groups, rule.versions, resources, scopes, names)) else None


def _common(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return second if "*" in first else first if "*" in second else tuple(word for word in first if word in second)


def _resource(first: str, second: str) -> str:
    parts = [_common((a,), (b,)) for a, b in zip(first.partition("/")[::2], second.partition("/")[::2], strict=True)]
    return f"{parts[0][0]}/{parts[1][0]}".rstrip("/") if all(parts) else ""


def _changes(place: Place, old: Match, new: Match) -> Iterator[Change]:
    if new.rules != old.rules:
        yield Change(place.at("resourceRules"), "set", list(map(rule_data, new.rules)))
    for rule in new.excluded[len(old.excluded) :]:
        yield Change(place.at("excludeResourceRules"), "append", rule_data(rule))
    for key, before, after in (
        ("namespaceSelector", old.namespace_selector, new.namespace_selector),
        ("objectSelector", old.object_selector, new.object_selector),
    ):
        yield from (
            Change(place.at(key, "matchExpressions"), "append", requirement_data(t)) for t in after[len(before) :]
        )
