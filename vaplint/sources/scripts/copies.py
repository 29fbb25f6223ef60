"""Traces a path back through the copies that a script makes, to what was copied."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice

from vaplint.model.records import record
from vaplint.sources.scripts.arguments import OUTPUT, values_of
from vaplint.sources.scripts.comments import without_comments
from vaplint.sources.scripts.folders import Folders
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.variables import Variables
from vaplint.sources.scripts.words import UNKNOWN, folders_above, words_in
from vaplint.sources.walk import MANIFEST_SUFFIXES

_COPY = re.compile(r"(?<![\w.-])(?:s?cp|mv|rsync) +((?:\\\n|[^\n;&|])*)")
_IGNORED = re.compile(r"\s2>\s*\S*|\s--(?:exclude|include|filter)\s+\S+")
_HOST = re.compile(r"^[^/]*:")
_ALL_IN_FOLDER = re.compile(r"(?<![^/])\*$")
_MOST_TRACED = 50  # copies may be made of each other

_Placed = tuple[str, int]  # a word, and where it stands


@record
class Copy:
    source: str
    destination: str

    @property
    def written(self) -> str:
        """The file that the copy makes, if the names tell it, and else the destination."""
        name = posixpath.basename(self.source)
        keeps_name = name.endswith(MANIFEST_SUFFIXES) and not self.destination.endswith(MANIFEST_SUFFIXES)
        return posixpath.join(self.destination, name) if keeps_name and "*" not in name else self.destination


def copies_in(command: str) -> list[Copy]:
    """Returns one for each source of a `cp`, `scp`, `rsync` or `mv`. The host of a destination is left out."""
    if not (match := _COPY.search(command)):
        return []
    words = words_in(OUTPUT.sub(" ", _IGNORED.sub(" ", without_comments(f" {match[1]}"))))
    paths = [word for word in words if not word.startswith("-")]
    destinations = ("rsync" not in match[0] and values_of(words, "-t", "--target-directory")) or paths[-1:]
    sources = [path for path in paths if path not in destinations]
    return [Copy(source, _HOST.sub("", own) or ".") for source in sources for own in destinations]


class Copies:
    """Whether a destination exists is not known, so a copy may be the destination or stand in it."""

    def __init__(self, script: ScriptText, variables: Variables, folders: Folders) -> None:
        self._variables, self._folders = variables, folders
        self._copies: dict[str, list[tuple[Copy, int]]] = defaultdict(list)  # by each name of the destination
        self._sources_below: dict[str, list[_Placed]] = defaultdict(list)  # by that and each folder above it
        self._names, self._earlier = cache(self._find_names), cache(self._find_earlier)
        for match, _ in script.search_run(_COPY):
            for copy in copies_in(match[0]):
                self._add(copy, match.start())

    def originals(self, word: str, position: int, *, is_recursive: bool) -> list[_Placed]:
        """Returns the paths of which a word may name a copy, each with where that is made."""
        found = [(word, position)] if self._copies else []
        seen = set(found)
        for copied, at in islice(found, _MOST_TRACED):
            found += (new := [own for own in self._earlier(copied, at, is_recursive=is_recursive) if own not in seen])
            seen.update(new)
        return found[1:]

    def _find_earlier(self, word: str, position: int, *, is_recursive: bool) -> list[_Placed]:
        paths = self._names(word, position)
        earlier = (own for path in paths for own in self._one_copy_back(path, is_recursive=is_recursive))
        return list(dict.fromkeys(earlier))

    def _add(self, copy: Copy, position: int) -> None:
        for name in self._names(copy.destination, position):
            self._copies[name].append((copy, position))
            # Two commands may each have another folder as their current one.
            for folder in {name, *folders_above(name)} - {"."}:
                self._sources_below[folder].append((copy.source, position))

    def _find_names(self, word: str, position: int) -> list[str]:
        """After a `cd`, a dot alone would be a name that every folder of the script shares."""
        in_folders = [posixpath.join(folder, word) for folder, _ in self._folders.at(position)]
        joined = self._variables.names_of_paths(in_folders, position)
        if joined and _is_current_folder(word):
            return sorted(joined)
        # A value that is unknown may be absolute, so it is not known to stand in the folder.
        stated = {name for name in joined if posixpath.basename(name) != UNKNOWN}
        return sorted(self._variables.names_of_paths([word], position) | stated)

    def _one_copy_back(self, path: str, *, is_recursive: bool) -> Iterator[_Placed]:
        names = path.split("/")
        splits = (("/".join(names[:count]) or ".", names[count:]) for count in range(len(names) + 1))
        for destination, below in splits:
            for copy, position in self._copies.get(destination, ()):
                yield from ((own, position) for own in _paths_in(copy, below))
        if is_recursive:
            yield from self._sources_below.get(path, ())


def _is_current_folder(word: str) -> bool:
    return posixpath.normpath(word) == "."


def _paths_in(copy: Copy, below: list[str]) -> Iterator[str]:
    """`below` has the names that lead on from the destination, which the copy may have made."""
    folder, name = posixpath.split(_ALL_IN_FOLDER.sub(".", copy.source))
    if not _is_current_folder(copy.destination) or name in ("", "."):
        yield posixpath.join(folder, name, *below)
    folder, name = posixpath.split(copy.source.rstrip("/"))
    if below and (fnmatchcase(below[0], name) or "%" in name):
        yield posixpath.join(folder, *below)
