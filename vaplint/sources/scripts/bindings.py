"""Describes the values that a file gives to a variable in another way than by assigning them."""

from bisect import bisect
from collections.abc import Sequence
from operator import attrgetter
from typing import TypeVar

from vaplint.model.records import record


@record
class Scope:
    """The stretch of a file in which a variable holds, such as a recipe or a job."""

    start: int
    end: int
    function: str = ""  # the name by which it is called with arguments


@record
class Binding:
    name: str
    texts: Sequence[str]  # the variable stands for each word in them
    position: int  # where the texts stand, since they may have variables too
    scope: Scope | None = None  # without one, it holds in the whole file
    is_open: bool = False  # whoever runs the file may give another value


@record(eq=False)
class Recipe:
    start: int
    end: int
    names: Sequence[str]  # as words, in which an unknown part stands for a pattern's stem
    needs: Sequence[str]  # the same for the recipes and the files that it depends on


_Stretch = TypeVar("_Stretch", Scope, Recipe)


def stretch_at(stretches: Sequence[_Stretch], position: int) -> _Stretch | None:
    """Returns the last that starts at the position or before it, unless it has ended. They are in that order."""
    count = bisect(stretches, position, key=attrgetter("start"))
    return stretches[count - 1] if count and position < stretches[count - 1].end else None
