"""Tells which recipes a call of make or just runs."""

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from vaplint.sources.scripts.bindings import Recipe
from vaplint.sources.scripts.links import Link, Links
from vaplint.sources.scripts.paths import as_glob
from vaplint.sources.scripts.reading import Reading
from vaplint.sources.scripts.words import UNKNOWN, words_in

_InFile = tuple[str, Recipe]  # a recipe, after the path of its file


class Goals:
    def __init__(self, links: Links) -> None:
        self._links = links
        self.recipes_run = cache(self._find_recipes_run)
        self._by_name, self._named = cache(self._index), cache(self._find_named)

    def _find_recipes_run(self, link: Link) -> dict[Recipe, str]:
        """Returns the recipes that a call names, and those that they depend on, each with the path of its file."""
        call, run = link.call, {}
        goals = _globs(self._links.reading(link.caller), words_in(" ".join(call.arguments)), call.position)
        if not call.arguments:
            goals = [name for name in self._by_name(link.callee) if name[0] != "." and "*" not in name][:1]
        for goal in goals:
            for path, recipe in self._named(link.callee, goal):
                if recipe not in run:
                    run[recipe] = path
                    goals += _globs(self._links.reading(path), recipe.needs, recipe.start)
        return run

    def _find_named(self, file: str, goal: str) -> list[_InFile]:
        return [own for name, recipes in self._by_name(file).items() if _may_be(name, goal) for own in recipes]

    def _index(self, file: str) -> dict[str, list[_InFile]]:
        """Returns the recipes of a file and of those that it includes, by their names."""
        by_name = defaultdict(list)
        for path in (file, *self._links.included_by(file)):
            reading = self._links.reading(path)
            for recipe in reading.recipes.all:
                for name in _globs(reading, recipe.names, recipe.start):
                    by_name[name].append((path, recipe))
        return by_name


def _globs(reading: Reading, words: Sequence[str], position: int) -> list[str]:
    """A name that is wholly unknown would stand for every recipe."""
    return [as_glob(own) for word in words for own in reading.variables.paths(word, position) if own != UNKNOWN]


def _may_be(name: str, goal: str) -> bool:
    if "*" not in name and "*" not in goal:
        return name == goal
    return fnmatchcase(goal, name) or fnmatchcase(name, goal)
