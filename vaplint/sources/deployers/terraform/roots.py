"""Evaluates a root module for each of its environments, and names their clusters."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from vaplint.model.locations import Location, Unread
from vaplint.sources.apply import Apply, Objects
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE, Context
from vaplint.sources.deployers.terraform.environments import Environment, applies_with, environments_of
from vaplint.sources.deployers.terraform.folders import SUFFIXES, folders_for
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.terms import place_at
from vaplint.sources.layout import cluster_named_by, folders_of, is_fixture, is_in_fixture
from vaplint.sources.setup import Setup


class Evaluation(NamedTuple):
    """What a root module comes to in one environment."""

    applies: tuple[Apply, ...]
    paths: tuple[str, ...]  # of the files that were read


def read_root(path: str, context: Context) -> Iterator[Apply]:
    setup, folder = context.setup, os.path.dirname(path)
    folders, shown = folders_for(setup), setup.files.show(path)
    if not folders.matters(folder):
        unread = Unread(
            Location(shown), "it calls remote Terraform modules", advice=UNFOLLOWED_ADVICE, shows_gate=False
        )
        yield Apply(source=None, label=f"Terraform {shown}", unread=(unread,))
        return
    bound = setup.repository.top_of(folder)
    parts, name = folders_of(folder, bound), ""
    if len(folders.roots(bound)) > 1 or (is_fixture(parts) and folders.roots(bound)):
        name = ("" if is_fixture(parts) else cluster_named_by(parts)) or "/".join(parts) or "terraform"
    for environment, evaluation in _evaluations(setup)(folder).items():
        destination = name if environment == name else "/".join(filter(None, (name, environment)))
        yield from (replace(own, destination=destination) for own in with_uses(evaluation, "Terraform", path, setup))


def with_uses(evaluation: Evaluation, tool: str, path: str, setup: Setup) -> list[Apply]:
    """Returns what the file at `path` applies, and then an entry for the files that are not judged on their own."""
    # A gate that may have gone into an object that could not be worked out is still judged on its own.
    is_complete = not any(own.open_ended and own.unread[0].shows_gate for own in evaluation.applies)
    uses = [own for own in evaluation.paths if is_complete or own.endswith(SUFFIXES) or not setup.shows_gate(own)]
    uses = [own for own in uses if own != path]  # or it would count as applying itself
    bound = setup.repository.top_of(os.path.dirname(path))
    if is_in_fixture(path, bound):
        # An example does not stand for the real callers of a module.
        uses = [own for own in uses if is_in_fixture(own, bound)]
    shown = setup.files.show(path)
    last = Apply(source=Objects(()), label=f"{tool} {shown}", place=place_at(Location(shown)), uses=tuple(uses))
    return [*evaluation.applies, last]


@lru_cache(maxsize=1)
def _evaluations(setup: Setup) -> Callable[[str], dict[str, Evaluation]]:
    """Each file of a module stands for all of it, so the module is evaluated once for all its files."""

    def evaluate(folder: str, environment: Environment) -> Evaluation:
        reader = Reader(setup, folder)
        applies = tuple(applies_with(environment, reader))
        return Evaluation(applies, tuple(reader.paths))

    return cache(lambda folder: {name: evaluate(folder, own) for name, own in environments_of(folder, setup).items()})
