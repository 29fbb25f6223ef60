"""Takes the actions that cannot be evaluated offline out of a helmfile template, before helmfile sees it."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from vaplint.model.records import record

UNKNOWN = "$(unknown)"  # unlike braces, this is a plain scalar inside a flow mapping
_LITERAL = r""""(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'"""
_ACTION = re.compile(rf"""\{{\{{(-\s)?(/\*.*?\*/|(?:{_LITERAL}|[^"`'])*?)(\s-)?\}}\}}""", re.DOTALL)
# These run a program, connect, or read the machine. `tpl` could call any of them from a text that it is given.
_UNSAFE = re.compile(
    r"(?<![\w.$])(exec|envExec|env|requiredEnv|expandenv|fetchSecretValue|expandSecretRefs|getHostByName"
    r"|readFile|readDir|readDirEntries|isFile|isDir|tpl)\b"
)
_READ = re.compile(r'(?<![\w.$])(readFile|isFile) +"([^"\\]+)"')
_INCLUDED = re.compile(r'\{\{-? *tpl +\(readFile +"([^"\\]+)"\) +[.$] *-?\}\}')
_VALUES = r"\.(?:Environment\.Values|StateValues|Values)\b((?:\.\w+)*)"
_KEYS = r'((?: +"[^"]*")+)'
_REFERENCE = re.compile(rf"(?:\bindex +\$?)?{_VALUES}(?:(?: *\| *(get|getOrNil|dig))?{_KEYS})?")
_OPENERS = ("if", "range", "with", "define", "block")


@record
class Scope:
    """What a template can see."""

    environment: str
    values: Mapping[str, Any]
    complete: bool  # every source of `values` was read, so a key that is missing is unset
    release: Mapping[str, Any] = field(default_factory=dict)

    def lacks(self, keys: list[str]) -> bool:
        """Says whether the value at `keys` is unknown."""
        value: Any = self.values
        for key in keys:
            if not isinstance(value, Mapping) or key not in value:
                return not self.complete or is_unknown(value if isinstance(value, str) else "")
            value = value[key]
        return is_unknown(value) or not (keys or self.complete)


@dataclass
class Offline:
    """A template that is safe to evaluate."""

    text: str = ""
    blocks: list[tuple[int, int]] = field(default_factory=list)  # spans of `source` behind an unknown condition
    source: str = ""


def is_unknown(value: Any) -> bool:
    """A secret reference is unknown too, since only its backend can resolve it."""
    text = json.dumps(value, default=str)
    return UNKNOWN in text or "ENC[" in text or re.search(r"ref\+\w+://", text) is not None


@lru_cache(maxsize=4096)
def is_safe(text: str) -> bool:
    calls = any(_UNSAFE.search(_code(match[2])) for match in _ACTION.finditer(text))
    return not calls and "{{" not in _ACTION.sub(" ", text)


@lru_cache(maxsize=65536)
def _code(body: str) -> str:
    return "" if body.startswith("/*") else re.sub(_LITERAL, '""', body)


def offline(source: str, scope: Scope, read: Callable[[str], str | None], *, keeps_branch: bool = False) -> Offline:
    """An unknown action gives a placeholder. A block behind one is left out, or with `keeps_branch`, is taken."""

    def inline(match: re.Match[str]) -> str:
        content = read(match[2])
        if content is None:
            return match[0]
        return json.dumps(content, ensure_ascii=False) if match[1] == "readFile" else "true"

    source = _INCLUDED.sub(lambda match: read(match[1]) or match[0], source)
    result, at, skipped = Offline(source=source), 0, 0
    tainted: set[str] = set()
    # Each open block has the offset from which it is unknown, or None.
    opened: list[int | None] = []
    for match in _ACTION.finditer(source):
        body = _READ.sub(inline, match[2])
        code = _code(body)
        word = "".join(re.findall(r"^\s*(\w+)", code))
        result.text += "" if skipped else source[at : match.start()]
        at = match.end()
        unknown = bool(code) and _is_unknown(body, code, scope, tainted)
        assigned = re.match(r"\s*(\$\w+) *:?=", code)
        if unknown or skipped or any(start is not None for start in opened):
            tainted.update([assigned[1]] if assigned else re.findall(r"\b(?:set|unset|merge\w*) +(\$\w+)", code))
            tainted.update(
                re.findall(r"\b(?:set|unset|merge\w*) +(\$\w+)", code) if assigned and assigned[1] == "$_" else ()
            )
        if word in _OPENERS:
            opened.append(None)
        if word == "end" and opened:
            skipped = 0 if skipped == len(opened) else skipped
            if (start := opened.pop()) is not None:
                result.blocks.append((start, match.start()))
        if skipped:
            continue
        if unknown and opened and word in (*_OPENERS, "else"):
            opened[-1] = opened[-1] or match.end()
            is_taken = keeps_branch and re.match(r"\s*(else\s+)?if\b", code)
            skipped = 0 if is_taken else len(opened)
            body = f"{'else ' * (word == 'else')}if {'true' if is_taken else 'false'}"
        elif unknown and assigned:
            body = f'{assigned[0]} ""'
        elif unknown:
            indent = re.search(r"\bnindent +(\d{1,2})\b", code)
            body = json.dumps(UNKNOWN) + (f" | nindent {indent[1]}" if indent else "")
        result.text += "{{" + (match[1] or "") + body + (match[3] or "") + "}}"
    result.text += source[at:]
    return result


def _is_unknown(body: str, code: str, scope: Scope, tainted: set[str]) -> bool:
    if _UNSAFE.search(code) or tainted.intersection(re.findall(r"\$\w+", re.sub(r"^\s*\$\w+ *:?=", "", code))):
        return True
    for match in _REFERENCE.finditer(body) if "Values" in code else ():
        keys, more = match[1].split(".")[1:], re.findall(r'"([^"]*)"', match[3] or "")
        if match[2] == "dig":
            keys += more[:-1] or more
        elif match[2]:
            keys += more[0].split(".")
        elif match[0].startswith("index"):
            keys += more
        if scope.lacks(keys):
            return True
    return False
