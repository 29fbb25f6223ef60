"""Traces a path back through the copies that a script makes, to what was copied."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice

from vaplint.model.records import record
from vaplint.sources.script_arguments import OUTPUT, values_of
from vaplint.sources.script_comments import without_comments
from vaplint.sources.script_folders import Folders
from vaplint.sources.script_text import ScriptText
from vaplint.sources.script_variables import Variables
from vaplint.sources.script_words import words_in
from vaplint.sources.walk import MANIFEST_SUFFIXES

_COPY = re.compile(r"(?<![\w.-])(?:s?cp|mv|rsync) +((?:\\\n|[^\n;&|])*)")
_IGNORED = re.compile(r"\s2>\s*\S*|\s--(?:exclude|include|filter)\s+\S+")
_HOST = re.compile(r"^[^/]*:")
_ALL_IN_FOLDER = re.compile(r"(?<![^/])\*$")
_MOST_ORIGINALS = 50  # copies may be made of each other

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
        self._sources: dict[str, list[_Placed]] = defaultdict(list)  # by each name of the destination
        for match, _ in script.search_run(_COPY):
            for copy in copies_in(match[0]):
                for name in variables.names_of_paths([copy.destination], match.start()):
                    self._sources[name].append((copy.source, match.start()))

    def originals(self, word: str, position: int, *, is_recursive: bool) -> list[_Placed]:
        """Returns the paths of which a word may name a copy, each with where that is made."""
        found = [(word, position)] if self._sources else []
        for copied, at in islice(found, _MOST_ORIGINALS):
            in_folders = (posixpath.join(folder, copied) for folder, _ in self._folders.at(at))
            paths = sorted(self._variables.names_of_paths([copied, *in_folders], at))
            earlier = (own for path in paths for own in self._one_copy_back(path, is_recursive=is_recursive))
            found += [own for own in dict.fromkeys(islice(earlier, _MOST_ORIGINALS)) if own not in found]
        return found[1:]

    def _one_copy_back(self, path: str, *, is_recursive: bool) -> Iterator[_Placed]:
        names = path.split("/")
        splits = (("/".join(names[:count]) or ".", names[count:]) for count in range(len(names) + 1))
        for destination, below in splits:
            for source, position in self._sources.get(destination, ()):
                yield from ((own, position) for own in _paths_in(source, below, is_new=destination != "."))
        for destination, sources in self._sources.items() if is_recursive else ():
            if destination.startswith(f"{path}/"):
                yield from sources


def _paths_in(source: str, below: list[str], *, is_new: bool) -> Iterator[str]:
    """`below` has the names that lead on from the destination. `is_new` says that the copy may have made that."""
    folder, name = posixpath.split(_ALL_IN_FOLDER.sub(".", source))
    if is_new or name in ("", "."):
        yield posixpath.join(folder, name, *below)
    folder, name = posixpath.split(source.rstrip("/"))
    if below and (fnmatchcase(below[0], name) or "%" in name):
        yield posixpath.join(folder, *below)
