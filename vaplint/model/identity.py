"""Keeps a function's results for values that have no hash and that no one changes, such as parsed mappings."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class _Same(Generic[T]):
    """Equals only the wrapper of the very same value. It keeps the value alive, so no other can get its id."""

    __slots__ = ("value",)

    def __init__(self, value: T) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.value is other.value


def cached_by_identity(function: Callable[[T], R]) -> Callable[[T], R]:
    cached = lru_cache(maxsize=16384)(lambda same: function(same.value))
    return wraps(function)(lambda value: cached(_Same(value)))
