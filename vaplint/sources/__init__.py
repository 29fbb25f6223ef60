"""Loading: from the paths that the user named to one snapshot for each cluster. All input happens here."""

from vaplint.sources.files import Files
from vaplint.sources.load import load

__all__ = ["Files", "load"]
