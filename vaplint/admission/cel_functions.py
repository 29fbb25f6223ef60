"""The functions of Kubernetes' set, list and regex libraries that the evaluator lacks.

Where a result could differ from the API server's, they raise an error. The expression is then unknown, because
`cel_unknowns` trusts the errors of only those functions that never do.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

_UNDECIDED = "this pattern may mean something else in Go"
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
        declared("sets.contains", [items, items], _contains),
        declared("sets.equivalent", [items, items], lambda a, b: _contains(a, b) and _contains(b, a)),
        declared("sets.intersects", [items, items], lambda a, b: any(item in a for item in b)),
        declared("indexOf", [items, anything], lambda own, item: min(_positions(own, item), default=-1)),
        declared("lastIndexOf", [items, anything], lambda own, item: max(_positions(own, item), default=-1)),
        declared("isSorted", [items], lambda own: all(a <= b for a, b in pairwise(own))),
        declared("min", [items], min),
        declared("max", [items], max),
        declared("sum", [items], sum),
        declared("find", [text, text], lambda own, pattern: next(iter(_found(own, pattern)), "")),
        declared("findAll", [text, text], _found),
    ]


def _contains(items: list[Any], wanted: list[Any]) -> bool:
    return all(item in items for item in wanted)


def _positions(items: list[Any], wanted: Any) -> list[int]:
    return [position for position, item in enumerate(items) if item == wanted]


def _found(text: str, pattern: str) -> list[str]:
    is_plain = _PLAIN_PATTERN.fullmatch(pattern) and not re.search(r"\(\?|[*+?]\+|\[:", pattern)
    if not is_plain or sum(map(pattern.count, "*+?")) > _MOST_REPEATS or len(text) > 100 or not text.isprintable():
        raise ValueError(_UNDECIDED)
    try:
        found = [match[0] for match in re.finditer(pattern, text, re.ASCII)]
    except re.error:
        raise ValueError(_UNDECIDED) from None
    if "" in found:  # Go skips an empty match that follows another match, and Python does not.
        raise ValueError(_UNDECIDED)
    return found
