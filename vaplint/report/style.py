"""How a report is shown, and the phrases that several formats share."""

import json
from collections.abc import Sequence

from vaplint.model.findings import Finding
from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.model.text import counted, listed, printable

_CODES = {"error": "1;31", "warning": "1;33", "frame": "1;34", "strong": "1", "faint": "2", "good": "1;32"}
_OCCASIONS = {
    "restart": "a restart",
    "pods-lost": "the loss of pods",
    "new-node": "a new node",
    "upgrade": "an upgrade",
    "restore": "a restore",
}


@record
class Style:
    fail_on: str = "error"
    strict: bool = False
    colour: bool = False
    verbose: bool = False

    def paint(self, role: str, text: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour else text

    def fails(self, finding: Finding) -> bool:
        return self.fail_on in ("warning", finding.severity)


def outcome_of(finding: Finding) -> str:
    """What happens and when, going by the requests that decide the outcome."""
    window = "until its pods are back" if finding.gate.webhook else "for about 30 s after an API server starts"
    meaning = {
        "deadlock": "the denial does not end by itself",
        "crash-loop": "the API server stops before the denial ends, and each start can meet it again",
        "window": f"writes are denied {window}; then it heals",
    }[finding.outcome]
    occasions = list(finding.when)
    if finding.rule == "backend-missing":
        return f"{finding.outcome}, now: {meaning}"
    if finding.outcome == "crash-loop":
        fatal = {
            occasion
            for b in finding.blocked
            if b.request.impact == "fatal" and b.certain == finding.blocked[0].certain
            for occasion in b.request.occasions
        }
        occasions = [occasion for occasion in occasions if occasion in fatal] or occasions
    return f"{finding.outcome} on {listed(map(_OCCASIONS.__getitem__, occasions), 5, 'or')}: {meaning}"


def identity_of(finding: Finding) -> str:
    """Names the rule, the gate and the clusters, so that a fingerprint survives moved lines."""
    gate = finding.gate
    return json.dumps([finding.rule, gate.kind, gate.name, gate.webhook, finding.clusters])


def chain_text(finding: Finding) -> str:
    return " -> ".join(link.deployer + (f" ({link.location})" if link.location else "") for link in finding.chain)


def full_text(finding: Finding) -> str:
    """A finding in plain lines, for formats that have one text field."""
    lines = [finding.message, outcome_of(finding)]
    if finding.clusters:
        lines.append(f"clusters: {listed(finding.clusters, 20)}")
    if finding.chain:
        lines.append(f"through: {chain_text(finding)}")
    lines += (f"switched on by: {location}" for location in finding.switched_on_by)
    if finding.cycle:
        lines.append("cycle: " + " -> ".join(finding.cycle))
    lines += [*(f"note: {note}" for note in finding.notes), *(f"fix: {remedy}" for remedy in finding.remedies)]
    return "\n".join(map(printable, lines))


def unread_text(entry: Unread) -> str:
    return printable(entry.reason + (f" ({entry.advice})" if entry.advice else ""))


def unread_count(entries: Sequence[Unread]) -> str:
    """Returns one line for all the unread input in which nothing suggests a gate."""
    first = f"{entries[0].location}: {entries[0].reason}"
    if len(entries) == 1:
        return f"{printable(str(entries[0].location))}: {unread_text(entries[0])}"
    return printable(f"{len(entries)} inputs that show no gate, such as {first} (`vaplint inventory` lists all)")


def accepted_count(unread: Sequence[Unread]) -> str:
    count = sum(entry.accepted for entry in unread)
    return f"the baseline accepts {counted(count, 'input')} (`vaplint inventory` lists all)" if count else ""


def abridged(
    lines: Sequence[str], limit: int, lead: str = "and", more: str = "more (--format json lists all)"
) -> list[str]:
    """The lines past the limit are counted in one, which has `lead` before their number and `more` after it."""
    rest = len(lines) - limit
    return [*lines[:limit], f"{lead} {rest} {more}"] if rest > 1 else list(lines)
