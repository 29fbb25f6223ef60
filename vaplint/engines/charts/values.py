"""A release's values over the defaults that an entry declares."""

from typing import Any

from vaplint.model.documents import dig
from vaplint.model.releases import ChartRelease, merge, without_nulls


def nested(key: str, value: Any) -> Any:
    """Turns `a.b` and a value into `{a: {b: value}}`."""
    for part in reversed(key.split(".")):
        value = {part: value}
    return value


def effective(release: ChartRelease, key: str, default: Any) -> Any:
    """Merges as Helm does: maps are joined, and a null removes the default."""
    return without_nulls(dig(merge(nested(key, default), release.value() or {}), *key.split(".")))
