"""Picks the cause out of what a tool prints when it fails, without the data that it quotes."""

import re

_ERRORS = ("error", "runtime error", "static error")


def cause_in(stderr: str) -> str:
    lines = [line for line in stderr.splitlines() if line.strip()]
    line = next((line for line in lines if line.lower().startswith(_ERRORS)), lines[-1] if lines else "no message")
    # An error may go on to print the object, which may be a Secret.
    return re.split(r"[{`]|map\[|bytes=|literal", line)[0].removeprefix("Error: ").strip()
