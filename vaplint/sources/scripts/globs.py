"""Finds what the globs of a script lead to in a listing."""

import fnmatch
import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from pathlib import PurePath

from vaplint.sources.files import is_within
from vaplint.sources.repository import Repository, repository_name
from vaplint.sources.scripts.listers import ANY_DEPTH
from vaplint.sources.scripts.words import STATES_NOTHING, UNKNOWN, UNKNOWN_START
from vaplint.sources.walk import Listing, parents

_UPWARDS = re.compile(r"^(?:\.\.?/)+")
_URL = re.compile(r"^(?:https?://[^/]*|github\.com)/")
_WILDCARD = re.compile(r"[*?]|\[.*\]")
Pick = Callable[[str], list[str]]  # returns what is wanted of a path that exists


class Globs:
    def __init__(self, listing: Listing, repository: Repository) -> None:
        self._listing, self._top = listing, repository.top_of(listing.root)
        self._remote_names = partial(repository.remote_names, self._top)
        self._glob, self._ending_in = cache(self._matches), cache(self._find_ending_in)

    def find(self, patterns: Sequence[str], starts: Sequence[Sequence[str]], pick: Pick) -> list[str]:
        """For each pattern, the first of the groups of folders counts from which it leads to something."""
        stated = (pattern for pattern in patterns if not STATES_NOTHING.fullmatch(pattern))
        return [own for pattern in stated for own in self._found_by(pattern, starts, pick)]

    def _found_by(self, pattern: str, starts: Sequence[Sequence[str]], pick: Pick) -> list[str]:
        if pattern.startswith("/") or _URL.match(pattern):
            found = (self.find([own], [[self._top]], pick) for own in self._paths_from_top(pattern))
            return next(filter(None, found), [])
        above, _, name = (f"./{pattern}" if pattern.startswith("**/") else pattern).partition(ANY_DEPTH)
        if name:
            tops = self.find([above], starts, if_folder)
            return [own for top in tops for path in self._below(top, name) for own in pick(path)]
        known = UNKNOWN_START.sub("", pattern)
        as_glob = known.replace(UNKNOWN, "*")
        for folders in starts:
            if picked := [own for folder in folders for path in self._glob(folder, as_glob) for own in pick(path)]:
                return picked
        return [own for path in self._ending_in(as_glob) for own in pick(path)] if known != pattern else []

    def _paths_from_top(self, pattern: str) -> Iterator[str]:
        """Yields the endings of a URL or an absolute path that may be a path of this repository, the longest first."""
        names = list(filter(None, _URL.sub("", pattern).partition("?ref=")[0].split("/")))
        own = [count for count, name in enumerate(names, 1) if repository_name(name) in self._remote_names()]
        # The checkout may stand anywhere. If nothing names it, a single name says too little.
        starts = range(own[0], len(names)) if own else () if _URL.match(pattern) else range(1, len(names) - 1)
        return ("/".join(names[start:]) for start in starts if names[start][0] not in ("*", UNKNOWN))

    def _matches(self, folder: str, pattern: str) -> list[str]:
        below_top = os.path.relpath(os.path.join(folder, pattern), self._top)
        if below_top.split(os.sep)[0] == os.pardir:
            return []
        found = (os.path.join(self._top, path) for path in glob.glob(below_top, root_dir=self._top))
        return list(map(os.path.realpath, found))

    def _below(self, folder: str, pattern: str) -> Iterator[str]:
        """Searches the listing, since a recursive glob would enter every ignored folder and follow every link."""
        name = os.path.join("*", pattern.replace(UNKNOWN, "*"))
        return (path for path in self.all_paths if is_within(path, folder) and PurePath(path).match(name))

    def _find_ending_in(self, pattern: str) -> list[str]:
        """Returns the paths that the pattern leads to from any folder, if it starts with a name."""
        ending = os.path.normpath(_UPWARDS.sub("", pattern))
        # To compile a glob takes long, and most patterns have a part that no path has.
        if ending.startswith("*") or not all(part in self._all_text for part in _WILDCARD.split(ending)):
            return []
        return fnmatch.filter(self.all_paths, os.path.join("*", ending))

    @cached_property
    def _all_text(self) -> str:
        return "\n".join(self.all_paths)

    @cached_property
    def all_paths(self) -> set[str]:
        files = (*self._listing.manifests, *self._listing.kustomizations, *self._listing.charts)
        return {*files, *(own for folder in set(map(os.path.dirname, files)) for own in (folder, *parents(folder)))}


def if_folder(path: str) -> list[str]:
    return [path] if os.path.isdir(path) else []
