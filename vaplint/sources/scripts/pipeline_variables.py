"""Reads the values that a pipeline gives to variables in the places that `rules/pipeline-variables.yaml` names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vaplint.model.documents import Document, Place, dig, value_at
from vaplint.settings.data import read_rules
from vaplint.sources.scripts.bindings import Binding, Scope
from vaplint.sources.scripts.pipeline_mappings import mappings_in
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import UNKNOWN, name_in_context

_VALUE_KEYS = ("value", "default", "options", "values")
_KEYS_OF_CHOICE = ("default", "description")  # whoever starts the pipeline is asked for the value
_AFTER_KEY = "[\"' ]*:"
_ALIAS = re.compile(r"[:-] +\*\w")
_Rule = Mapping[str, Any]


def bindings_of_pipeline(script: ScriptText) -> Iterator[Binding]:
    rules = [rule for rule in read_rules("pipeline-variables") if re.search(rule["keys"][-1] + _AFTER_KEY, script.text)]
    tops = script.mappings() if rules else []
    # With an alias, the commands of one job may stand in another.
    has_aliases = bool(tops) and _ALIAS.search(script.text) is not None
    for number, top in enumerate(tops):
        for holder, rule in ((own, rule) for own in mappings_in(top) for rule in rules if value_at(own, *rule["keys"])):
            is_local = rule.get("is_local") and not has_aliases
            values = list(_values_in(holder.at(*rule["keys"]), rule))
            # To find a position takes long, and it matters only for variables that hold in a part of the file.
            has_variable = any("{{" in text for _, texts, _ in values for text in texts)
            position = script.start_of(holder.locate()) if is_local or has_variable else 0
            scope = Scope(position, _end_of(holder, tops[number + 1 : number + 2], script)) if is_local else None
            # Such a list may add values to each of the others.
            is_computed = isinstance(value_at(holder, *rule["keys"], "include"), str)
            for name, texts, is_open in values:
                in_context = name_in_context(rule.get("context", ""), name)
                yield Binding(in_context, texts, position, scope, is_open or is_computed)


def _values_in(place: Place, rule: _Rule) -> Iterator[tuple[str, list[str], bool]]:
    """Yields each name with its values, and whether it may have others."""
    if "variable" in rule:
        yield rule["variable"], texts_of(value_at(place)), not isinstance(value_at(place), list)
        return
    for own in mappings_in(place.document, place.keys):
        mapping = value_at(own)
        if own != place and not mapping.keys().isdisjoint(_VALUE_KEYS):
            texts = [text for key in _VALUE_KEYS if key in mapping for text in texts_of(mapping[key])]
            yield str(mapping.get("name", own.keys[-1])), texts, not mapping.keys().isdisjoint(_KEYS_OF_CHOICE)
        if not rule.get("only_declared"):
            yield from ((str(name), texts_of(value), False) for name, value in mapping.items() if _is_plain(value))


def texts_of(value: Any) -> list[str]:
    """Returns a value, or each in a list. One that is no text or number is unknown."""
    items = value if isinstance(value, list) else [value]
    return [str(item) if isinstance(item, str | int | float) else UNKNOWN for item in items]


def _is_plain(value: Any) -> bool:
    return not isinstance(value, dict | None) and not isinstance(dig(value, 0), dict)


def _end_of(place: Place, later: Sequence[Document], script: ScriptText) -> int:
    """Returns the start of the first line that has something which follows the place."""
    line = place.locate().line
    following = (*_next_siblings(place), *map(Place, later))
    return next((script.start_of(at) for own in following if (at := own.locate()).line > line), len(script.text))


def _next_siblings(place: Place) -> Iterator[Place]:
    """Yields the entry after the place, and the one after each place above it."""
    while place.keys:
        place, key = place.parent(), place.keys[-1]
        keys = list(above if isinstance(above := value_at(place), dict) else range(len(above)))
        yield from (place.at(own) for own in keys[keys.index(key) + 1 :][:1])
