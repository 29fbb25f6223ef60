"""Which requests a gate applies to, with the API's defaults filled in."""

import re
from typing import NamedTuple

from vaplint.model.records import record

_PLACEHOLDERS = re.compile(r"(?:\$[{(]|\{\{|<path:).*[})>]", re.DOTALL)  # from the first to the last


def has_placeholder(text: str) -> bool:
    """Whether some tool will still substitute or decrypt part of `text`. `<path:` is argocd-vault-plugin's."""
    return "${" in text or "$(" in text or "{{" in text or "ENC[AES256_GCM," in text or "<path:" in text


def may_become_equal(one: str, other: str) -> bool:
    """Says whether two texts can be the same once their placeholders are filled in, going by how they begin and end."""
    if not has_placeholder(one) and not has_placeholder(other):
        return one == other
    parts, other_parts = _PLACEHOLDERS.split(one), _PLACEHOLDERS.split(other)
    # Only a text with a placeholder can have the shorter beginning or end.
    pairs = [(parts, other_parts)] if has_placeholder(one) else []
    pairs += [(other_parts, parts)] if has_placeholder(other) else []
    begin_alike = any(longer[0].startswith(shorter[0]) for shorter, longer in pairs)
    end_alike = any(longer[-1].endswith(shorter[-1]) for shorter, longer in pairs)
    return begin_alike and end_alike


def is_unknown_value(value: object) -> bool:
    """Says whether a value is encrypted or is one variable such as `${NAME}`, and so may be anything, even false."""
    return is_encrypted(value) or (isinstance(value, str) and value.startswith("${") and value.endswith("}"))


def is_encrypted(value: object) -> bool:
    """Says whether sops has encrypted a value."""
    return isinstance(value, str) and value.startswith("ENC[")


class Requirement(NamedTuple):
    key: str
    operator: str  # In, NotIn, Exists or DoesNotExist; matchLabels become In
    values: tuple[str, ...] = ()


Selector = tuple[Requirement, ...]  # empty selects everything


class Rule(NamedTuple):
    """It is a tuple because it is hashed for every request, which a tuple does in C."""

    operations: tuple[str, ...]
    groups: tuple[str, ...]
    versions: tuple[str, ...]
    resources: tuple[str, ...]
    scope: str = "*"
    names: tuple[str, ...] = ()


@record
class Match:
    rules: tuple[Rule, ...] = ()  # empty matches everything in a binding, and nothing in a webhook
    excluded: tuple[Rule, ...] = ()
    namespace_selector: Selector = ()
    object_selector: Selector = ()
    equivalent: bool = True  # matchPolicy


@record
class Condition:
    name: str
    expression: str


@record(kw_only=True)
class Writes:
    """The writes that fit all of these fields. An empty field fits every write."""

    rule: Rule | None = None
    namespaces: tuple[str, ...] = ()
    users: tuple[str, ...] = ()  # a final * stands for any ending
    namespace_fails: Requirement | None = None
    object_fails: Requirement | None = None
    condition_fails: str = ""
