"""Evaluates a root module for each of its environments, and names their clusters."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from vaplint.model.locations import InputError, Location, Unread
from vaplint.sources.apply import Apply, Objects
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.deployers.terraform.expressions import Evaluator
from vaplint.sources.deployers.terraform.folders import RULES, SUFFIXES, folders_for
from vaplint.sources.deployers.terraform.modules import Module, read_hcl
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.resources import ADVICE, applies_of
from vaplint.sources.deployers.terraform.terms import UNKNOWN, place_at
from vaplint.sources.layout import cluster_named_by, folders_of, is_fixture, is_in_fixture
from vaplint.sources.setup import Setup

_VARIABLES = re.compile(r"(.*)\.tfvars(\.json)?")


class _Evaluation(NamedTuple):
    """What a root module comes to in one environment."""

    applies: tuple[Apply, ...]
    paths: tuple[str, ...]  # of the files that were read


def read_root(path: str, context: Context) -> Iterator[Apply]:
    setup, folder = context.setup, os.path.dirname(path)
    folders, shown = folders_for(setup), setup.files.show(path)
    if not folders.matters(folder):
        unread = Unread(Location(shown), "it calls remote Terraform modules", advice=ADVICE, shows_gate=False)
        yield Apply(source=None, label=f"Terraform {shown}", unread=(unread,))
        return
    bound = setup.repository.bound_of(folder) or folder
    parts, name = folders_of(folder, bound), ""
    if len(folders.roots(bound)) > 1 or (is_fixture(parts) and folders.roots(bound)):
        name = ("" if is_fixture(parts) else cluster_named_by(parts)) or "/".join(parts) or "terraform"
    for environment, (evaluated, read) in _evaluations(setup)(folder).items():
        destination = name if environment == name else "/".join(filter(None, (name, environment)))
        applies = list(evaluated)
        # A gate that may have gone into an object that could not be worked out is still judged on its own.
        is_complete = not any(own.open_ended and own.unread[0].shows_gate for own in applies)
        uses = [own for own in read if is_complete or own.endswith(SUFFIXES) or not setup.shows_gate(own)]
        uses = [own for own in uses if own != path]  # or it would count as applying itself
        if is_fixture(parts):
            # An example does not stand for the real callers of a module.
            uses = [own for own in uses if is_in_fixture(own, bound)]
        place = place_at(Location(shown))
        applies.append(Apply(source=Objects(()), label=f"Terraform {shown}", place=place, uses=tuple(uses)))
        yield from (replace(own, destination=destination) for own in applies)


@lru_cache(maxsize=1)
def _evaluations(setup: Setup) -> Callable[[str], dict[str, _Evaluation]]:
    """Each file of a module stands for all of it, so the module is evaluated once for all its files."""

    def evaluate(folder: str, files: list[str]) -> _Evaluation:
        reader = Reader(setup, folder)
        applies = tuple(_evaluated(files, reader))
        return _Evaluation(applies, tuple(reader.paths))

    return cache(lambda folder: {name: evaluate(folder, own) for name, own in _environments(folder, setup).items()})


def _evaluated(files: list[str], reader: Reader) -> Iterator[Apply]:
    given: dict[str, Any] = {}
    for path in files:
        try:
            given |= _variables_in(path, reader)
        except InputError as error:
            # The file may set any variable.
            yield Apply(source=None, label="Terraform", unread=(replace(error.as_unread(), broken=False),))
            given = defaultdict(lambda: UNKNOWN)
    yield from applies_of(Module(reader.root, given.__getitem__, reader))


def _variables_in(path: str, reader: Reader) -> dict[str, Any]:
    reader.paths[path] = None
    if path.endswith(".json"):
        return dict(reader.setup.files.value(path).data)
    evaluator = Evaluator(reader, lambda _: UNKNOWN)
    return {name: evaluator.value(node, {}) for name, node in read_hcl(path, reader).attributes.items()}


def _environments(folder: str, setup: Setup) -> dict[str, list[str]]:
    """Returns the files of variables for each environment, in the order in which Terraform reads them."""
    default, automatic, named = [], [], dict[str, list[str]]()
    for parent, below, names in os.walk(folder):
        own = (name for name in sorted(below) if name[0] != ".")
        below[:] = [name for name in own if not folders_for(setup).files(os.path.join(parent, name))]
        for match in filter(None, map(_VARIABLES.fullmatch, sorted(names))):
            path, stem = os.path.join(parent, match[0]), match[1]
            if not setup.repository.holds(path) or re.search(RULES["not_environments"], stem):
                continue
            if parent == folder and stem == "terraform":
                default.append(path)
            elif parent == folder and stem.endswith(".auto"):
                automatic.append(path)
            else:
                is_generic = parent != folder and (stem in RULES["generic_names"] or stem.endswith(".auto"))
                named.setdefault(os.path.basename(parent) if is_generic else stem, []).append(path)
    # With one file for each environment, the defaults alone are applied nowhere.
    base = {"": default + automatic} if default or not named else {}
    return base | {name: default + automatic + paths for name, paths in named.items()}
