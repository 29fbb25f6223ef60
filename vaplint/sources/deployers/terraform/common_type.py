"""Converts values to the one type that they must share, as the branches of a conditional or the items of a list do."""

from collections.abc import Callable, Sequence
from typing import Any

from vaplint.sources.deployers.terraform.terms import UNKNOWN, Map, is_unknown, place_in, string_of

Conversion = Callable[[Any], Any]


def in_common_type(value: Any, other: Any) -> Any:
    """A number or a switch becomes text beside a text. To a chart, the text `false` is true."""
    return _conversion_for([value, other])(value)


def of_one_type(collection: Any) -> Any:
    """Returns a tuple as a list, and an object as a map."""
    return in_common_type(collection, {} if isinstance(collection, dict) else [])


def _conversion_for(values: Sequence[Any]) -> Conversion:
    known = [own for own in values if own is not None and own != UNKNOWN]
    if not any(isinstance(own, dict | list) for own in known):
        has_text = any(isinstance(own, str) for own in known)
        return lambda value: string_of(value) if has_text and isinstance(value, int | float) else value
    if all(isinstance(own, list) and UNKNOWN not in own for own in known):
        return _conversion_of_members([dict(enumerate(own)) for own in known])
    if all(isinstance(own, dict) and not any(map(is_unknown, own)) for own in known):
        return _conversion_of_members(known)
    return lambda value: value


def _conversion_of_members(holders: Sequence[dict[Any, Any]]) -> Conversion:
    """Holders with the same keys get a type for each key. Any others get one type for all their members."""
    if all(own.keys() == holders[0].keys() for own in holders):
        by_key = {key: _conversion_for([own[key] for own in holders]) for key in holders[0]}
    else:
        shared = _conversion_for([member for own in holders for member in own.values()])
        by_key = {key: shared for own in holders for key in own}

    def convert(value: Any) -> Any:
        result: Any = value
        if isinstance(value, list):
            result = type(value)(by_key[index](item) for index, item in enumerate(value))
        elif isinstance(value, dict):
            result = Map()
            for key, member in value.items():
                result.put(key, by_key[key](member), place_in(value, key))
        return value if result == value else result  # an unchanged value keeps its place in a YAML file

    return convert
