"""Turns the `match` of a Kyverno rule into admission rules."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import OPERATIONS
from vaplint.model.matching import Rule
from vaplint.settings.builtin_kinds import built_in_kinds


def match_entries(rule: Fields, key: str) -> list[Fields]:
    match = rule.child(key)
    return [match, *match.children("any"), *match.children("all")]


def resource_filters(rule: Fields, key: str = "match") -> list[Fields]:
    return [entry.child("resources") for entry in match_entries(rule, key) if entry.child("resources").present]


def rules_of(filters: list[Fields], operations: tuple[str, ...], controllers: list[str]) -> Iterator[Rule]:
    """`controllers` are the kinds to which Kyverno extends a rule about pods alone."""
    about_pods = {kind.rpartition("/")[2] for entry in filters for kind in entry.texts("kinds")} == {"Pod"}
    narrowed = any(entry.data.get(key) for entry in filters for key in ("name", "names", "selector", "annotations"))
    for entry in filters:
        own = entry.choices("operations", OPERATIONS) or operations
        for kind in (*entry.texts("kinds"), *(controllers if about_pods and not narrowed else ())):
            yield from (replace(rule, operations=own) for rule in _rules_for(kind))


def _rules_for(selector: str) -> list[Rule]:
    """`selector` is [[group/]version/]Kind[/subresource]."""
    parts = selector.split("/")
    at = next((i for i, part in enumerate(parts) if part[:1].isupper()), 0 if len(parts) < 3 else 2)
    group, version = ["*", "*", *parts[:at]][-2:]
    kind, _, dotted = parts[at].partition(".")
    suffix = "".join(f"/{part}" for part in (dotted, *parts[at + 1 :]) if part)
    if kind == "*":
        return [Rule((), (group,), (version,), (f"*{suffix}",))]
    known = [
        Rule((), (own,), (version,), (info.plural + suffix,))
        for (own, name), info in built_in_kinds().items()
        if fnmatchcase(name, kind) and group in ("*", own)
    ]
    return known or [Rule((), (group,), (version,), (f"{kind.lower()}s{suffix}",))]
