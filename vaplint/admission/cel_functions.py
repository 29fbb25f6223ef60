"""The functions of Kubernetes' set, list and regex libraries that the evaluator lacks.

Where a result could differ from the API server's, they raise an error that counts as unknown.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

UNDECIDED = "vaplint cannot decide this"
# Go and Python read these alike. No group is repeated, which keeps a search short.
_PLAIN_PATTERN = re.compile(r"(?:[\w :/@,^$.|*+?(-]|\)(?![*+])|\\[dw./-]|\[\^?[\w:./-]+\])*", re.ASCII)
_MOST_REPEATS = 4


def declarations(cel: Any) -> list[Any]:
    """Returns the declarations for the module `cel_expr_python.cel`."""
    text, items, anything = cel.Type.STRING, cel.Type.LIST, cel.Type.DYN

    def declared(name: str, parameters: list[Any], function: Callable[..., Any]) -> Any:
        overload = cel.Overload(f"vaplint_{name}", anything, parameters, is_member="." not in name, impl=function)
        return cel.FunctionDecl(name, [overload])

    return [
        declared("sets.contains", [items, items], lambda a, b: set(_strings(b)) <= set(_strings(a))),
        declared("sets.equivalent", [items, items], lambda a, b: set(_strings(a)) == set(_strings(b))),
        declared("sets.intersects", [items, items], lambda a, b: not set(_strings(a)).isdisjoint(_strings(b))),
        declared("isSorted", [items], lambda own: all(a <= b for a, b in pairwise(_strings(own)))),
        declared("min", [items], lambda own: min(_strings(own, filled=True))),
        declared("max", [items], lambda own: max(_strings(own, filled=True))),
        declared("indexOf", [items, text], lambda own, item: next(iter(_positions(own, item)), -1)),
        declared("lastIndexOf", [items, text], lambda own, item: max(_positions(own, item), default=-1)),
        declared("find", [text, text], lambda own, pattern: next(iter(_found(own, pattern)), "")),
        declared("findAll", [text, text], _found),
    ]


def _strings(items: Any, *, filled: bool = False) -> list[str]:
    values = [item if isinstance(item, str) else item.value() for item in items]
    if not all(isinstance(value, str) for value in values) or (filled and not values):
        raise ValueError(UNDECIDED)
    return values


def _positions(items: Any, wanted: str) -> list[int]:
    return [position for position, item in enumerate(_strings(items)) if item == wanted]


def _found(text: str, pattern: str) -> list[str]:
    is_plain = _PLAIN_PATTERN.fullmatch(pattern) and not re.search(r"\(\?|[*+?]\+|\[:", pattern)
    if not is_plain or sum(map(pattern.count, "*+?")) > _MOST_REPEATS or len(text) > 100 or not text.isprintable():
        raise ValueError(UNDECIDED)
    try:
        found = [match[0] for match in re.finditer(pattern, text, re.ASCII)]
    except re.error:
        raise ValueError(UNDECIDED) from None
    if "" in found:  # Go skips an empty match that follows another match, and Python does not.
        raise ValueError(UNDECIDED)
    return found
