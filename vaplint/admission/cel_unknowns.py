"""Rewrites a CEL expression so that all that is unknown reads an unbound variable.

The evaluator has no partial evaluation. But an unbound variable is an error, and CEL absorbs an
error only where its value cannot matter. So any result that comes back holds for every value.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from vaplint.admission.cel_facts import NOT_NULL, NULL, Path, Prefix

UNKNOWN = "vaplint_unknown"
ROOTS = ("request", "object", "oldObject", "params", "namespaceObject", "authorizer", "variables")
_MACROS = frozenset({"all", "exists", "exists_one", "filter", "map"})
# Functions that behave here as they do in the API server.
_FUNCTIONS = _MACROS | {
    *("has", "size", "contains", "startsWith", "endsWith", "matches", "string", "int", "dyn", "in"),
    *("lowerAscii", "upperAscii", "split", "trim", "replace", "join", "orValue", "hasValue"),
    *("intersects", "equivalent", "indexOf", "lastIndexOf"),
}
_TOKEN = re.compile(
    r"""\s+|//[^\n]*|(
        [bB]?[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*"|'[^'\n]*')
      | [bB]?(?:\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
      | \d+\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+|\w+|[=!<>]=|&&|\|\||\.\?|.)""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN_STRING = re.compile(r"""'[^'\\]*'|"[^"\\]*\"""")
_BEFORE_ATOM = ("", "(", "&&", "||", "?", ":", ",")
_AFTER_ATOM = ("", ")", "&&", "||", "?", ":", ",")

_OTHER = Prefix("\x02")  # the start of a text that has nothing in common with any literal

Tokens = tuple[str, ...]


class Rewritten(NamedTuple):
    expression: str
    exact: bool  # nothing in it is unknown, so an error is the expression's own
    read: tuple[Path, ...] = ()  # the facts that it reads


def facts_that_matter(expression: str, facts: dict[Path, Any]) -> tuple[tuple[Path, Any], ...]:
    """Returns the facts that an expression reads. Texts that it cannot tell apart are given as one and the same."""
    found = []
    for path, literals in _paths_in(expression).items():
        if path in facts:
            value = facts[path]
            text = value.text if isinstance(value, Prefix) else value
            if literals and isinstance(text, str) and not text.startswith(literals) and text not in "".join(literals):
                value = _OTHER if isinstance(value, Prefix) else _OTHER.text
            found.append((path, value))
    return tuple(found)


@lru_cache(maxsize=1024)
def _paths_in(expression: str) -> dict[Path, tuple[str, ...]]:
    """A path that is only ever compared with literals, whole or by its start, has all those of the expression."""
    tokens = _tokens(expression)
    literals = tuple(word[1:-1].removeprefix("^") for word in tokens if _PLAIN_STRING.fullmatch(word))
    literals += tuple(word[1:-1] for word in tokens if _PLAIN_STRING.fullmatch(word) and word[1] == "^")
    paths: dict[Path, tuple[str, ...]] = {}
    for index in (index for index, word in enumerate(tokens) if word in ROOTS):
        path, end = _chain(tokens, index)
        is_tested = tokens[max(index - 2, 0) : index] == ("has", "(") and _at(tokens, end) == ")"
        is_compared = is_tested or _decides(_OTHER, tokens, index, end)
        paths[path] = paths.get(path, literals) if is_compared else ()
        paths.setdefault(path[:1], ())
    return paths


def rewrite(expression: str, facts: dict[Path, Any]) -> Rewritten:
    tokens = _tokens(expression)
    if _is_beyond_us(tokens):
        return Rewritten(UNKNOWN, exact=False)
    output: list[str] = []
    read: list[Path] = []
    index = 0
    while index < len(tokens):
        if guard := _null_guard(tokens, index, facts):
            output.append(guard)
            index += 3
            continue
        if tokens[index] not in ROOTS or _at(tokens, index - 1) in (".", ".?"):
            output.append(tokens[index])
            index += 1
            continue
        path, end = _chain(tokens, index)
        tested = output[-2:] == ["has", "("] and _at(tokens, end) == ")"
        known = path[:1] if facts.get(path[:1]) is NULL else path
        value = facts.get(known)
        if (
            path[1:]
            and known in facts
            and (tested or not isinstance(value, Prefix) or _decides(value, tokens, index, end))
        ):
            output += tokens[index:end]
            read.append(known)
        elif tested:
            output[-2:] = [UNKNOWN]
            end += 1
        else:
            output.append(UNKNOWN)
        index = end
    return Rewritten(" ".join(output), UNKNOWN not in output and _is_familiar(tokens), tuple(read))


def _null_guard(tokens: Tokens, start: int, facts: dict[Path, Any]) -> str:
    """Returns `true` or `false` for a test such as `object != null` at `start`, and otherwise nothing."""
    if _at(tokens, start + 1) not in ("==", "!=") or "null" not in (tokens[start], _at(tokens, start + 2)):
        return ""
    state = facts.get((_at(tokens, start + 2) if tokens[start] == "null" else tokens[start],))
    stands_alone = _at(tokens, start - 1) in _BEFORE_ATOM and _at(tokens, start + 3) in _AFTER_ATOM
    if state not in (NULL, NOT_NULL) or not stands_alone:
        return ""
    return str((state is NULL) == (tokens[start + 1] == "==")).lower()


@lru_cache(maxsize=1024)
def _tokens(expression: str) -> Tokens:
    return tuple(filter(None, _TOKEN.findall(expression)))


def _at(tokens: Tokens, index: int) -> str:
    return tokens[index] if 0 <= index < len(tokens) else ""


@lru_cache(maxsize=1024)
def _is_familiar(tokens: Tokens) -> bool:
    """Whether every function, and every name that is not a field, is one that is known here."""
    names = {
        *ROOTS,
        "true",
        "false",
        "null",
        "in",
        "sets",
        *(_at(tokens, i + 2) for i, w in enumerate(tokens) if w in _MACROS),
    }
    return all(
        word in _FUNCTIONS if _at(tokens, i + 1) == "(" else word in names or _at(tokens, i - 1) in (".", ".?")
        for i, word in enumerate(tokens)
        if word.isidentifier()
    )


@lru_cache(maxsize=1024)
def _is_beyond_us(tokens: Tokens) -> bool:
    """A loop variable hides a root, or so many loops nest that the cost has no useful bound."""
    shadowed = any(
        word in ROOTS and _at(tokens, i + 1) == "," and _at(tokens, i - 1) in ("(", ",")
        for i, word in enumerate(tokens)
    )
    # Each loop runs over a list that is written out, or over a handful of groups.
    longest_list = tokens.count(",") + 4
    loops = sum(word in _MACROS and _at(tokens, i + 1) == "(" for i, word in enumerate(tokens))
    growing = sum(word in ("replace", "map", "join") for word in tokens)
    return shadowed or growing > 3 or (loops > 1 and longest_list ** _loop_depth(tokens) > 1_000_000)


def _loop_depth(tokens: Tokens) -> int:
    open_brackets: list[bool] = []
    deepest = 0
    for index, word in enumerate(tokens):
        if word == "(":
            open_brackets.append(_at(tokens, index - 1) in _MACROS)
            deepest = max(deepest, sum(open_brackets))
        elif word == ")" and open_brackets:
            open_brackets.pop()
    return deepest


def _chain(tokens: Tokens, start: int) -> tuple[Path, int]:
    """The fields selected from the root at `start`, and the index that follows them."""
    path, end = [tokens[start]], start + 1
    while True:
        opener, field, after = (_at(tokens, end + offset) for offset in range(3))
        if opener in (".", ".?") and field.isidentifier() and after != "(":
            path.append(field)
            end += 2
        elif opener == "[" and _PLAIN_STRING.fullmatch(field) and after == "]":
            path.append(field[1:-1])
            end += 3
        else:
            return tuple(path), end


def _decides(prefix: Prefix, tokens: Tokens, start: int, end: int) -> bool:
    """Whether the test at `start` has the same answer for every string with this prefix."""
    rest = tokens[end:]
    if _at(rest, 0) == "." and _at(rest, 2) == "(" and _at(rest, 4) == ")" and _PLAIN_STRING.fullmatch(rest[3]):
        function, wanted = rest[1], rest[3][1:-1]
        if function == "matches" and re.fullmatch(r"\^[\w:/-]+", wanted):
            function, wanted = "startsWith", wanted[1:]
        if function == "startsWith":
            return prefix.text.startswith(wanted) or not wanted.startswith(prefix.text)
        return function == "contains" and wanted in prefix.text
    if _at(rest, 0) in ("==", "!="):
        literals, after = rest[1:2], _at(rest, 2)
    elif rest[:2] == ("in", "[") and "]" in rest:
        close = rest.index("]")
        literals, after = tuple(word for word in rest[2:close] if word != ","), _at(rest, close + 1)
    else:
        return False
    return (
        _at(tokens, start - 1) in _BEFORE_ATOM
        and after in _AFTER_ATOM
        and all(_PLAIN_STRING.fullmatch(word) and not word[1:].startswith(prefix.text) for word in literals)
    )
