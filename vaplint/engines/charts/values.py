"""A release's values over the defaults that an entry declares."""

from collections.abc import Iterator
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


def misshapen_above(release: ChartRelease, key: str) -> Iterator[str]:
    """Yields the key that has a list or a text, such as a variable, in place of the mapping with this value."""
    keys = key.split(".")
    for depth in range(1, len(keys)):
        if (value := release.value(*keys[:depth])) and isinstance(value, str | list):
            yield ".".join(keys[:depth])
