"""Converts the value of a variable to its declared type."""

import json
import re
from collections.abc import Callable
from typing import Any

from vaplint.sources.deployers.terraform.common_type import of_one_type
from vaplint.sources.deployers.terraform.functions import call
from vaplint.sources.deployers.terraform.syntax import Node
from vaplint.sources.deployers.terraform.terms import (
    UNKNOWN,
    Map,
    Set,
    is_unknown,
    number_of,
    place_in,
    string_of,
    truth_of,
)


def through_environment(value: Any, declared: Node | None) -> Any:
    """Returns what a module gets of a value that is passed as text in `TF_VAR_name`, as Terragrunt's inputs are.

    Terraform keeps the text for a variable that has no type or a primitive one, and parses it for any other.
    """
    if value is None or is_unknown(value):
        return value
    if declared is None or declared.inner.text in ("string", "number", "bool"):
        return call("jsonencode", [value]) if isinstance(value, dict | list) else string_of(value)
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return UNKNOWN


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
        return _primitive(value, name)
    if name in ("list", "map") and (not arguments or arguments[0].inner.text == "any"):
        return of_one_type(value)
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


def _primitive(value: Any, type_name: str) -> Any:
    if type_name == "bool" and truth_of(value) is not None:
        return truth_of(value)
    if type_name == "number" and isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value):
        return number_of(value)
    return string_of(value) if type_name == "string" else value
