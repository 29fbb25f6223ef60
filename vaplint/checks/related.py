"""The places beside a gate's own that take part in its finding."""

from collections.abc import Iterator

from vaplint.graph.cycles import Cycle
from vaplint.model.findings import Related
from vaplint.model.gates import BoundPolicy, Gate


def related_to(gate: Gate, cycle: Cycle | None = None) -> tuple[Related, ...]:
    """Returns each place once, and never the gate's own."""
    places = {gate.place.locate(): Related("", gate.place.locate())}
    for own in (*_parts(gate), *(_links(cycle) if cycle else ())):
        places.setdefault(own.location, own)
    return tuple(places.values())[1:]


def _parts(gate: Gate) -> Iterator[Related]:
    for binding in gate.bindings if isinstance(gate, BoundPolicy) else ():
        source = binding.place.document
        label = (
            "this binding puts the policy in force"
            if source is binding.document
            else f"this {source.kind} gets a binding"
        )
        yield Related(label, source.locate("metadata", "name"))
    made = gate.generated
    if made and made.release:
        verb = "installs" if made.from_chart else "generates"
        yield Related(f"this version of {made.release.chart} {verb} the gate", made.release.version_place.locate())
    elif made:
        yield from (
            Related("this workload generates the gate", own.locate("metadata", "name")) for own in made.controllers
        )


def _links(cycle: Cycle) -> Iterator[Related]:
    for before, node in zip(cycle.nodes, cycle.nodes[1:], strict=False):
        if node.place:
            place = node.place if node.place.keys else node.place.at("metadata", "name")
            yield Related(f"in the cycle, {before.label} waits for {node.label}", place.locate())
