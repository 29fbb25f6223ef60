"""The namespace that a deployer creates for what it applies. Its labels decide which selectors match it."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from vaplint.model.documents import Document, FixedOrigin, Place
from vaplint.model.locations import Location
from vaplint.sources.apply import Apply, Objects


def created_namespace(name: str, metadata: Mapping[str, Any], place: Place, label: str) -> Apply:
    """`place` is where the deployer gives the metadata."""
    data = {"apiVersion": "v1", "kind": "Namespace", "metadata": {**metadata, "name": name}}
    return Apply(source=_objects(json.dumps(data), place.locate()), label=label, place=place)


@lru_cache(maxsize=4096)
def _objects(text: str, location: Location) -> Objects:
    """Two deployers that create the same must give one object, or their cluster would be taken for two."""
    return Objects((Document(json.loads(text), FixedOrigin(location)),))
