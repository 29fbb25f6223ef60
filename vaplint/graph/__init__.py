"""The *needs* graph and its cycles. The sole user of networkx, which is imported only for a graph that has a cycle."""

from vaplint.graph.analysis import Analysis
from vaplint.graph.denials import Denial

__all__ = ["Analysis", "Denial"]
