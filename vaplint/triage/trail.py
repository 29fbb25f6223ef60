"""Adds to a finding how its gate gets to the cluster."""

from dataclasses import replace

from vaplint.model.documents import Document, Place, dig
from vaplint.model.engines import PredictedOrigin
from vaplint.model.findings import Finding, Link, Related
from vaplint.model.snapshot import Snapshot
from vaplint.sources.render.switches import switches_of


def with_trail(finding: Finding, snapshot: Snapshot) -> Finding:
    steps = next(filter(None, map(snapshot.chain_to, finding.documents)), ())
    # A file that is read as it stands is named by the finding's own location.
    chain = (Link(step.label, step.place.locate() if step.place else None) for step in steps if step.label != "files")
    switches = tuple(dict.fromkeys(place.locate() for own in finding.documents for place in _switches(own, finding)))
    values = (Related("this value switches it on", location) for location in switches)
    related = (*values, *(own for own in finding.related if own.location not in switches))
    return replace(finding, chain=tuple(chain), switched_on_by=switches, related=related)


def _switches(document: Document, finding: Finding) -> list[Place]:
    if not isinstance(document.origin, PredictedOrigin):
        return switches_of(document)
    names = [dig(webhook, "name") for webhook in document.data.get("webhooks") or ()]
    webhook = finding.gate.webhook
    return document.origin.switches(("webhooks", names.index(webhook)) if webhook in names else ("spec",))
