"""Shows a finding once, however many clusters or copies of an object share it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from vaplint.model.documents import Document, FixedOrigin
from vaplint.model.findings import Blocked, Finding
from vaplint.model.requests import OCCASIONS

_UNNAMED_TOO = "the unnamed cluster is affected too; `vaplint inventory` shows what it gets"


def one_per_gate(findings: Iterable[Finding], is_suppressed: Callable[[Finding], object]) -> list[Finding]:
    """Within a cluster, an object that stands twice is judged twice. The worst verdict is kept that still counts."""
    kept: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda f: (bool(is_suppressed(f)), f.severity, -len(f.blocked), f.location)):
        kept.setdefault((finding.rule, finding.gate), finding)
    return list(kept.values())


def across_clusters(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    groups: dict[object, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda f: (f.blocked[0].rank, f.clusters)):
        groups[finding.rule, finding.gate, finding.location, finding.severity, finding.outcome].append(finding)
    return tuple(sorted(map(joined, groups.values()), key=lambda f: (f.severity, f.location, f.rule, f.gate)))


def joined(findings: Sequence[Finding]) -> Finding:
    """The first, with the requests, notes and clusters of all."""
    if len(findings) == 1:
        return findings[0]
    blocked: dict[tuple[str, str], Blocked] = {}
    for entry in sorted(dict.fromkeys(e for f in findings for e in f.blocked), key=lambda entry: entry.rank):
        blocked.setdefault((entry.request.profile, entry.request.id), entry)
    named = [finding for finding in findings if finding.clusters]
    notes = [note for finding in findings for note in finding.notes]
    if 0 < len(named) < len(findings):
        notes.append(_UNNAMED_TOO)  # `clusters` holds only names
    return replace(
        findings[0],
        blocked=tuple(blocked.values()),
        when=tuple(occasion for occasion in OCCASIONS if any(occasion in f.when for f in findings)),
        chain=min(named or findings, key=lambda finding: finding.clusters).chain,
        switched_on_by=tuple(sorted({location for finding in findings for location in finding.switched_on_by})),
        related=tuple(dict.fromkeys(own for finding in findings for own in finding.related)),
        notes=tuple(dict.fromkeys(notes)),
        clusters=tuple(sorted({name for finding in findings for name in finding.clusters})),
    )


def detached(finding: Finding) -> Finding:
    """Returns the finding without the way back to its files, which may hold Secrets beside its objects."""
    documents = (
        Document({} if d.kind == "Secret" else d.data, FixedOrigin(d.locate(), d.origin.provenance), d.listed, d.doubt)
        for d in finding.documents
    )
    return replace(finding, documents=tuple(documents))
