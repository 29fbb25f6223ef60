"""Keeps an edit true to its source: variables stay variables, and what does not change is not touched."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from vaplint.model.changes import Change
from vaplint.model.documents import Place, value_at
from vaplint.model.gates import Binding
from vaplint.model.matching import Match, Requirement, Rule, has_placeholder
from vaplint.sources.render.origins import DerivedOrigin, HelmOrigin, KustomizeOrigin

Term = TypeVar("Term", Rule, Requirement)
_ACTION = re.compile(r"\{\{.*?\}\}", re.DOTALL)


def smallest(change: Change) -> Iterator[Change]:
    """Splits a change that sets a list or a map into changes of only the parts that differ."""
    old, new = value_at(change.place), change.value
    if change.action != "set":
        yield change
    elif isinstance(old, dict) and isinstance(new, dict) and all(key in new or old[key] == "*" for key in old):
        for key, value in new.items():
            yield from smallest(Change(change.place.at(key), "set", value))
    elif isinstance(old, list) and isinstance(new, list) and old and _lines_up(old, new):
        for index, value in enumerate(new[: len(old)]):
            yield from smallest(Change(change.place.at(index), "set", value))
        yield from (Change(change.place, "append", value) for value in new[len(old) :])
    elif old != new:
        yield change


def _lines_up(old: list[Any], new: list[Any]) -> bool:
    return new[: len(old)] == old or (len(old) <= len(new) and all(isinstance(item, dict) for item in old))


def literal_match(binding: Binding) -> Match:
    """Returns what a binding selects, less the parts that a variable or a template may change."""
    match, place = binding.match, binding.place.at("matchResources")

    def kept(items: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(item for item in items if all(_is_literal(word, place) for word in _words(item)))

    return replace(
        match,
        rules=match.rules if kept(match.rules) == match.rules else (),
        excluded=kept(match.excluded),
        namespace_selector=kept(match.namespace_selector),
        object_selector=kept(match.object_selector),
    )


def _is_literal(word: str, place: Place) -> bool:
    origin = place.document.origin
    if word in ("", "*", "In"):  # defaults, which need not be written
        return True
    if isinstance(origin, HelmOrigin):
        return re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])", _ACTION.sub("_", origin.template)) is not None
    if isinstance(origin, KustomizeOrigin) and not origin.source:
        return origin.provenance != "helm"
    source = _source_of(place)
    return word in _words(value_at(place)) and (source is None or _is_literal(word, source))


def _source_of(place: Place) -> Place | None:
    """Returns where a rendered field is written, or None when it is not rendered from another object."""
    origin = place.document.origin
    return origin.written_at(place.keys) if isinstance(origin, KustomizeOrigin | DerivedOrigin) else None


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        yield from (word for item in value for word in _words(item))
    elif isinstance(value, str):
        yield value


def with_expression(change: Change, rendered: Place) -> Change:
    """Writes the value at `rendered` as its source does, if that is a variable and the change lands beside it."""
    word, place = value_at(rendered), rendered
    while source := _source_of(place):
        place = source
    origin = place.document.origin
    expression = value_at(place)
    if isinstance(origin, HelmOrigin):
        line = origin.template[origin.offset_of(place.keys) :].partition("\n")[0].partition(" #")[0]
        written = line.partition(f"{place.keys[-1]}:")[2].strip().strip("'\"")
        expression = re.sub(r"\s*\|\s*s?quote\b", "", written)
    is_variable = isinstance(expression, str) and has_placeholder(expression)
    if not (is_variable and isinstance(word, str) and change.place.document is place.document):
        return change
    return replace(change, value=_replaced(change.value, word, expression))


def _replaced(value: Any, word: str, expression: str) -> Any:
    if isinstance(value, dict):
        return {key: item if key == "name" else _replaced(item, word, expression) for key, item in value.items()}
    if isinstance(value, list):
        return [_replaced(item, word, expression) for item in value]
    if isinstance(value, str):
        return expression if value == word else value.replace(f"'{word}'", f"'{expression}'")
    return value
