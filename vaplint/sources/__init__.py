"""Paths to documents, cluster by cluster."""

from vaplint.sources.discovery import discover
from vaplint.sources.files import Files

__all__ = ["Files", "discover"]
