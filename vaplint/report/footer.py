"""The end of the text report: what was not read, what was assumed, and the summary."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from vaplint.model.findings import Finding, Report
from vaplint.model.locations import Unread
from vaplint.model.text import counted, printable
from vaplint.report.style import Style, abridged, accepted_count, unread_count, unread_text

_UNREAD_SHOWN_FOR_A_FILE = 2
_NOTICES_SHOWN = 8
_ASSUMPTIONS_SHOWN = 6


def footer(report: Report, problems: Sequence[Sequence[Finding]], style: Style) -> Iterator[str]:
    yield from _unread(report, style)
    notices = [printable(f"{notice.location}: {notice.message}") for notice in report.notices]
    yield from (f"{style.paint('warning', 'notice')}: {line}" for line in abridged(notices, _NOTICES_SHOWN))
    for line in abridged(report.assumptions, _ASSUMPTIONS_SHOWN):
        yield style.paint("faint", f"assumed: {printable(line)}")
    yield _summary(report, problems, style)


def gates_counted(findings: Sequence[Finding]) -> str:
    """Returns a phrase such as "16 policies", or nothing for a single gate."""
    gates = {finding.gate for finding in findings}
    nouns = {"policies" if gate.kind.endswith("Policy") else "webhooks" for gate in gates}
    return f"{len(gates)} {'gates' if len(nouns) > 1 else min(nouns)}" if len(gates) > 1 else ""


def _unread(report: Report, style: Style) -> Iterator[str]:
    for entry in report.unread:
        if entry.broken:
            yield f"{style.paint('error', 'broken')}: {printable(str(entry.location))}: {unread_text(entry)}"
    unread = [entry for entry in report.unread if not entry.broken and (style.verbose or not entry.accepted)]

    def is_shown(entry: Unread) -> bool:
        """What fails a strict run is shown in full, but for a missing tool, which has one line below."""
        return style.verbose or entry.shows_gate or (style.strict and not entry.lacks_tool)

    others = [entry for entry in unread if not is_shown(entry)]
    lines = _unread_lines(filter(is_shown, unread), abridge=not (style.verbose or style.strict))
    for line in filter(None, (*lines, unread_count(others) if others else "", accepted_count(report.unread))):
        yield f"{style.paint('warning', 'not read')}: {line}"
    for advice in sorted({entry.advice or entry.reason for entry in unread if entry.lacks_tool}):
        yield f"{style.paint('error' if style.strict else 'warning', 'missing tool')}: {printable(advice)}"


def _unread_lines(entries: Iterable[Unread], *, abridge: bool) -> Iterator[str]:
    """A template of values can have a hundred keys that were not read, which would bury the other files."""
    for path, group in groupby(entries, key=lambda entry: entry.location.path):
        lines = [f"{printable(str(entry.location))}: {unread_text(entry)}" for entry in group]
        limit = _UNREAD_SHOWN_FOR_A_FILE if abridge else len(lines)
        yield from abridged(lines, limit, f"{printable(path)}:", "more in this file (--verbose lists all)")


def _summary(report: Report, problems: Sequence[Sequence[Finding]], style: Style) -> str:
    counts = []
    for severity in ("error", "warning"):
        own = [group for group in problems if group[0].severity == severity]
        findings = [finding for group in own for finding in group]
        has_more_gates = len({finding.gate for finding in findings}) > len(own)
        counts += [counted(len(own), severity) + (f" ({gates_counted(findings)})" if has_more_gates else "")] * bool(
            own
        )
    clusters = len(report.clusters) + report.has_unnamed_cluster
    judged = f"{counted(report.gates, 'gate')} in {counted(clusters or 1, 'cluster')}"
    if counts:
        text = f"{', '.join(counts)}; judged {judged}"
    else:
        text = f"no finding in {judged}" if report.gates else "no finding: no bound policy or webhook was found"
    if report.suppressed:
        text += f"; {len(report.suppressed)} suppressed"
    new = sum(not entry.accepted for entry in report.unread)
    if report.unread:
        text += f"; incomplete, since {counted(len(report.unread), 'input was', 'inputs were')} not read"
        text += f" ({new or 'none'} new)" if new < len(report.unread) else ""
    has_error = any(finding.severity == "error" for finding in report.findings) or (new and style.strict)
    return style.paint("error" if has_error else "warning" if counts or new else "good", text)
