"""The *needs* graph and its cycles."""

from vaplint.graph.analysis import Analysis
from vaplint.graph.denials import Denial

__all__ = ["Analysis", "Denial"]
