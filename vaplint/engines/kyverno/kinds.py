"""Resolves Kyverno's kind selectors to resources, as its discovery client does."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from vaplint.model.matching import Rule
from vaplint.settings.builtin_kinds import built_in_kinds
from vaplint.settings.data import read_rules

_VERSION = re.compile(r"v\d((alpha|beta)\d)?|\*")


def parse_kind(selector: str) -> tuple[str, str, str, str]:
    """Returns the group, version, kind and subresource in [[group/]version/]Kind[/subresource]."""
    *parts, last = selector.split("/")
    parts += last.split(".")
    is_subresource_of_all = len(parts) == 2 and parts[0] == "*" and parts[1] == parts[1].lower()
    if len(parts) == 1 or is_subresource_of_all or (len(parts) == 2 and not _VERSION.fullmatch(parts[0])):
        parts = ["*", "*", *parts]
    elif len(parts) < 4 and _VERSION.fullmatch(parts[0]):
        parts = ["*", *parts]
    group, version, kind, subresource = [*parts, ""][:4]
    return group, version, kind, subresource


@lru_cache(maxsize=1024)
def rules_for(selector: str, operations: tuple[str, ...]) -> tuple[Rule, ...]:
    """Returns one rule for each resource that the selector finds."""
    group, version, kind, subresource = parse_kind(selector)
    if kind == "*":
        found = [(group, "*")]
    else:
        named = [
            (own, info)
            for (own, name), info in built_in_kinds().items()
            if fnmatchcase(name, kind) and fnmatchcase(own, group)
        ]
        found = [(own, info.plural) for own, info in named if any(fnmatchcase(v, version) for v in info.versions)]
        if not named and kind[:1].isupper():
            found = [("*" if "*" in group else group, _plural(kind))]
    subresources = [subresource]
    if kind != "*" and "*" in subresource:  # unlike in an admission rule, this leaves out the resource itself
        subresources = [name for name in read_rules("kyverno")["subresources"] if fnmatchcase(name, subresource)]
    rules = []
    for own, plural in found:
        resources = [f"{plural}/{name}" if name else plural for name in subresources]
        if resources in (["pods"], ["*"]) and own in ("", "*"):
            resources.append("pods/ephemeralcontainers")
        rules.append(Rule(operations, (own,), ("*" if "*" in version else version,), tuple(resources)))
    return tuple(rules)


def _plural(kind: str) -> str:
    name = re.sub(r"(?<=[^aeiou])y$", "ie", kind.lower())
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")
