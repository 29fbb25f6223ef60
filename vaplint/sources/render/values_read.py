"""Tells from a template's text which values its output can depend on."""

import re

ACTION = re.compile(r"\{\{(?!-? */\*).*?\}\}", re.DOTALL)
_VALUE = re.compile(r"\bValues\b((?:\.\w+)*)")
# Helpers that by Helm's conventions give only names and labels.
_NAMING_HELPER = re.compile(r'(include|template) +"[^"]*(?i:name|labels|chart)" +[.$]')
_CONDITION = re.compile(r"\b(?:if|with|range|ternary)\b")
ASSIGNED = re.compile(r"(\$\w+) *:?=")
VARIABLE = re.compile(r"\$\w+")
_INDIRECT = re.compile(r"\b(include|template|tpl)\b")

ALL_VALUES: tuple[str, ...] = ()


def values_read_by(template: str) -> set[tuple[str, ...]]:
    """Returns the keys that lead to each value. A template that calls on another may read `ALL_VALUES`."""
    actions = " ".join(ACTION.findall(template))
    if _INDIRECT.search(without_naming_helpers(actions)):
        return {ALL_VALUES}
    return _named_in(actions)


def without_naming_helpers(actions: str) -> str:
    return _NAMING_HELPER.sub("", actions)


def values_named_by(template: str) -> set[tuple[str, ...]]:
    """Returns the keys that lead to each value in its own text. `.Values` as a whole gives `ALL_VALUES`."""
    return _named_in(" ".join(ACTION.findall(template)))


def is_tested_by(template: str, keys: tuple[str, ...]) -> bool:
    """Says whether a condition has the value's last key, in a template that names the value or a mapping above it."""
    if not any(keys[: len(named)] == named for named in values_named_by(template)):
        return False
    last_key = re.compile(rf"[.\"]{re.escape(keys[-1])}\b(?!\.)")
    return last_key.search(conditions_in(template)) is not None


def is_named_by(template: str, keys: tuple[str, ...]) -> bool:
    return keys in values_named_by(template)


def conditions_in(template: str) -> str:
    """Returns the actions that test something, and those that set a variable which is tested."""
    actions = ACTION.findall(template)
    conditions = list(filter(_CONDITION.search, actions))
    tested = set(VARIABLE.findall(" ".join(conditions)))
    return " ".join((*conditions, *(action for action in actions if tested.intersection(ASSIGNED.findall(action)))))


def _named_in(actions: str) -> set[tuple[str, ...]]:
    return {tuple(keys.split(".")[1:]) for keys in _VALUE.findall(actions)}
