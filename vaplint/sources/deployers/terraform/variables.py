"""Converts the value of a variable to its declared type."""

from collections.abc import Callable
from typing import Any

from vaplint.sources.deployers.terraform.syntax import Node
from vaplint.sources.deployers.terraform.terms import Map, Set, is_unknown, place_in, string_of, truth_of


def converted(value: Any, declared: Node, evaluate: Callable[[Node], Any]) -> Any:
    """It also fills in the optional attributes of objects."""
    declared = declared.inner
    name, arguments = declared.text, []
    if declared.kind == "function_call":
        name, arguments = declared.parts[0].text, declared.parts[-1].parts
    if name == "optional" and arguments:
        given = evaluate(arguments[1]) if value is None and arguments[1:] else value
        return converted(given, arguments[0], evaluate)
    if value is None or is_unknown(value):
        return value
    if not isinstance(value, dict | list):
        if name == "bool" and truth_of(value) is not None:
            return truth_of(value)
        if name == "number" and isinstance(value, str) and value.isdecimal():
            return int(value)
        return string_of(value) if name == "string" else value
    if not arguments:
        return value
    if isinstance(value, list):
        items = (converted(item, arguments[0], evaluate) for item in value)
        return Set(items) if name == "set" else list(items) if name == "list" else value
    types = dict.fromkeys(value, arguments[0])
    if name == "object" and arguments[0].inner.kind == "object" and not any(map(is_unknown, value)):
        types = {own.parts[0].text.strip('"'): own.parts[1] for own in arguments[0].inner.parts}
    elif name != "map":
        return value
    result = Map()
    for key, own in types.items():
        result.put(key, converted(value.get(key), own, evaluate), place_in(value, key))
    return result
