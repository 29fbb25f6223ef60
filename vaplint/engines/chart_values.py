"""Reads and sets a chart release's values."""

from typing import Any

from vaplint.kinds.fields import Fields
from vaplint.model.changes import Change
from vaplint.model.documents import Place, value_at
from vaplint.model.matching import is_unknown_value
from vaplint.model.releases import ChartRelease
from vaplint.parse import dump_yaml

VALUES_UNSEEN = "some of the chart's values could not be read"


def holder_of(release: ChartRelease, *keys: str) -> Fields:
    """A mapping that has just the value at `keys`, under the last of them."""
    place = release.place_of(*keys)
    return Fields(place.parent(), without_empty({keys[-1]: release.value(*keys)}))


def without_empty(value: Any) -> Any:
    """A chart's `if`, `with` and `default` take `{}` and `[]` alike for a value that is not set."""
    if isinstance(value, list):
        return list(map(without_empty, value))
    if isinstance(value, dict):
        return {key: without_empty(item) for key, item in value.items() if item not in ({}, [])}
    return value


def is_on(release: ChartRelease, *keys: str, default: bool = False) -> bool:
    """As a chart's `if` sees it: the text "false" is true. A variable that is not known leaves the default."""
    value = release.value(*keys)
    return default if value is None or is_unknown_value(value) else bool(value)


def doubt_if_variable(release: ChartRelease, *paths: str) -> str:
    """Returns a doubt when `is_on` had to take the default for one of these dotted keys."""
    return VALUES_UNSEEN if any(is_unknown_value(release.value(*path.split("."))) for path in paths) else ""


def doubt_unless_set(release: ChartRelease, *keys: str) -> str:
    return "" if release.is_known(*keys) or release.value(*keys) is not None else VALUES_UNSEEN


def doubt_below(release: ChartRelease, *prefixes: str) -> str:
    """Returns a doubt when a value is unknown whose key starts with one of these."""
    gaps = (layer.unknown for layer in release.layers if layer.unknown)
    return VALUES_UNSEEN if any(keys[0].startswith(prefixes) and not release.is_known(*keys) for keys in gaps) else ""


def set_values(release: ChartRelease, values: dict[str, Any]) -> list[Change]:
    target = release.values_place
    if release.values_as_text and not value_at(target):
        return [Change(target, "set", dump_yaml(values))]
    return [Change(_settable(release.place_of(key)), "set", value) for key, value in values.items()]


def _settable(place: Place) -> Place:
    """A value that is given as with `helm --set` has no mapping of its own."""
    holder = place.parent()
    found = value_at(holder)
    if isinstance(found, dict) and found.get("name") == place.keys[-1] and "value" in found:
        return holder.at("value")
    return holder if holder.keys[-2:] == ("set", place.keys[-1]) else place
