"""Adds to a finding how its gate gets to the cluster."""

from dataclasses import replace

from vaplint.model.findings import Finding, Link
from vaplint.model.snapshot import Snapshot
from vaplint.sources.render.switches import switches_of


def with_trail(finding: Finding, snapshot: Snapshot) -> Finding:
    steps = next(filter(None, map(snapshot.chain_to, finding.documents)), ())
    # A file that is read as it stands is named by the finding's own location.
    chain = (Link(step.label, step.place.locate() if step.place else None) for step in steps if step.label != "files")
    switches = (place.locate() for document in finding.documents for place in switches_of(document))
    return replace(finding, chain=tuple(chain), switched_on_by=tuple(dict.fromkeys(switches)))
