"""Finds the actions of a Go template. A literal or a comment in an action may have braces of its own."""

import re

LITERAL = r""""(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'"""
# The groups are the mark that trims to the left, the body, and the mark that trims to the right.
ACTION = re.compile(rf"""\{{\{{(-\s)?(/\*.*?\*/|(?:{LITERAL}|[^"`'])*?)(\s-)?\}}\}}""", re.DOTALL)
_STOPS_RENDERING = re.compile(r"(?<![\w.$])(?:fail|required)\b")


def without_messages(template: str) -> str:
    """Takes out the comments, and the texts of `fail` and `required`. Each line keeps its number."""
    return ACTION.sub(_without_message, template)


def _without_message(action: re.Match[str]) -> str:
    if action[2].startswith("/*"):
        return _line_breaks_of(action)
    is_message = _STOPS_RENDERING.search(re.sub(LITERAL, "", action[2]))
    return re.sub(LITERAL, _line_breaks_of, action[0]) if is_message else action[0]


def _line_breaks_of(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", "", match[0])
