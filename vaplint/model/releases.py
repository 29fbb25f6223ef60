"""A Helm chart that something installs, with its values."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from vaplint.model.documents import Document, Place, dig
from vaplint.model.records import record

_NO_MAPPINGS = (str, int, list)  # the common ones; a test for these is quicker than one for a Mapping


@record
class ValuesLayer:
    values: Mapping[str, Any]
    place: Place  # `place.at(*keys)` locates a key of `values`
    flag: str = ""  # the argument of helm that gives these values, such as --set=a.b=c
    # For a source that could not be read, the keys below which it may set anything. It then has no values.
    unknown: tuple[str, ...] | None = None


@record
class ChartRelease:
    chart: str
    repository: str  # "" when its source object is not in the input
    version: str  # as written: exact, a range, or ""
    name: str
    namespace: str  # where its workloads run; "" when unknown
    document: Document  # the HelmRelease, Application or the like
    version_place: Place
    values_place: Place  # where a new value belongs, whether or not that key exists yet
    layers: tuple[ValuesLayer, ...] = ()  # later ones win
    values_as_text: bool = False  # `values_place` takes a string of YAML, and not a map
    doubt: str = ""  # why the cluster may not get the chart's gates as the values describe them

    @property
    def values_complete(self) -> bool:
        return all(layer.unknown is None for layer in self.layers)

    def is_known(self, *keys: str) -> bool:
        """Says whether the value at `keys` is certain, although some source of values could not be read."""
        for layer in reversed(self.layers):
            if layer.unknown is not None and all(a == b for a, b in zip(layer.unknown, keys, strict=False)):
                return False
            if keys and not isinstance(dig(layer.values, *keys), Mapping | None):
                return True
        return True

    def value(self, *keys: str) -> Any:
        """Returns the user's value at `keys`, with maps merged as Helm does, or None when it is unset."""
        return merged_value(self.layers, *keys)

    def place_of(self, *keys: str) -> Place:
        """Returns where the value at `keys` is set, or else where it would go."""
        for layer in reversed(self.layers):
            if dig(layer.values, *keys) is not None:
                return layer.place.at(*keys)
        return self.values_place.at(*keys)

    def entries_of(self, key: str) -> Iterator[tuple[str | int, Any, Place]]:
        """Yields each entry of a value that is a list or a map, with its index or name and where it is set."""
        value = self.value(key)
        if isinstance(value, list):
            yield from ((index, item, self.place_of(key).at(index)) for index, item in enumerate(value))
        elif isinstance(value, Mapping):
            yield from ((name, item, self.place_of(key, name)) for name, item in value.items())


def merged_value(layers: Iterable[ValuesLayer], *keys: str) -> Any:
    merged = None
    for layer in layers:
        parent = dig(layer.values, *keys[:-1])
        if not keys:
            merged = merge(merged, parent)
        elif isinstance(parent, Mapping) and keys[-1] in parent:
            merged = merge(merged, parent[keys[-1]])
    return merged


def merge(base: Any, override: Any) -> Any:
    """Mappings are merged, and all else is replaced."""
    if base is not override and isinstance(base, Mapping) and isinstance(override, Mapping):
        merged = {**base, **override}
        for key in base.keys() & override.keys():
            if not isinstance(override[key], _NO_MAPPINGS):
                merged[key] = merge(base[key], override[key])
        return merged
    return override


def without_nulls(value: Any) -> Any:
    """Drops each key whose value is null, from mappings at any depth."""
    if isinstance(value, Mapping):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return value


def as_text(value: Any) -> str:
    """Returns what a Go template prints for a scalar."""
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
