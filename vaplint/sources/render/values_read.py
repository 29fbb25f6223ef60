"""Tells from a template's text which values its output can depend on."""

import re

_ACTION = re.compile(r"\{\{(?!-? */\*).*?\}\}", re.DOTALL)
_VALUE = re.compile(r"\bValues\b((?:\.\w+)*)")
# Helpers that by Helm's conventions give only names and labels.
_NAMING_HELPER = re.compile(r'(include|template) +"[^"]*(?i:name|labels|chart)" +[.$]')
_INDIRECT = re.compile(r"\b(include|template|tpl)\b")

ALL_VALUES: tuple[str, ...] = ()


def values_read_by(template: str) -> set[tuple[str, ...]]:
    """Returns the keys that lead to each value. A template that calls on another may read `ALL_VALUES`."""
    actions = " ".join(_ACTION.findall(template))
    if _INDIRECT.search(_NAMING_HELPER.sub("", actions)):
        return {ALL_VALUES}
    return {tuple(keys.split(".")[1:]) for keys in _VALUE.findall(actions)}
