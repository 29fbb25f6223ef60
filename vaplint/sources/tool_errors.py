"""Picks the cause out of what a tool prints when it fails, without the data that it quotes."""

import re

from vaplint.sources.kustomize_errors import reworded

_ERRORS = ("error", "runtime error", "static error")
# An error may go on to print an object or a value, which may be a Secret.
_DATA = re.compile(r"[{`]|map\[|bytes=|literal|(?<=iterate over)")
_MAPPING = re.compile(r"\{|map\[")
_FROM_THE_CHART = "Error: execution error at "
_DEBUG_ADVICE = "Use --debug"
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
# helm quotes the whole text that `tpl` was given, which is often one of the values.
_GIVEN_TO_TPL = re.compile(f"(?:error during tpl function execution for|cannot parse template) {_QUOTED.pattern}: ")
# A Go template names each call on the way to the action that failed.
_CALL = re.compile(r': executing "[^"]*" at (?=<)')
# The `template` action is quoted with its braces, which would be taken for data.
_TEMPLATE_ACTION = re.compile(r"^<\{\{(template [^{}]*)\}\}>")
# Apart from those that call a template, a function quotes the values that it was given.
_FUNCTION_FAILED = re.compile(r"error calling (?!include:|tpl:)\w+: .*")


def cause_in(stderr: str) -> str:
    lines = [line for line in reworded(stderr).splitlines() if line.strip()] or ["no message"]
    first = next((n for n, line in enumerate(lines) if line.lower().startswith(_ERRORS)), len(lines) - 1)
    if lines[first].startswith(_FROM_THE_CHART):
        return _chart_message(lines[first:])
    message = _GIVEN_TO_TPL.sub("", _on_one_line(lines[first], lines[first + 1 :])).removeprefix("Error: ")
    place, *calls = _CALL.split(message)
    if calls:
        message = f"{place.removeprefix('template: ')}: at " + _TEMPLATE_ACTION.sub(r"<\1>", calls[-1])
    message = _FUNCTION_FAILED.sub(lambda failure: _QUOTED.sub('"..."', failure[0]), message)
    return _DATA.split(message)[0].strip()


def _chart_message(lines: list[str]) -> str:
    """Returns what a template gave to `fail` or `required`. It is prose, which often begins on a later line."""
    own = [line.strip() for line in lines if not line.startswith(_DEBUG_ADVICE)]
    count = next((n for n, line in enumerate(own, 1) if not line.endswith(":")), len(own))
    return _MAPPING.split(" ".join(own[:count]).removeprefix("Error: "))[0].strip()


def _on_one_line(first: str, later: list[str]) -> str:
    """helm 4 spreads the error of a template over several lines. This gives the form that helm 3 prints."""
    if not later or not later[0].startswith("  executing "):
        return first
    own = (line.strip() for line in (first, *later) if not line.startswith(_DEBUG_ADVICE))
    return ": ".join(line.removesuffix(":") for line in own)
