"""Flux's postBuild substitution. A variable whose value is unknown stays as it is."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from vaplint.model.matching import has_placeholder
from vaplint.sources.apply import Variables

_VARIABLE = re.compile(r"\$(\$?)\{(#?)([A-Za-z_]\w*)(?!\w)((?:[^{}]|\$\{[^{}]*\})*)\}")
_DISABLED = "kustomize.toolkit.fluxcd.io/substitute: disabled"
# kustomize indents by two spaces, so this finds it only among the object's own labels and annotations.
_OWN_MARK = re.compile(rf"(?m)^metadata:\n(?:(?: .*)?\n)*? {{4}}{re.escape(_DISABLED)}$")


def substitute(output: bytes, variables: Variables) -> bytes:
    if variables.complete and not variables.values and not variables.always:
        return output  # with no variable at all, Flux does not even fill in the defaults
    values = {name: value.encode(errors="replace").decode() for name, value in variables.values}
    documents = output.decode(errors="surrogateescape").split("\n---\n")
    texts = (text if _is_exempt(text) else _expanded(text, values, variables.complete) for text in documents)
    return "\n---\n".join(texts).encode(errors="surrogateescape")


def _is_exempt(text: str) -> bool:
    return _DISABLED in text and _OWN_MARK.search(text) is not None


def _expanded(text: str, values: Mapping[str, str], complete: bool) -> str:
    def replace(match: re.Match[str]) -> str:
        escape, length, name, operation = match.groups()
        if escape:
            return match[0][1:]
        if name not in values and not complete:
            return match[0]
        value = values.get(name, "")
        # Unlike a shell, Flux takes all of these to give a default.
        if default := re.match(r":?[-=+?]", operation):
            return value or _expanded(operation[default.end() :], values, complete)
        if not length and not operation:
            return value
        operation = _expanded(operation, values, complete)
        if has_placeholder(value) or has_placeholder(operation):
            return match[0]
        changed = str(len(value.encode())) if length else _changed(value, operation)
        return match[0] if changed is None else changed

    return _VARIABLE.sub(replace, text)


def _changed(value: str, operation: str) -> str | None:
    """Returns the result of a string operation, or None when vaplint does not know the operation."""
    if operation in ("^", "^^", ",", ",,"):
        end = len(value) if operation[1:] else 1
        return (value[:end].upper() if operation[0] == "^" else value[:end].lower()) + value[end:]
    if part := re.fullmatch(r":(\d{1,9})(?::(\d{1,9}))?", operation):
        return value[int(part[1]) :][: int(part[2]) if part[2] else None]
    if trim := re.fullmatch(r"(##?|%%?)([^\[\\]+)", operation):
        sizes = range(len(value), 0, -1) if trim[1][1:] else range(1, len(value) + 1)
        cuts = ((value[:n], value[n:]) if trim[1][0] == "#" else (value[-n:], value[:-n]) for n in sizes)
        return next((rest for cut, rest in cuts if fnmatchcase(cut, trim[2])), value)
    if swap := re.fullmatch(r"/([/#%]?)([^/\\]+)/([^/\\]*)", operation):
        where, old, new = swap.groups()
        if where == "#":
            return new + value.removeprefix(old) if value.startswith(old) else value
        if where == "%":
            return value.removesuffix(old) + new if value.endswith(old) else value
        return value.replace(old, new, -1 if where else 1)
    return None
