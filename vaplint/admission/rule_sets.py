"""Rules as sets of requests: what two have in common, and whether some contain another."""

from collections.abc import Iterator, Sequence
from itertools import product

from vaplint.model.matching import Rule

_ANY = ("*",)


def intersection(first: Rule, second: Rule) -> Rule | None:
    """Keeps the versions of `first`, since under matchPolicy Equivalent one version stands for all."""
    scopes = _common((first.scope,), (second.scope,))
    names = _common(first.names or _ANY, second.names or _ANY)
    resources = dict.fromkeys(filter(None, (_resource(*pair) for pair in product(first.resources, second.resources))))
    rule = Rule(
        _common(first.operations, second.operations),
        _common(first.groups, second.groups),
        first.versions,
        tuple(resources),
        "".join(scopes),
        () if names == _ANY else names,
    )
    return rule if all((rule.operations, rule.groups, resources, scopes, names)) else None


def intersections(first: Sequence[Rule], second: Sequence[Rule]) -> tuple[Rule, ...]:
    return tuple(dict.fromkeys(filter(None, (intersection(*pair) for pair in product(first, second)))))


def uncovered(rule: Rule, others: Sequence[Rule]) -> Iterator[Rule]:
    """Yields each part of the rule, of one operation, group and resource, that none of the others contains."""
    for operation, group, resource in product(rule.operations, rule.groups, rule.resources):
        part = rule._replace(operations=(operation,), groups=(group,), resources=(resource,))
        if not any(_contains(other, part) for other in others):
            yield part


def _contains(whole: Rule, part: Rule) -> bool:
    common = intersection(part, whole)
    has_versions = "*" in whole.versions or set(part.versions) <= set(whole.versions)
    return (
        has_versions
        and common is not None
        and common._replace(resources=part.resources) == part
        and (part.resources[0] in common.resources)
    )


def _common(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return second if "*" in first else first if "*" in second else tuple(word for word in first if word in second)


def _resource(first: str, second: str) -> str:
    parts = [_common((a,), (b,)) for a, b in zip(first.partition("/")[::2], second.partition("/")[::2], strict=True)]
    return f"{parts[0][0]}/{parts[1][0]}".rstrip("/") if all(parts) else ""
