"""Turns the arguments of a command that lists files into globs for what it prints."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

LISTERS = ("find", "ls", "wildcard", "git ls-files", "git diff")
ANY_DEPTH = "/**/"


def globs_of(lister: str, words: Sequence[str]) -> list[str]:
    if lister == "find":
        return _found(words)
    if not lister.startswith("git "):
        return [word for word in words if not word.startswith("-")]
    return [own for pathspec in _pathspecs(lister, words) for own in _tracked(pathspec)]


def _found(words: Sequence[str]) -> list[str]:
    tests = [pair for before, pair in zip(["", *words], pairwise(words), strict=False) if before not in ("!", "-not")]
    names = [value for test, value in tests if test in ("-name", "-iname")] or [
        "*.*" if ("-type", "f") in tests else "*"
    ]
    depth = dict(tests).get("-maxdepth", "")
    between = ["/" + "*/" * count for count in range(int(depth))] if re.fullmatch(r"\d", depth) else [ANY_DEPTH]
    folders = takewhile(lambda word: not word.startswith(("-", "!")), words)
    return [folder + below + name for folder in folders for below in between for name in names]


def _pathspecs(command: str, words: Sequence[str]) -> Sequence[str]:
    """Before two dashes, an argument of `git diff` is usually a revision."""
    if "--" in words:
        return words[words.index("--") + 1 :]
    return [] if command == "git diff" else [word for word in words if not word.startswith("-")]


def _tracked(pathspec: str) -> list[str]:
    """For git, a star also stands for folders."""
    folder, star, _ = pathspec.partition("*")
    if not star:
        return [pathspec, pathspec.rstrip("/") + ANY_DEPTH + "*.*"]
    return [(folder.rpartition("/")[0] or ".") + ANY_DEPTH + pathspec.rpartition("/")[2]]
