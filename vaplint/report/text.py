"""The report for people. Findings with one cause read as one problem."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

from vaplint.model.findings import Blocked, Finding, Report
from vaplint.model.locations import Location
from vaplint.model.text import counted, listed, printable
from vaplint.report.footer import footer, gates_counted
from vaplint.report.style import Style, abridged, chain_text, outcome_of
from vaplint.triage.merge import joined

WIDTH = 110
_REQUESTS_SHOWN = 6
_PLACES_SHOWN = 20
_RELATED_SHOWN = 8
_RELATED_SHOWN_OF_GROUP = 3  # the places of a group's gates are much alike
_LABEL = 12


def render(report: Report, style: Style) -> str:
    problems = _problems(report.findings)
    is_brief = [not style.verbose and all(map(_only_delays_a_restore, group)) for group in problems]
    blocks = [
        list(_problem(group, report, style)) for group, brief in zip(problems, is_brief, strict=True) if not brief
    ]
    blocks.append(
        [*(_in_one_line(group, style) for group in compress(problems, is_brief)), *footer(report, problems, style)]
    )
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _problems(findings: Sequence[Finding]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        cause = finding.cause or finding.message
        # Remedies name the resources to leave out, so gates that deny different things stay apart.
        advice = () if finding.generated_by else finding.remedies
        groups[finding.rule, finding.severity, cause, finding.outcome, advice].append(finding)
    return list(groups.values())


def _only_delays_a_restore(finding: Finding) -> bool:
    deciding = (entry.request for entry in finding.blocked if entry.certain == finding.blocked[0].certain)
    is_delay = finding.outcome == "window" and all(request.impact == "delay" for request in deciding)
    return finding.severity == "warning" and finding.when == ("restore",) and is_delay


def _in_one_line(group: Sequence[Finding], style: Style) -> str:
    first = group[0]
    subject = f"{gates_counted(group) or first.gate.webhook or first.gate.name} can delay a restore"
    label = style.paint("warning", f"warning[{first.rule}]")
    return f"{label}: {printable(f'{first.location}: {subject}')} (see --verbose)"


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
    most = _RELATED_SHOWN_OF_GROUP if len(gates) > 1 else _RELATED_SHOWN
    related = first.related[: None if style.verbose else most]
    width = max(len(str(location.line)) for location in (first.location, *(own.location for own in related)))
    yield from _source(first.location, "-->", "", width, style)
    for own in related:
        yield from _source(own.location, ":::", own.label, width, style)
    if len(first.related) > len(related):
        yield f" {' ' * width} and {counted(len(first.related) - len(related), 'more place')} (see --verbose)"
    if len(group) > 1:
        places = [f"{finding.location}  {finding.gate.webhook or finding.gate.name}" for finding in group]
        yield from _section("places", [gates_counted(group) or "1 gate", *abridged(places, _PLACES_SHOWN)], style)
    yield from _section("clusters", _clusters(first.clusters, report), style)
    yield from _section("through", [chain_text(first)] if first.chain else [], style)
    yield from _section("outcome", [outcome_of(first)], style)
    yield from _section("denies" if first.blocked[0].certain else "may deny", _requests(first.blocked), style)
    yield from _section("cycle", [" -> ".join(first.cycle)] if first.cycle else [], style)
    yield from _section("note", first.notes, style)
    remedies = dict.fromkeys(remedy for finding in group for remedy in finding.remedies)
    yield from _section("fix", [f"{number}. {remedy}" for number, remedy in enumerate(remedies, 1)][:5], style)


def _source(location: Location, arrow: str, label: str, width: int, style: Style) -> Iterator[str]:
    gutter, excerpt = " " * width, printable(location.excerpt)
    number = gutter if location.object else str(location.line).rjust(width)
    remark = f" {printable(label)}" if label else ""
    yield f"{gutter} {style.paint('frame', arrow)} {printable(str(location))}{'' if excerpt else remark}"
    if excerpt:
        indent = len(excerpt) - len(excerpt.lstrip(" -"))
        marks = ("-" if label else "^") * (len(excerpt) - indent)
        yield f" {style.paint('frame', f'{number} |')} {excerpt}"
        yield " " + style.paint("frame", f"{gutter} | {' ' * indent}{marks}{remark}")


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


def _section(label: str, entries: Iterable[str], style: Style) -> Iterator[str]:
    for number, entry in enumerate(entries):
        lines = _wrapped(printable(entry), " " * _LABEL, " " * (_LABEL + 3))
        if number == 0:
            lines[0] = style.paint("strong", f"  {label}:".ljust(_LABEL)) + lines[0][_LABEL:]
        yield from lines


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(text) or [first]
