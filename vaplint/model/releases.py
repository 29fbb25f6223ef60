"""A Helm chart that something installs, with its values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vaplint.model.documents import Document, Place, dig


@dataclass(frozen=True)
class ValuesLayer:
    values: Mapping[str, Any]
    place: Place  # `place.at(*keys)` locates a key of `values`


@dataclass(frozen=True)
class ChartRelease:
    """A remote Helm chart that something in the input installs. The chart itself is not read."""

    chart: str
    repository: str  # "" when its source object is out of sight
    version: str  # as written: exact, a range, or ""
    name: str
    namespace: str  # where its workloads run; "" when unknown
    document: Document  # the HelmRelease, Application or the like
    version_place: Place
    values_place: Place  # where a new value belongs, whether or not that key exists yet
    layers: tuple[ValuesLayer, ...] = ()  # later ones win
    values_as_text: bool = False  # `values_place` takes a string of YAML, and not a map
    values_complete: bool = True  # False when some source of values is out of sight

    def value(self, *keys: str) -> Any:
        """The user's value at `keys`, with maps merged as Helm does. None when unset."""
        merged = None
        for layer in self.layers:
            parent = dig(layer.values, *keys[:-1])
            if isinstance(parent, Mapping) and keys[-1] in parent:
                merged = _merge(merged, parent[keys[-1]])
        return merged

    def place_of(self, *keys: str) -> Place:
        """Where the value at `keys` is set, or else where it would go."""
        for layer in reversed(self.layers):
            if dig(layer.values, *keys) is not None:
                return layer.place.at(*keys)
        return self.values_place.at(*keys)


def _merge(base: Any, override: Any) -> Any:
    if isinstance(base, Mapping) and isinstance(override, Mapping):
        return {**base, **{key: _merge(base.get(key), value) for key, value in override.items()}}
    return override
