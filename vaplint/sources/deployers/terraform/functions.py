"""The pure functions of Terraform that vaplint evaluates. Any other gives an unknown value."""

import json
import posixpath
import re
from typing import Any

from vaplint.sources.deployers.terraform.common_type import of_one_type
from vaplint.sources.deployers.terraform.decoding import encoding
from vaplint.sources.deployers.terraform.terms import (
    UNKNOWN,
    Map,
    Set,
    Text,
    Undefined,
    holds_unknown,
    is_unknown,
    member,
    number_of,
    place_in,
    string_of,
    truth_of,
)


def _merge(*maps: Any) -> Map:
    result = Map()
    for own in filter(None, maps):
        for key, value in ({UNKNOWN: UNKNOWN} if is_unknown(own) else own).items():
            result.put(key, value, place_in(own, key))
    return result


def _lookup(holder: Any, key: Any, *default: Any) -> Any:
    try:
        return member(holder, key)
    except Undefined:
        return default[0]


def _flatten(items: Any) -> list[Any]:
    return [leaf for item in items for leaf in _flatten(item)] if isinstance(items, list) else [items]


def _set(items: Any) -> Any:
    return UNKNOWN if is_unknown(items) else Set(sorted({string_of(item): item for item in items}.values()))


def _truth(value: Any) -> bool | None:
    if value is None:
        return None
    if (truth := truth_of(value)) is None:
        raise Undefined
    return truth


def _format(pattern: str, *arguments: Any) -> str:
    if re.search(r"%[^sdv%]", pattern.replace("%%", "")):
        return UNKNOWN
    texts = [string_of(argument) for argument in arguments]
    return re.sub(r"%.", lambda verb: "%" if verb[0] == "%%" else texts.pop(0), pattern)


def _indent(width: int, text: str) -> str:
    result = Text(text.replace("\n", "\n" + " " * min(width, 1000)))
    result.lines = text.lines if isinstance(text, Text) else ()
    return result


def _replace(text: str, old: str, new: str) -> str:
    if old.startswith("/") and old.endswith("/") and len(old) > 1:
        return UNKNOWN  # a regular expression in Go's syntax
    result = Text(text.replace(old, new))
    result.lines = text.lines if isinstance(text, Text) else ()
    return result


def _length(value: Any) -> Any:
    return UNKNOWN if UNKNOWN in value else len(value)


# These give a useful result although a part of an argument is unknown.
_TOLERANT: dict[str, Any] = {
    "merge": _merge,
    "lookup": _lookup,
    "concat": lambda *lists: [item for own in lists for item in ([UNKNOWN] if is_unknown(own) else own)],
    "flatten": _flatten,
    "compact": lambda items: UNKNOWN if is_unknown(items) else [item for item in items if item not in ("", None)],
    "coalesce": lambda *values: next((own for own in of_one_type(list(values)) if own not in ("", None)), UNKNOWN),
    "values": lambda own: UNKNOWN if is_unknown(own) else [own[key] for key in sorted(own)],
    "keys": lambda own: UNKNOWN if is_unknown(own) else sorted(own),
    "length": _length,
    "toset": _set,
    "tolist": lambda value: list(value) if isinstance(value, Set) else of_one_type(value),
    "tomap": of_one_type,
    "tostring": lambda value: None if value is None else string_of(value),
    "nonsensitive": lambda value: value,
    "format": _format,
    "indent": _indent,
    "join": lambda separator, items: UNKNOWN if is_unknown(items) else separator.join(map(string_of, items)),
    "yamlencode": encoding,
    "jsonencode": lambda value: encoding(value, lambda own: json.dumps(own, separators=(",", ":"), sort_keys=True)),
}
_STRICT: dict[str, Any] = {
    "abspath": lambda path: posixpath.normpath(path) if posixpath.isabs(path) else UNKNOWN,
    "alltrue": lambda items: all(map(truth_of, items)),
    "anytrue": lambda items: any(map(truth_of, items)),
    "basename": lambda path: posixpath.basename(path.rstrip("/")) or path[:1] or ".",
    "chomp": lambda text: text.rstrip("\r\n"),
    "contains": lambda items, item: item in items,
    "dirname": lambda path: posixpath.normpath(posixpath.dirname(path)),
    "distinct": lambda items: [item for index, item in enumerate(items) if item not in items[:index]],
    "element": lambda items, index: items[int(index) % len(items)],
    "endswith": str.endswith,
    "lower": str.lower,
    "replace": _replace,
    "sort": lambda items: sorted(map(string_of, items)),
    "split": lambda separator, text: text.split(separator),
    "startswith": str.startswith,
    "tobool": _truth,
    "tonumber": lambda value: None if value is None else number_of(value),
    "trimprefix": str.removeprefix,
    "trimspace": str.strip,
    "trimsuffix": str.removesuffix,
    "upper": str.upper,
    "zipmap": lambda keys, values: dict(zip(keys, values, strict=True)),
}


def call(name: str, arguments: list[Any]) -> Any:
    if name in _TOLERANT:
        return _TOLERANT[name](*arguments)
    return _STRICT[name](*arguments) if name in _STRICT and not holds_unknown(arguments) else UNKNOWN
