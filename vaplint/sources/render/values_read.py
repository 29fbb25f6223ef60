"""Tells from a template's text which values its output can depend on."""

import re

_ACTION = re.compile(r"\{\{(?!-? */\*).*?\}\}", re.DOTALL)
_VALUE = re.compile(r"\bValues\b((?:\.\w+)*)")
# Helpers that by Helm's conventions give only names and labels.
_NAMING_HELPER = re.compile(r'(include|template) +"[^"]*(?i:name|labels|chart)" +[.$]')
_CONDITION = re.compile(r"\b(?:if|with|range|ternary)\b")
_ASSIGNED = re.compile(r"(\$\w+) *:?=")
_INDIRECT = re.compile(r"\b(include|template|tpl)\b")

ALL_VALUES: tuple[str, ...] = ()


def values_read_by(template: str) -> set[tuple[str, ...]]:
    """Returns the keys that lead to each value. A template that calls on another may read `ALL_VALUES`."""
    actions = " ".join(_ACTION.findall(template))
    if _INDIRECT.search(_NAMING_HELPER.sub("", actions)):
        return {ALL_VALUES}
    return _named_in(actions)


def is_tested_by(template: str, keys: tuple[str, ...]) -> bool:
    """Says whether a condition has the value's last key, in a template that names the value or a mapping above it."""
    actions = _ACTION.findall(template)
    if not any(keys[: len(named)] == named for named in _named_in(" ".join(actions))):
        return False
    last_key = re.compile(rf"[.\"]{re.escape(keys[-1])}\b(?!\.)")
    conditions = " ".join(filter(_CONDITION.search, actions))
    holders = {name for action in filter(last_key.search, actions) for name in _ASSIGNED.findall(action)}
    return bool(last_key.search(conditions) or holders.intersection(re.findall(r"\$\w+", conditions)))


def _named_in(actions: str) -> set[tuple[str, ...]]:
    return {tuple(keys.split(".")[1:]) for keys in _VALUE.findall(actions)}
