"""Tells which recipes a call of make or just runs."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from vaplint.sources.script_bindings import Recipe
from vaplint.sources.script_links import Link, Links
from vaplint.sources.script_paths import as_glob
from vaplint.sources.script_reading import Reading
from vaplint.sources.script_words import UNKNOWN, words_in


def recipes_run(link: Link, links: Links) -> Iterator[tuple[str, Recipe]]:
    """Yields the recipes that a call names, and those that they depend on, each after the path of its file."""
    files = (link.callee, *links.included_by(link.callee))
    left = [(path, recipe) for path in files for recipe in links.reading(path).recipes.all]
    names = {recipe: _globs(links.reading(path), recipe.names, recipe.start) for path, recipe in left}
    goals = _globs(links.reading(link.caller), words_in(" ".join(link.call.arguments)), link.call.position)
    if not link.call.arguments:
        goals = [name for own in names.values() for name in own if name[0] != "." and "*" not in name][:1]
    while run := [own for own in left if any(_may_be(name, goal) for name in names[own[1]] for goal in goals)]:
        yield from run
        left = [own for own in left if own not in run]
        goals = [goal for path, recipe in run for goal in _globs(links.reading(path), recipe.needs, recipe.start)]


def _globs(reading: Reading, words: Sequence[str], position: int) -> list[str]:
    """A name that is wholly unknown would stand for every recipe."""
    return [as_glob(own) for word in words for own in reading.paths_of(word, position) if own != UNKNOWN]


def _may_be(name: str, goal: str) -> bool:
    if "*" not in name and "*" not in goal:
        return name == goal
    return fnmatchcase(goal, name) or fnmatchcase(name, goal)
