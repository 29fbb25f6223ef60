"""Tells in which folder a script says that a command runs."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from vaplint.model.records import record
from vaplint.sources.scripts.blocks import blocks_around
from vaplint.sources.scripts.groups import Groups
from vaplint.sources.scripts.recipes import Recipes
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import PathsOf, words_in

_FOLDER_KEY = r"(?:working(?:[-_]d|D)ir(?:ectory)?|chdir|dir)(?::| +=)"  # of a step in a pipeline or a program
_CHANGES_FOLDER = re.compile(
    rf"(?<![\w/.-])(?:(?:cd|pushd|(?:Set|Push)-Location|(?P<key>{_FOLDER_KEY}))[ \t]+(?:(?:--|-Path)[ \t]+)?"
    r"|os\.chdir\(|(?P<block>dir) ?\((?=.*\{))(?P<folder>(?(block)[^\n)]+|[^\n;&|]+))"
)
# A step may state its folder after its commands, and ends at the next item or at an empty line.
_FOLDER_LATER = re.compile(
    r"(?:.{0,2000}? (?:cwd|chdir)="
    rf"|.{{0,2000}}+(?:\n(?![ \t]*- ).+){{0,50}}?\n[ \t]*(?:{_FOLDER_KEY} |cwd=))([^\n,]+)"
)
_RELATIVE = re.compile(r"""["']?[\w.]""")
_MOST_JOINED = 4


@record(eq=False)
class _Change:
    start: int
    end: int  # of the subshell or the recipe in which it holds, or of the script
    word: str
    is_relative: bool  # to the folder of `outer`
    outer: "_Change | None"  # the last change that still holds where this one starts


class Folders:
    def __init__(self, script: ScriptText, groups: Groups, recipes: Recipes) -> None:
        self._script, self._groups, self._recipes = script, groups, recipes

    def at(self, position: int) -> Iterator[tuple[str, int]]:
        """Yields each word that may name the folder, with where it stands.

        A `cd` may go on from the one before it, or start anew, as each line of a recipe and each step does.
        """
        if later := _FOLDER_LATER.match(self._script.text, position):
            yield from ((word, position) for word in words_in(later[1])[:1])
            return
        below: list[str] = []
        for change in islice(blocks_around(self._changes, position), _MOST_JOINED):
            below.insert(0, change.word)
            yield posixpath.join(*below), change.start
            if not change.is_relative:
                break

    def paths_at(self, paths_of: PathsOf, position: int) -> tuple[str, ...]:
        """Returns each folder that those words may stand for, as a glob."""
        return tuple(path for word, at in self.at(position) for path in paths_of(word, at))

    @cached_property
    def _changes(self) -> list[_Change]:
        changes: list[_Change] = []
        for match in self._script.search_code(_CHANGES_FOLDER):
            start = match.start()
            holder = next(blocks_around(self._groups.subshells, start), None) or self._recipes.at(start)
            if match["block"]:  # as in a Jenkinsfile
                brace = self._script.text.find("{", match.end("folder"))
                holder = next(blocks_around(self._groups.braces, brace), None)
            end = holder.end if holder else len(self._script.text)
            is_relative = not match["key"] and _RELATIVE.match(match["folder"]) is not None
            outer = next(blocks_around(changes, start), None)
            changes += (_Change(start, end, word, is_relative, outer) for word in words_in(match["folder"])[:1])
        return changes
