"""Finds the chart value that a template copies into a field."""

import re
from collections.abc import Iterator

from vaplint.model.locations import Keys

_ACTION = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}", re.DOTALL)
_REFERENCE = re.compile(r"(?<![\w.)\"])(\$\w*|(?=\.))((?:\.\w+)*)")
_ASSIGNMENT = re.compile(r"(\$\w+)\s*:?=(.*)", re.DOTALL)
# Between a key and its value may stand white space, comments and actions such as `with`.
_BETWEEN = re.compile(r"(?:\s|#.*|['\"])*")
_OPENING = ("with", "range", "if", "define", "block")


def value_after(template: str, offset: int) -> Keys:
    """Returns the keys of the value that is printed first after `offset`, or nothing if other text comes first."""
    end = offset
    for action, keys in _printed_references(template):
        if action.start() >= offset:
            if not _BETWEEN.fullmatch(template, end, action.start()):
                break
            if keys is not None:
                return keys[1:] if keys[:1] == ("Values",) else ()
            end = action.end()
    return ()


def _printed_references(template: str) -> Iterator[tuple[re.Match[str], Keys | None]]:
    """Yields each action with the path that it prints, from the template's root, or with None if it prints nothing."""
    unknown = ("",)
    dots: list[Keys] = [()]
    variables: dict[str, Keys] = {"$": ()}

    def resolved(code: str) -> Keys:
        for name, path in _REFERENCE.findall(code):
            keys = (*(variables.get(name, unknown) if name else dots[-1]), *filter(None, path.split(".")))
            if keys:
                return keys
        return unknown

    for action in _ACTION.finditer(template):
        code = action[1]
        word = next(iter(code.split()), "")
        if word in _OPENING:
            dots.append(resolved(code) if word == "with" else dots[-1] if word == "if" else unknown)
        elif word == "end" and dots[1:]:
            dots.pop()
        elif word == "else" and dots[1:]:
            dots[-1] = dots[-2]
        elif assignment := _ASSIGNMENT.match(code):
            variables[assignment[1]] = resolved(assignment[2])
        elif not code.startswith("/*"):
            yield action, resolved(code)
            continue
        yield action, None
