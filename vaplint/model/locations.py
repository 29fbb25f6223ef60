"""Positions in the user's files, and what could not be read there."""

import re
from dataclasses import dataclass, field

KeyPath = tuple[str | int, ...]
Keys = tuple[str, ...]  # a path through mappings alone, such as that of a chart value
CLUSTER = "<cluster>"  # the path of what was read from a live cluster
ON_PATH = "on PATH"  # every reason that names a missing tool has these words


class FirstItem(int):
    """The index 0 in a list that is empty or absent. An edit may add this item, and no other."""


@dataclass(frozen=True, order=True)
class Location:
    """A place in a file, or an object in a live cluster."""

    path: str
    line: int = 0  # from 1; 0 means the whole file
    column: int = 0  # from 1, in characters
    # The part of the line that belongs to the object. A neighbour on the same line may be a Secret.
    excerpt: str = field(default="", compare=False)
    object: str = field(default="", compare=False)  # in a live cluster, where a line means nothing: KIND/NAME

    def __str__(self) -> str:
        return self.object or (f"{self.path}:{self.line}" if self.line else self.path)


@dataclass(frozen=True, order=True)
class Unread:
    """Input that was not judged. It is `broken` when the input itself is at fault."""

    location: Location
    reason: str
    broken: bool = False
    advice: str = ""  # how to cover it
    shows_gate: bool = True  # False when nothing in it suggests a gate; the text report then only counts it
    chart: str = field(default="", compare=False)  # the name and repository of a remote chart, by which it is accepted
    accepted: bool = False  # the baseline has it, so it does not fail a strict run

    @property
    def lacks_tool(self) -> bool:
        return ON_PATH in self.reason

    def fails(self, strict: bool) -> bool:
        return self.broken or (strict and not self.accepted)


@dataclass(frozen=True, order=True)
class NotApplied:
    """Input that was read, and that no cluster receives."""

    location: Location
    reason: str


@dataclass(frozen=True, order=True)
class Notice:
    """Housekeeping that does not fail a run, such as an unused suppression."""

    location: Location
    message: str


def without_path_prefix(message: str, prefix: str) -> str:
    """Cuts a folder with its separator from each path that starts with it, and not from the middle of another."""
    return re.sub(rf"(?<![\w./-]){re.escape(prefix)}", "", message)


class InputError(Exception):
    """A file or an option that the user must correct."""

    def __init__(self, reason: str, location: Location | None = None) -> None:
        super().__init__(f"{location}: {reason}" if location else reason)
        self.reason = reason
        self.location = location

    def as_unread(self) -> Unread:
        return Unread(self.location or Location("-"), self.reason, broken=True)
