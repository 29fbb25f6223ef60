"""Fills in an ApplicationSet's templates, in the plain syntax or in Go's."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.releases import as_text
from vaplint.sources.render.go_templates import evaluate
from vaplint.sources.render.stage import Runner
from vaplint.sources.tools import ToolError, ToolMissing

Parameters = Mapping[str, Any]
ACTION = re.compile(r"""\{\{(?:"(?:\\.|[^"\\\n])*"|`[^`]*`|[^"`])*?\}\}""")
_TAG = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_FIELD = re.compile(r"\{\{\s*((?:\.[A-Za-z_]\w*)+)\s*\}\}")
_WORD = re.compile(
    r""""(?:\\.|[^"\\])*"|`[^`]*`|(?<![\w.$)])(?:(?P<normalize>normalize\b)"""
    r"|(?P<slugify>slugify\b(?:\s+(?P<size>\d+))?(?:\s+(?P<smart>true|false)\b)?)"
    r"|(?P<chain>(?:\$\w*)?(?:\.[A-Za-z_]\w*){2,}))"
)
_NORMALIZE = '{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}'
_SLUG = '{{ $s := regexReplaceAll "[^a-z0-9]+" (include "normalize" .) "-" }}'
_WHOLE_WORDS = '{{ if gt (len $s) SIZE }}{{ $s = regexReplaceAll "-[^-]*$" (trunc (int (add1 SIZE)) $s) "" }}{{ end }}'
_MOST_FAILURES = 12  # each failure costs more runs of helm


class Templates:
    """Collects why a template could not be filled in, in `faults`."""

    def __init__(self, is_go: bool, runner: Runner) -> None:
        self.is_go, self._runner = is_go, runner
        self.faults: list[ToolError] = []

    def fill(self, jobs: Sequence[tuple[Any, Parameters]]) -> list[Any]:
        """Returns each value with its keys and texts filled in, or None where that failed."""
        if not self.is_go:
            return [_plain(value, parameters) for value, parameters in jobs]
        try:
            return self._fill_go(jobs)
        except ToolError as error:
            self.faults.append(error)
            if len(jobs) == 1 or isinstance(error, ToolMissing) or len(self.faults) > _MOST_FAILURES:
                return [None] * len(jobs)
            # One bad element must not hide the others.
            return [*self.fill(jobs[: len(jobs) // 2]), *self.fill(jobs[len(jobs) // 2 :])]

    def _fill_go(self, jobs: Sequence[tuple[Any, Parameters]]) -> list[Any]:
        results = [{text: _fields(text, parameters) for text in texts_in(value)} for value, parameters in jobs]
        asked = [(number, text) for number, own in enumerate(results) for text in own if "{{" in own[text]]
        defined: dict[str, str] = {}
        calls = [(_for_helm(text, defined), jobs[number][1]) for number, text in asked]
        for (number, text), result in zip(asked, evaluate(calls, self._runner, defined), strict=True):
            results[number][text] = result
        return [with_texts(value, own.__getitem__) for (value, _), own in zip(jobs, results, strict=True)]


def _plain(value: Any, parameters: Parameters) -> Any:
    def parameter(tag: re.Match[str]) -> str:
        found = parameters.get(tag[1].strip())
        return found if isinstance(found, str) else tag[0]

    return with_texts(value, lambda text: _TAG.sub(parameter, text) if "{{" in text else text)


def _fields(text: str, parameters: Parameters) -> str:
    """Most templates only name a text, and need no helm."""

    def field(tag: re.Match[str]) -> str:
        found = dig(parameters, *tag[1][1:].split("."))
        return found if isinstance(found, str) else tag[0]

    return _FIELD.sub(field, text)


def _for_helm(text: str, defined: dict[str, str]) -> str:
    """Turns Argo CD's own functions into named templates, which are added to `defined`."""

    def word(match: re.Match[str]) -> str:
        if match["chain"]:
            # helm fails on a field of a missing map, where Argo CD gives no value. Brackets make helm do the same.
            start, first, *rest = match["chain"].split(".")
            return "(" * len(rest) + f"{start}.{first}" + "".join(f").{name}" for name in rest)
        if not match["normalize"] and not match["slugify"]:
            return match[0]
        name, defined["normalize"] = "normalize", _NORMALIZE
        if match["slugify"]:
            size, by_word = match["size"] or "50", match["smart"] != "false"
            name = f"slugify-{size}-{by_word}"
            defined[name] = (_SLUG + _WHOLE_WORDS * by_word + "{{ trunc SIZE $s }}").replace("SIZE", size)
        return f'include "{name}"'

    return ACTION.sub(lambda action: _WORD.sub(word, action[0]), text)


def texts_in(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            pending += reversed((*value, *value.values()))
        elif isinstance(value, list):
            pending += reversed(value)


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {change(k): change(v) if isinstance(v, str) else with_texts(v, change) for k, v in value.items()}
    if isinstance(value, str):
        return change(value)
    return [with_texts(item, change) for item in value] if isinstance(value, list) else value


def flattened(value: Any, prefix: str = "") -> dict[str, str]:
    """Returns the parameters as the plain syntax and post selectors see them."""
    if not isinstance(value, dict | list):
        return {prefix[:-1]: as_text(value)}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: text for key, item in items for name, text in flattened(item, f"{prefix}{key}.").items()}


def normalized(name: str) -> str:
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")
