"""What a gate checked before a change and no longer checks. It may name too much, but never too little."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from vaplint.admission.rule_sets import intersections, uncovered
from vaplint.admission.selectors import selects
from vaplint.model.gates import Gate, Webhook
from vaplint.model.matching import Match, Requirement, Rule, Selector, Writes
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.tri import NO

_STORING = ("CREATE", "UPDATE")


def given_up(before: Gate, after: Gate, skips: Mapping[str, Writes]) -> list[Writes]:
    """`skips` says what known matchConditions leave out. Any other is named by its expression."""
    new = _checked(after)
    lost = [
        writes
        for name, old in _checked(before).items()
        if old.rules
        for writes in _lost(old, new.get(name, Match()), before.match.equivalent and not after.match.equivalent)
    ]
    known = {condition.expression for condition in before.conditions}
    added = [condition.expression for condition in after.conditions if condition.expression not in known]
    lost += (skips.get(expression, Writes(condition_fails=expression)) for expression in added)
    return list(dict.fromkeys(lost))


def checks_nothing(gate: Gate, lost: Sequence[Writes]) -> bool:
    """Says whether nothing is left of a gate without the lost writes. Deletions alone do not count as something."""
    for_everyone = [_in_any_group(writes.rule) for writes in lost if writes.rule and writes == Writes(rule=writes.rule)]
    namespaces = {
        name for writes in lost if writes == Writes(namespaces=writes.namespaces) for name in writes.namespaces
    }

    def is_empty(match: Match) -> bool:
        only = (t.values for t in match.namespace_selector if (t.key, t.operator) == (NAMESPACE_NAME_LABEL, "In"))
        storing = intersections(match.rules, [Rule(_STORING, ("*",), ("*",), ("*/*",))]) or match.rules
        left = (part for rule in storing for part in uncovered(rule, [*match.excluded, *for_everyone]))
        return any(namespaces.issuperset(names) for names in only) or not any(left)

    return bool(lost) and all(map(is_empty, _checked(gate).values()))


def _in_any_group(rule: Rule) -> Rule:
    """Under `apiGroups: ["*"]`, a resource's name is still meant for one group."""
    return rule if any(resource.startswith("*") for resource in rule.resources) else rule._replace(groups=("*",))


def _checked(gate: Gate) -> dict[str, Match]:
    """Returns what the gate checks through each of its bindings. Here no rules match nothing."""
    own = gate.match
    if isinstance(gate, Webhook):
        return {"": own}
    return {
        binding.name: replace(
            own,
            rules=intersections(own.rules, binding.match.rules) if binding.match.rules else own.rules,
            excluded=own.excluded + binding.match.excluded,
            namespace_selector=own.namespace_selector + binding.match.namespace_selector,
            object_selector=own.object_selector + binding.match.object_selector,
        )
        for binding in gate.bindings
    }


def _lost(old: Match, new: Match, loses_versions: bool) -> Iterator[Writes]:
    dropped = [part for rule in old.rules for part in uncovered(rule, () if loses_versions else new.rules)]
    excluded = intersections([rule for rule in new.excluded if rule not in old.excluded], old.rules)
    yield from (Writes(rule=rule) for rule in (*dropped, *excluded) if any(uncovered(rule, old.excluded)))
    for term in new.namespace_selector:
        if (term.key, term.operator) == (NAMESPACE_NAME_LABEL, "NotIn"):
            by_name = tuple(own for own in old.namespace_selector if own.key == term.key)
            if names := tuple(name for name in term.values if selects(by_name, {term.key: name}) is not NO):
                yield Writes(namespaces=names)
        elif not _implies(old.namespace_selector, term):
            yield Writes(namespace_fails=term)
    yield from (Writes(object_fails=term) for term in new.object_selector if not _implies(old.object_selector, term))


def _implies(selector: Selector, term: Requirement) -> bool:
    return any(
        (own.key, own.operator, set(own.values)) == (term.key, term.operator, set(term.values)) for own in selector
    )
