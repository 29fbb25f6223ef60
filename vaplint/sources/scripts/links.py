"""Tells which scripts and pipelines of a listing call which."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import Any

from vaplint.model.records import record
from vaplint.parse.clues import contains_any
from vaplint.settings.data import read_rules
from vaplint.sources.files import Files
from vaplint.sources.scripts.calls import (
    Call,
    Kind,
    inclusions_in,
    is_named_by_folder,
    runs_of,
    runs_of_recipes,
    uses_in,
)
from vaplint.sources.scripts.paths import Paths, as_glob
from vaplint.sources.scripts.reading import Reading
from vaplint.sources.scripts.recipes import has_recipes_for
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.walk import Listing, is_manifest

_INCLUDING_WORDS = ("source ", ". ", "include ", "import")


@record(eq=False)
class Link:
    caller: str
    call: Call
    callee: str


class Links:
    """A file is opened only if a script names it, or if its text names a script that is asked about."""

    def __init__(self, callers: Sequence[str], text_of: Callable[[str], ScriptText], listing: Listing, files: Files):
        self._callers, self._listing, self._files = callers, listing, files
        self.reading = cache(lambda path: Reading(text_of(path)))
        self.to = cache(self._links_to)
        self.included_by = cache(self._find_included_by)
        self._inclusions = cache(lambda path: list(inclusions_in(self.reading(path).script)))
        self._uses = cache(lambda path: list(uses_in(self.reading(path).script)))
        self._runs = cache(lambda name, path: list(runs_of(name, self.reading(path).script)))
        self._mentioning = cache(self._find_mentioning)
        self._runs_of_recipes = cache(self._find_runs_of_recipes)
        self._named = cache(self._files_named_by)

    def recipes_run_by(self, caller: str) -> Iterator[Link]:
        calls = (call for number, _ in _runners() for call in self._runs_of_recipes(number, caller))
        return (Link(caller, call, callee) for call in calls for callee in self._named(caller, call))

    def including(self, path: str) -> list[str]:
        """Returns the scripts that include a file, at once or through others."""
        return _reached(path, lambda own: (link.caller for link in self.to(own) if link.call.kind is Kind.INCLUDES))

    def _find_included_by(self, path: str) -> list[str]:
        """Returns the files that a script includes, at once or through others."""
        return _reached(path, lambda own: (one for call in self._inclusions(own) for one in self._named(own, call)))

    def _links_to(self, callee: str) -> list[Link]:
        name = os.path.basename(callee)
        calls = (
            (caller, call)
            for caller, call in self._calls_that_may_name(callee)
            if any(_may_name(word, name) for word in call.files)
        )
        return [Link(caller, call, callee) for caller, call in calls if callee in self._named(caller, call)]

    def _calls_that_may_name(self, callee: str) -> Iterator[tuple[str, Call]]:
        folder, name = os.path.split(callee)
        for number, runner in _runners():
            if name in runner["default_files"] or has_recipes_for(runner, name):
                callers = self._mentioning(*runner["programs"])
                yield from ((caller, call) for caller in callers for call in self._runs_of_recipes(number, caller))
        if is_manifest(callee):
            callers = self._mentioning(f"/{os.path.basename(folder)}" if is_named_by_folder(name) else name)
            yield from ((caller, call) for caller in callers for call in self._uses(caller))
        else:
            for caller in self._mentioning(name):
                yield from ((caller, call) for call in self._runs(name, caller))
            yield from self._all_inclusions

    @cached_property
    def _all_inclusions(self) -> list[tuple[str, Call]]:
        return [(caller, call) for caller in self._mentioning(*_INCLUDING_WORDS) for call in self._inclusions(caller)]

    def _find_runs_of_recipes(self, number: int, caller: str) -> list[Call]:
        return list(runs_of_recipes(read_rules("runners")[number], self.reading(caller).script))

    def _find_mentioning(self, *words: str) -> list[str]:
        return [path for path in self._callers if contains_any(self._files.as_utf8(path), words)]

    def _files_named_by(self, caller: str, call: Call) -> list[str]:
        reading = self.reading(caller)
        folders = reading.folders_at(call.position)
        words = [own for word in call.files for own in reading.variables.paths(word, call.position)]
        # A runner looks for its file in the current folder, whichever of the usual names that has.
        return self._paths.called_by(words, folders, caller, only_nearby=call.kind is Kind.RUNS_RECIPES)

    @cached_property
    def _paths(self) -> Paths:
        return Paths((*self._listing.others, *self._callers))


@cache
def _may_name(word: str, name: str) -> bool:
    return fnmatchcase(name, as_glob(posixpath.basename(word)))


def _runners() -> Iterator[tuple[int, Mapping[str, Any]]]:
    return enumerate(read_rules("runners"))


def _reached(start: str, next_to: Callable[[str], Iterable[str]]) -> list[str]:
    found = [start]
    for path in found:
        found += (own for own in dict.fromkeys(next_to(path)) if own not in found)
    return found[1:]
