"""The namespace that a deployer creates for what it applies. Its labels decide which selectors match it."""

from collections.abc import Mapping
from typing import Any

from vaplint.model.documents import Document, FixedOrigin, Place
from vaplint.sources.apply import Apply, Objects


def created_namespace(name: str, metadata: Mapping[str, Any], place: Place, label: str) -> Apply:
    """`place` is where the deployer gives the metadata."""
    data = {"apiVersion": "v1", "kind": "Namespace", "metadata": {**metadata, "name": name}}
    return Apply(source=Objects((Document(data, FixedOrigin(place.locate())),)), label=label, place=place)
