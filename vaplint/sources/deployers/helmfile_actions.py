"""Takes the actions that cannot be evaluated offline out of a helmfile template, before helmfile sees it."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import field
from functools import lru_cache
from typing import Any

from vaplint.model.identity import cached_by_identity
from vaplint.model.records import record
from vaplint.sources.go_actions import ACTION, LITERAL

UNKNOWN = "$(unknown)"  # unlike braces, this is a plain scalar inside a flow mapping
_PLACEHOLDER = re.compile(rf"{re.escape(UNKNOWN)}|ENC\[|ref\+\w+://", re.ASCII)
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


@record
class Offline:
    """A template that is safe to evaluate."""

    text: str
    blocks: tuple[tuple[int, int], ...]  # spans of `source` behind an unknown condition
    source: str


@record(eq=False, kw_only=True)
class _Action:
    """What the text between a pair of braces does, in any scope."""

    code: str  # without its comments and the content of its strings
    word: str  # the keyword or function that it starts with
    is_unsafe: bool
    assignment: str  # its start, if that is like `$name :=`
    reads: frozenset[str]  # variables
    changes: frozenset[str]  # variables
    values: tuple[list[str], ...]  # the keys of each value that it reads


def is_unknown(value: Any) -> bool:
    """A secret reference is unknown too, since only its backend can resolve it."""
    if isinstance(value, str):
        return _PLACEHOLDER.search(value) is not None
    # Each scope has a mapping of its own, and shares most of what stands below its keys.
    return any(map(_holds_unknown, (*value, *value.values()) if isinstance(value, dict) else (value,)))


@cached_by_identity
def _holds_unknown(value: Any) -> bool:
    return is_unknown(json.dumps(value, default=str))


@lru_cache(maxsize=4096)
def is_safe(text: str) -> bool:
    calls = any(_action(match[2]).is_unsafe for match in ACTION.finditer(text))
    return not calls and "{{" not in ACTION.sub(" ", text)


def offline(source: str, scope: Scope, read: Callable[[str], str | None], *, keeps_branch: bool = False) -> Offline:
    """An unknown action gives a placeholder. A block behind one is left out, or with `keeps_branch`, is taken."""

    def inline(match: re.Match[str]) -> str:
        content = read(match[2])
        if content is None:
            return match[0]
        return json.dumps(content, ensure_ascii=False) if match[1] == "readFile" else "true"

    source = _INCLUDED.sub(lambda match: read(match[1]) or match[0], source)
    pieces: list[str] = []
    blocks: list[tuple[int, int]] = []
    at, skipped = 0, 0
    tainted: set[str] = set()
    # Each open block has the offset from which it is unknown, or None.
    opened: list[int | None] = []
    for match in _actions_in(source):
        body = _READ.sub(inline, match[2]) if "File" in match[2] else match[2]
        action = _action(body)
        pieces.append("" if skipped else source[at : match.start()])
        at = match.end()
        unknown = action.is_unsafe or not tainted.isdisjoint(action.reads) or any(map(scope.lacks, action.values))
        if unknown or skipped or any(start is not None for start in opened):
            tainted |= action.changes
        if action.word in _OPENERS:
            opened.append(None)
        if action.word == "end" and opened:
            skipped = 0 if skipped == len(opened) else skipped
            if (start := opened.pop()) is not None:
                blocks.append((start, match.start()))
        if skipped:
            continue
        if unknown and opened and action.word in (*_OPENERS, "else"):
            opened[-1] = opened[-1] or match.end()
            is_taken = keeps_branch and re.match(r"\s*(else\s+)?if\b", action.code)
            skipped = 0 if is_taken else len(opened)
            body = f"{'else ' * (action.word == 'else')}if {'true' if is_taken else 'false'}"
        elif unknown and action.assignment:
            body = f'{action.assignment} ""'
        elif unknown:
            indent = re.search(r"\bnindent +(\d{1,2})\b", action.code)
            body = json.dumps(UNKNOWN) + (f" | nindent {indent[1]}" if indent else "")
        pieces += ("{{", match[1] or "", body, match[3] or "", "}}")
    return Offline("".join(pieces) + source[at:], tuple(blocks), source)


@lru_cache(maxsize=1024)
def _actions_in(source: str) -> list[re.Match[str]]:
    """A template is used again for each environment and release."""
    return list(ACTION.finditer(source))


@lru_cache(maxsize=65536)
def _action(body: str) -> _Action:
    code = "" if body.startswith("/*") else re.sub(LITERAL, '""', body)
    assigned = re.match(r"\s*(\$\w+) *:?=", code)
    changes = {assigned[1]} if assigned else set()
    if not assigned or assigned[1] == "$_":
        changes.update(re.findall(r"\b(?:set|unset|merge\w*) +(\$\w+)", code))
    return _Action(
        code=code,
        word="".join(re.findall(r"^\s*(\w+)", code)),
        is_unsafe=_UNSAFE.search(code) is not None,
        assignment=assigned[0] if assigned else "",
        reads=frozenset(re.findall(r"\$\w+", code[assigned.end() if assigned else 0 :])),
        changes=frozenset(changes),
        values=tuple(map(_keys_of, _REFERENCE.finditer(body))) if "Values" in code else (),
    )


def _keys_of(reference: re.Match[str]) -> list[str]:
    keys, more = reference[1].split(".")[1:], re.findall(r'"([^"]*)"', reference[3] or "")
    if reference[2] == "dig":
        return [*keys, *(more[:-1] or more)]
    if reference[2]:
        return [*keys, *more[0].split(".")]
    return [*keys, *(more if reference[0].startswith("index") else ())]
