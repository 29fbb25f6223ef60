"""Declares the value types that stay inside vaplint."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T", bound=type)


@overload
def record(cls: T, /) -> T: ...
@overload
def record(*, eq: bool = True, kw_only: bool = False) -> Callable[[T], T]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: T | None = None, /, *, eq: bool = True, kw_only: bool = False) -> T | Callable[[T], T]:
    """Makes a dataclass that is frozen for mypy, with no guard at run time.

    `dataclass(frozen=True)` compiles six methods for each class, which is a third of a short run, and its instances
    take three times as long to make. What the Python API returns keeps that guard.
    """

    def declare(cls: T) -> T:
        cls.__doc__ = cls.__doc__ or cls.__name__  # otherwise `dataclass` works one out from the signature
        dataclass(repr=False, eq=False, kw_only=kw_only)(cls)
        cls.__repr__ = _describe  # type: ignore[assignment]
        if eq:
            _compare_by_fields(cls)
        return cls

    return declare(cls) if cls else declare


def _compare_by_fields(cls: Any) -> None:
    values = attrgetter("__class__", *(own.name for own in fields(cls) if own.compare))
    cls.__eq__ = lambda self, other: values(self) == values(other) if type(other) is type(self) else NotImplemented
    cls.__hash__ = lambda self: hash(values(self))


def _describe(self: Any) -> str:
    values = (f"{own.name}={getattr(self, own.name)!r}" for own in fields(self) if own.repr)
    return f"{type(self).__name__}({', '.join(values)})"
