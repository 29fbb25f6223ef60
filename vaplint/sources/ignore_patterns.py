"""Patterns in the syntax of .gitignore, which Flux and the config use too."""

import os
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import PathSpec

# Says whether a path is ignored, or None when it has no pattern for it. A folder's path ends in a slash.
Ignore = Callable[[str], bool | None]
_FILE_END, _FOLDER_END, _ANY_END = "\0f", "\0d", "\0?"  # no name has a zero byte


def patterns(base: str, lines: Iterable[str], *, last_wins: bool = False) -> Ignore:
    """The lines are compiled when the first path is tested, which in a clean checkout is never."""
    spec, prefix = cache(partial(_compiled, tuple(lines), last_wins)), os.path.join(base, "")
    return lambda path: spec().check_file(path[len(prefix) :]).include if path.startswith(prefix) else None


def flux_patterns(base: str, lines: Iterable[str]) -> Ignore:
    """Flux takes the last line that matches a file or a folder above it, so `!/apps` undoes `*` for all below."""
    return patterns(base, lines, last_wins=True)


def git_patterns(base: str, lines: Iterable[str]) -> Ignore:
    """Tests only the path itself, as git does on its way down. A pattern for a folder says nothing of what is in it.

    pathspec lets such a pattern match all below the folder, so both it and the path get a last part of their own.
    """
    test = patterns(base, (_to_the_end(own) for line in lines if (own := line.rstrip()).strip("!/")))
    return lambda path: test(path + _FOLDER_END if path.endswith("/") else f"{path}/{_FILE_END}")


def _to_the_end(line: str) -> str:
    if line.startswith("#"):
        return line
    sign = "!" * line.startswith("!")
    glob = line.removeprefix(sign).removesuffix("/")
    anywhere = "" if "/" in glob else "**/"
    inside = "/*" if f"/{glob}".endswith("/**") else ""  # it does not match the folder before it
    return f"{sign}{anywhere}{glob}{inside}/{_FOLDER_END if line.endswith('/') else _ANY_END}"


@lru_cache(maxsize=1024)  # each Flux Kustomization of a source has the same lines
def _compiled(lines: tuple[str, ...], last_wins: bool) -> "PathSpec[Any]":
    from pathspec import GitIgnoreSpec, PathSpec

    valid: list[Any] = []
    for line in lines:
        try:
            valid += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:
            continue  # git passes over a malformed pattern too
    return PathSpec(valid) if last_wins else GitIgnoreSpec(valid)


def is_ignored_by(path: str, ignores: Iterable[Ignore]) -> bool:
    for ignore in ignores:
        if (verdict := ignore(path)) is not None:
            return verdict
    return False
