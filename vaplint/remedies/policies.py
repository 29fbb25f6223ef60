"""Remedies for a policy that the user wrote. Each only narrows it, but for `ignore`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from vaplint.admission import NamespaceLabels, matches
from vaplint.admission.rule_sets import intersections
from vaplint.engines.webhook_editor import exclude_namespaces
from vaplint.kinds.manifests import requirement_data, rule_data
from vaplint.model.changes import Change, Remedy
from vaplint.model.documents import Place
from vaplint.model.gates import BoundPolicy
from vaplint.model.matching import Match
from vaplint.model.requests import BootRequest
from vaplint.model.text import listed
from vaplint.model.tri import NO
from vaplint.remedies import exclusions


def remedies(
    gate: BoundPolicy, requests: Sequence[BootRequest], labels: NamespaceLabels, selected: Sequence[Match]
) -> Iterator[Remedy]:
    """`selected` has what the policy's bindings select, in every cluster that receives it."""
    wrong = [b.place.at("paramRef", "namespace") for b in gate.bindings if b.param_ref and b.param_ref.namespace]
    if wrong and gate.params and gate.params.namespaced is False:
        yield Remedy("param", [Change(place, "remove") for place in wrong], "remove paramRef.namespace")
    narrowed = _narrowed(gate.match, selected)
    narrowing = list(_changes(gate.place, gate.match, narrowed))
    advice = "narrow the policy's own matchConstraints to what its bindings select"
    left = [request for request in requests if matches(narrowed, request, labels) is not NO]
    if narrowing and not left:
        yield Remedy("narrow", narrowing, advice)
    if narrowing and left:
        rest = _excluding(gate.place, left)
        yield replace(rest, changes=[*narrowing, *rest.changes], advice=f"{advice}, and {rest.advice}")
    if requests:
        yield _excluding(gate.place, requests)
    yield Remedy(
        "ignore",
        [Change(gate.place.parent().at("failurePolicy"), "set", "Ignore")],
        "set failurePolicy: Ignore",
        "requests are then admitted whenever the policy cannot be evaluated",
        by_name_only="it turns the gate fail-open",
    )


def _excluding(place: Place, requests: Sequence[BootRequest]) -> Remedy:
    names, rest = exclusions.split_by_namespace(requests)
    rules = (Change(place.at("excludeResourceRules"), "append", rule_data(r)) for r in exclusions.excluding_rules(rest))
    steps = [exclusions.selector_advice(names)] if names else []
    steps += [f"add {listed(sorted(r.path for r in rest), 6)} to its excludeResourceRules"] if rest else []
    return Remedy("exclude", [*exclude_namespaces(place, names), *rules], ", and ".join(steps))


def _narrowed(own: Match, selected: Sequence[Match]) -> Match:
    """Only what every binding asks for can move to the policy."""
    shared: dict[str, Any] = {}
    for field in ("namespace_selector", "object_selector", "excluded"):
        present, (first, *others) = getattr(own, field), (getattr(match, field) for match in selected)
        shared[field] = (*present, *(t for t in first if t not in present and all(t in terms for terms in others)))
    if any(match.equivalent != own.equivalent for match in selected):
        return replace(own, **{**shared, "excluded": own.excluded})
    rules = own.rules
    if all(match.rules for match in selected):
        rules = intersections(own.rules, [rule for match in selected for rule in match.rules]) or own.rules
    return replace(own, rules=rules, **shared)


def _changes(place: Place, old: Match, new: Match) -> Iterator[Change]:
    if new.rules != old.rules:
        yield Change(place.at("resourceRules"), "set", list(map(rule_data, new.rules)))
    for rule in new.excluded[len(old.excluded) :]:
        yield Change(place.at("excludeResourceRules"), "append", rule_data(rule))
    for key, before, after in (
        ("namespaceSelector", old.namespace_selector, new.namespace_selector),
        ("objectSelector", old.object_selector, new.object_selector),
    ):
        for term in after[len(before) :]:
            yield Change(place.at(key, "matchExpressions"), "append", requirement_data(term))
