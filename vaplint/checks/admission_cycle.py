"""Gates block what their own or each other's backends need in order to start."""

from collections.abc import Iterator

from vaplint.checks import common
from vaplint.checks.related import related_to
from vaplint.graph import Analysis
from vaplint.model.findings import Blocked, Finding
from vaplint.model.gates import Webhook
from vaplint.model.text import counted, listed

RULE = "admission-cycle"


def check(analysis: Analysis) -> Iterator[Finding]:
    for component in analysis.cyclic_components:
        gate, cycle = analysis.gate_at(component.cut), component.cycle
        if isinstance(gate, Webhook) and gate.service and analysis.cluster.missing.doubts.get(gate.service) == "":
            continue  # backend-missing reports it
        closing = cycle.nodes[-1]
        denied = sorted(analysis.denied_within(component), key=lambda entry: entry[0] is not closing)
        blocked = [Blocked(n.request, "certain" if certain else "possible") for n, certain in denied if n.request]
        on_cycle = [analysis.gate_at(node) for node in cycle.nodes if node.gate]
        # A gate that two sources apply is in the graph twice.
        others = list(dict.fromkeys(node.gate for node in component.members if node.gate and node.gate != gate.id))
        several = f"{counted(len(others) + 1, 'gate')} wait for each other; more than one must change"
        twice = "the cluster gets this gate more than once, and each copy must change"
        waiting = f"it waits for {listed(str(other.id) for other in on_cycle[1:])}, which needs that write"
        yield Finding(
            rule=RULE,
            severity="error" if cycle.certain else "warning",
            gate=gate.id,
            location=gate.place.locate(),
            message=f"{gate.id} {'denies' if cycle.certain else 'may deny'} {closing.label}, and "
            + (waiting if on_cycle[1:] else "it keeps denying until that write succeeds"),
            outcome="deadlock",
            when=common.occasions_of(blocked[:1], cycle),
            blocked=(blocked[0], *sorted(blocked[1:], key=lambda entry: entry.rank)),
            cycle=cycle.steps,
            notes=(*common.doubts_of(gate), *([] if component.cut_is_enough else [several if others else twice])),
            related=related_to(gate, cycle),
            other_gates=tuple(others),
            documents=tuple(dict.fromkeys(d for member in on_cycle for d in common.documents_of(member))),
        )
