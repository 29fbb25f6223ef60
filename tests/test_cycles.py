"""Which gate of a cycle is reported."""

from vaplint.graph.cycles import cyclic_components
from vaplint.graph.needs import Need
from vaplint.model.gates import GateName
from vaplint.model.needs import Node


def test_the_gate_whose_change_breaks_every_cycle_is_chosen():
    a, hub, z = (Node(id=name, kind="gate", label=name, gate=GateName("Policy", name)) for name in ("a", "hub", "z"))
    need = Need(certain=True, level=0)
    graph = {a: {hub: need}, hub: {a: need, z: need}, z: {hub: need}}
    (component,) = cyclic_components(graph, ())
    assert (component.cut.id, component.cut_is_enough, component.cycle.steps) == ("hub", True, ("hub", "a", "hub"))
