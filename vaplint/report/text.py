"""The report for people. Findings with one cause read as one problem."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from vaplint.model.findings import Blocked, Finding, Report
from vaplint.model.locations import Location
from vaplint.model.text import counted, listed, printable
from vaplint.report.style import Style, chain_text, outcome_of, unread_count, unread_text
from vaplint.triage.merge import joined

WIDTH = 110
_REQUESTS_SHOWN = 6
_PLACES_SHOWN = 20
_NOTICES_SHOWN = 8
_LABEL = 12


def render(report: Report, style: Style) -> str:
    problems = _problems(report.findings)
    blocks = [list(_problem(group, report, style)) for group in problems]
    blocks.append([*_unread(report, style), *_footnotes(report, style), _summary(report, len(problems), style)])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _problems(findings: Sequence[Finding]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        cause = finding.cause or finding.message
        # Remedies name the resources to leave out, so gates that deny different things stay apart.
        advice = () if finding.generated_by else finding.remedies
        groups[finding.rule, finding.severity, cause, finding.outcome, advice].append(finding)
    return list(groups.values())


def _worst(blocked: Sequence[Blocked]) -> list[Blocked]:
    """One request for each effect: the worst ones, but with room for those of the next impact."""
    distinct: dict[object, Blocked] = {}
    for entry in blocked:
        request = entry.request
        distinct.setdefault(request.effect or request.id, entry)
    entries = [entry for entry in distinct.values() if entry.certain == blocked[0].certain]
    worst = [entry for entry in entries if entry.request.impact == entries[0].request.impact]
    # What could stop a cluster at every restart is worth a line even when it is only possible.
    feared = [
        e
        for e in distinct.values()
        if e.certain != blocked[0].certain and (e.request.impact, e.request.when) == ("fatal", "restart")
    ]
    rest = [entry for entry in entries if entry.request.impact != entries[0].request.impact]
    rest.sort(key=lambda entry: (entry.request.impact == "delay", not entry.request.provides))
    return [*worst[: _REQUESTS_SHOWN - min(len(rest), 3)], *rest][:_REQUESTS_SHOWN] + feared[:2]


def _problem(group: list[Finding], report: Report, style: Style) -> Iterator[str]:
    first = joined(group)
    gates = list(dict.fromkeys(finding.gate for finding in group))
    headline = first.cause if len(gates) > 1 else first.message
    label = f"{first.severity}[{first.rule}]"
    lines = _wrapped(f"{label}: {printable(headline)}", "", "  ")
    yield style.paint(first.severity, label) + style.paint("strong", "\n".join(lines)[len(label) :])
    yield from _source(first.location, style)
    if len(group) > 1:
        noun = counted(len(gates), "webhook") if first.gate.webhook else counted(len(gates), "policy", "policies")
        places = [f"{finding.location}  {finding.gate.webhook or finding.gate.name}" for finding in group]
        yield from _section("places", [noun, *_abridged(places, _PLACES_SHOWN)], style)
    yield from _section("clusters", _clusters(first.clusters, report), style)
    yield from _section("through", [chain_text(first)] if first.chain else [], style)
    switches = [f"{location}  {location.excerpt.strip()}".strip() for location in first.switched_on_by]
    yield from _section("value", _abridged(switches, 3), style)
    yield from _section("outcome", [outcome_of(first)], style)
    yield from _section("denies" if first.blocked[0].certain else "may deny", _requests(first.blocked), style)
    yield from _section("cycle", [" -> ".join(first.cycle)] if first.cycle else [], style)
    yield from _section("note", first.notes, style)
    remedies = dict.fromkeys(remedy for finding in group for remedy in finding.remedies)
    yield from _section("fix", [f"{number}. {remedy}" for number, remedy in enumerate(remedies, 1)][:5], style)


def _source(location: Location, style: Style) -> Iterator[str]:
    number = str(location.line)
    gutter = " " * len(number)
    yield f"{gutter} {style.paint('frame', '-->')} {printable(str(location))}"
    if excerpt := printable(location.excerpt):
        indent = len(excerpt) - len(excerpt.lstrip(" -"))
        yield f" {style.paint('frame', f'{number} |')} {excerpt}"
        yield " " + style.paint("frame", f"{gutter} | {' ' * indent}{'^' * (len(excerpt) - indent)}")


def _clusters(names: Sequence[str], report: Report) -> list[str]:
    known = {cluster.name: cluster for cluster in report.clusters}
    described = (
        f"{n} ({', '.join(known[n].distributions)})" if n in known and known[n].distributions else n for n in names
    )
    return [listed(described, 6)] if names else []


def _requests(blocked: Sequence[Blocked]) -> Iterator[str]:
    shown = _worst(blocked)
    for entry in shown:
        request = entry.request
        tags = [request.impact, *([] if entry.certain else [request.doubt or "possible"])]
        yield f"{request} [{'; '.join(tags)}]" + (f": {request.effect}" if request.effect else "")
    if len(blocked) > len(shown):
        yield f"and {len(blocked) - len(shown)} more (--format json lists all)"


def _abridged(lines: Sequence[str], limit: int) -> list[str]:
    rest = len(lines) - limit
    return [*lines[:limit], f"and {rest} more (--format json lists all)"] if rest > 1 else list(lines)


def _section(label: str, entries: Iterable[str], style: Style) -> Iterator[str]:
    for number, entry in enumerate(entries):
        lines = _wrapped(printable(entry), " " * _LABEL, " " * (_LABEL + 3))
        if number == 0:
            lines[0] = style.paint("strong", f"  {label}:".ljust(_LABEL)) + lines[0][_LABEL:]
        yield from lines


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(text) or [first]


def _unread(report: Report, style: Style) -> Iterator[str]:
    for entry in report.unread:
        if entry.broken:
            yield f"{style.paint('error', 'broken')}: {printable(str(entry.location))}: {unread_text(entry)}"
    unread = [entry for entry in report.unread if not entry.broken]
    lines = [f"{printable(str(entry.location))}: {unread_text(entry)}" for entry in unread if entry.shows_gate]
    others = [entry for entry in unread if not entry.shows_gate]
    for line in (*lines, *([unread_count(others)] if others else ())):
        yield f"{style.paint('warning', 'not read')}: {line}"


def _footnotes(report: Report, style: Style) -> Iterator[str]:
    notices = [printable(f"{notice.location}: {notice.message}") for notice in report.notices]
    yield from (f"{style.paint('warning', 'notice')}: {line}" for line in _abridged(notices, _NOTICES_SHOWN))
    yield from (style.paint("faint", f"assumed: {printable(line)}") for line in _abridged(report.assumptions, 6))


def _summary(report: Report, problems: int, style: Style) -> str:
    errors = sum(finding.severity == "error" for finding in report.findings)
    counts = ((errors, "error"), (len(report.findings) - errors, "warning"))
    found = " and ".join(counted(count, noun) for count, noun in counts if count)
    gates = counted(report.gates, "gate")
    if found:
        text = f"{counted(problems, 'problem')}: {found} in {gates}"
    else:
        text = f"no finding in {gates}" if report.gates else "no finding: no bound policy or webhook was found"
    if report.suppressed:
        text += f"; {len(report.suppressed)} suppressed"
    if report.unread:
        text += f"; incomplete, since {counted(len(report.unread), 'input was', 'inputs were')} not read"
    return style.paint("error" if errors else "warning" if found or report.unread else "good", text)
