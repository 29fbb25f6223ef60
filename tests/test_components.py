import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from vaplint.graph.components import components

NODES = range(12)


@given(st.sets(st.tuples(st.sampled_from(NODES), st.sampled_from(NODES)), min_size=8, max_size=30))
def test_the_components_are_those_of_networkx(edges):
    graph = {node: [target for source, target in edges if source == node] for node in NODES}
    expected = (members for members in nx.strongly_connected_components(nx.DiGraph(graph)) if len(members) > 1)
    assert sorted(map(sorted, components(graph))) == sorted(map(sorted, expected))


def test_a_ring_may_be_longer_than_the_recursion_limit():
    assert components({node: [(node + 1) % 5000] for node in range(5000)}) == [set(range(5000))]
