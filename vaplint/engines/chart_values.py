"""Typed access to a chart release's values."""

from vaplint.kinds.fields import Fields
from vaplint.model.releases import ChartRelease

VALUES_UNSEEN = "some of the chart's values are out of sight"


def holder_of(release: ChartRelease, *keys: str) -> Fields:
    """A mapping that has just the value at `keys`, under the last of them."""
    place = release.place_of(*keys)
    return Fields(place.parent(), {keys[-1]: release.value(*keys)})


def is_on(release: ChartRelease, *keys: str, default: bool = False) -> bool:
    """As a chart's `if` sees it: the text "false" is true."""
    value = release.value(*keys)
    return default if value is None else bool(value)


def doubt_unless_set(release: ChartRelease, *keys: str) -> str:
    return "" if release.values_complete or release.value(*keys) is not None else VALUES_UNSEEN
