"""Patterns in the syntax of .gitignore, which Flux and the config use too."""

import os
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Says whether a path is ignored, or None when it has no pattern for it. A folder's path ends in a slash.
Ignore = Callable[[str], bool | None]


def patterns(base: str, lines: Iterable[str]) -> Ignore:
    """The lines are compiled when the first path is tested, which in a clean checkout is never."""
    spec, prefix = cache(partial(_compiled, tuple(lines))), os.path.join(base, "")
    return lambda path: spec().check_file(path[len(prefix) :]).include if path.startswith(prefix) else None


@lru_cache(maxsize=1024)  # each Flux Kustomization of a source has the same lines
def _compiled(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    valid: list[Any] = []
    for line in lines:
        try:
            valid += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:
            continue  # git passes over a malformed pattern too
    return GitIgnoreSpec(valid)


def is_ignored_by(path: str, ignores: Iterable[Ignore]) -> bool:
    for ignore in ignores:
        if (verdict := ignore(path)) is not None:
            return verdict
    return False
