"""A plan as text: a comment for each fix, commands for a dump, and a unified diff."""

import difflib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from vaplint.fix.losses import Loss
from vaplint.fix.planner import Fixed, Plan
from vaplint.model.documents import Place, items_at, text_at
from vaplint.model.locations import InputError
from vaplint.model.text import counted, listed, printable
from vaplint.parse import load_value, open_source
from vaplint.parse.source import decode

_CONTEXT_LINES = 3
# Chart values and variables hold credentials too.
_CREDENTIAL = re.compile(rb"(?i)(passw(or)?d|token|secret|(api|access|private|secret)[_-]?key)\W?\s*[:=]\s*\S")


def render(plan: Plan) -> bytes:
    lines = [
        line for fixed in plan.fixed for line in (*(f"# {printable(text)}" for text in _told(fixed)), *fixed.commands)
    ]
    header = "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")
    return header + b"".join(_diff(path, before, after) for path, (before, after) in plan.files.items())


def _told(fixed: Fixed) -> Iterator[str]:
    gates = list(dict.fromkeys(finding.gate for finding in fixed.findings))
    subject = str(gates[0]) + (f" and {counted(len(gates) - 1, 'more gate')}" if gates[1:] else "")
    clusters = sorted({name for finding in fixed.findings for name in finding.clusters})
    yield f"{subject}{f' in {listed(clusters)}' if clusters else ''}: {fixed.remedy.advice} [{fixed.remedy.strategy}]"
    alike: dict[str, list[Loss]] = defaultdict(list)
    for loss in fixed.losses:
        alike[str(loss)].append(loss)
    for text, own in alike.items():
        names, places = sorted({loss.gate for loss in own}), sorted({loss.cluster for loss in own} - {""})
        who = "it" if names == gates[:1] == gates else listed(map(str, names), len(names))
        where = f"in {listed(places, len(places))}, " if places != clusters else ""
        yield f"  gives up: {where}{'each of ' if names[1:] else ''}{who} {text}"
    if fixed.remedy.cost or not alike:
        yield f"  gives up: {fixed.remedy.cost or 'nothing'}"


def _diff(path: str, before: bytes, after: bytes) -> bytes:
    name = printable(os.path.relpath(path).replace(os.sep, "/")).encode()
    # UTF-16 is shown as UTF-8; any other file keeps its bytes, so that `git apply` takes the diff.
    old, new = (
        (content if source.encoding == "utf-8" else source.content).splitlines(keepends=True)
        for content in (before, after)
        for source in [decode(path, content)]
    )
    secrets = _secret_texts(path, before)
    for context in range(_CONTEXT_LINES, -1, -1):
        lines = list(difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name, n=context))
        shown = [line[1:] for line in lines[2:] if not line.startswith(b"@")]
        neighbours = (line for line in lines if line.startswith(b" "))
        if not any(map(_CREDENTIAL.search, neighbours)) and not any(secrets.search(line) for line in shown):
            return b"".join(
                line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
            )
    return b"# the diff of " + name + b" is not shown, since it would show a Secret\n"


def _secret_texts(path: str, content: bytes) -> re.Pattern[bytes]:
    """Returns a pattern for the lines that hold data of the file's Secrets, or of its secretGenerator."""
    secrets = open_source(path, content).find(["Secret"])
    entries = [entry for own in secrets for key in ("data", "stringData") for entry in own.strings_at(key).items()]
    with suppress(InputError):  # a file of several objects is no kustomization
        generators = items_at(Place(load_value(path, content), ("secretGenerator",)))
        literals = (text_at(own) for generator in generators for own in items_at(generator, "literals"))
        entries += (literal.partition("=")[::2] for literal in literals)
    # A short value is known by its key, since it could be any word.
    patterns = [rf"{re.escape(key)}\W+{re.escape(value)}" for key, value in entries if value]
    patterns += (
        re.escape(line.strip()) for _, value in entries for line in value.splitlines() if len(line.strip()) > 3
    )
    return re.compile("|".join(patterns).encode(errors="replace") or rb"(?!)")
