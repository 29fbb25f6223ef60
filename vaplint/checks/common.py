"""What the rules share: severity, occasions and phrases."""

from collections.abc import Collection, Iterable, Sequence

from vaplint.graph import Denial
from vaplint.graph.cycles import Cycle
from vaplint.graph.denials import is_unlikely_delay
from vaplint.model.documents import Document
from vaplint.model.findings import Blocked, Severity
from vaplint.model.gates import Gate, Webhook
from vaplint.model.requests import OCCASIONS, Occasion
from vaplint.model.text import counted, listed


def worth_reporting(denials: Iterable[Denial]) -> tuple[Blocked, ...]:
    """Returns the denials, worst first, or none if each is only an unlikely delay."""
    blocked = sorted((denial.blocked for denial in denials), key=lambda entry: entry.rank)
    return () if all(is_unlikely_delay(entry.request) for entry in blocked) else tuple(blocked)


def decisive(blocked: Sequence[Blocked]) -> list[Blocked]:
    """The certain denials; if there are none, the possible ones."""
    return [entry for entry in blocked if entry.certain] or list(blocked)


def severity_of(blocked: Sequence[Blocked]) -> Severity:
    return "error" if any(entry.certain and entry.request.impact != "delay" for entry in blocked) else "warning"


def occasions_of(blocked: Sequence[Blocked], cycle: Cycle | None = None) -> tuple[Occasion, ...]:
    """With a cycle, only the occasions count on which it closes. On a milder one the denial heals."""
    seen = {occasion for entry in decisive(blocked) for occasion in entry.request.occasions}
    if cycle:
        seen = {cycle.when, *seen.intersection(OCCASIONS[OCCASIONS.index(cycle.when) :])}
    return in_order(seen)


def in_order(occasions: Collection[Occasion]) -> tuple[Occasion, ...]:
    return tuple(occasion for occasion in OCCASIONS if occasion in occasions)


def worth_showing(cycles: Iterable[Cycle | None], blocked: Sequence[Blocked]) -> Cycle | None:
    """Returns the best of the cycles. One that is only possible says less than denials that are certain."""
    fitting = (cycle for cycle in cycles if cycle and (cycle.certain or not blocked[0].certain))
    return min(fitting, key=lambda cycle: cycle.rank, default=None)


def denies(blocked: Sequence[Blocked]) -> str:
    verb = "denies" if blocked[0].certain else "may deny"
    others = len(decisive(blocked)) - 1
    return f"{verb} {blocked[0].request}" + (f" and {counted(others, 'more boot request')}" if others else "")


def selector_notes(gate: Gate, blocked: Sequence[Blocked]) -> list[str]:
    requests = [entry.request for entry in decisive(blocked)]
    notes = []
    wide = [request.resource for request in requests if not request.namespace and not request.is_namespace]
    if gate.match.namespace_selector and wide:
        notes.append(f"a namespaceSelector never excludes cluster-scoped objects, such as {listed(wide, 3)}")
    namespaces = {request.namespace for request in requests}
    excludes_system = any("kube-system" in term.values for term in gate.match.namespace_selector)
    if excludes_system and "kube-node-lease" in namespaces and "kube-system" not in namespaces:
        notes.append("excluding kube-system is not enough: node leases live in kube-node-lease")
    return notes


def doubts_of(gate: Gate) -> list[str]:
    if isinstance(gate, Webhook):
        return [gate.doubt] if gate.doubt else []
    doubts = [binding.doubt for binding in gate.bindings]
    return list(dict.fromkeys(doubts)) if all(doubts) else []


def documents_of(gate: Gate) -> tuple[Document, ...]:
    documents = [gate.place.document]
    if isinstance(gate, Webhook):
        documents += filter(None, [gate.document])
    else:
        documents += filter(None, [gate.policy.document, *(binding.place.document for binding in gate.bindings)])
    if made := gate.generated:
        documents += filter(None, [made.source, made.release.document if made.release else None, *made.controllers])
    return tuple(dict.fromkeys(documents))
