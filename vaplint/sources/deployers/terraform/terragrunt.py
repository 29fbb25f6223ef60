"""Terragrunt. Its units are evaluated here like Terraform's root modules, and the program is never run."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from vaplint.model.locations import Unread
from vaplint.sources.apply import Apply, Objects
from vaplint.sources.deployers.deployer import Context, Deployer
from vaplint.sources.deployers.terraform.environments import Environment, applies_with
from vaplint.sources.deployers.terraform.folders import UNIT_NAME
from vaplint.sources.deployers.terraform.roots import Evaluation, with_uses
from vaplint.sources.deployers.terraform.terragrunt_units import Unit, units_for
from vaplint.sources.files import path_of
from vaplint.sources.layout import cluster_named_by, folders_of, is_fixture
from vaplint.sources.setup import Setup
from vaplint.sources.walk import is_manifest


def _owns_file(path: str, setup: Setup) -> bool:
    return isinstance(unit := units_for(setup)(path), Unit) and unit.matters


def _read_file(path: str, context: Context) -> Iterator[Apply]:
    setup = context.setup
    unit = units_for(setup)(path)
    if isinstance(unit, Unread):
        return
    reader = unit.module_reader()
    applies = tuple(applies_with(Environment(unit.variable_files()), reader, unit.config.inputs))
    bound = setup.repository.top_of(unit.folder)
    destination = _clusters(bound, setup).get(path, "")
    evaluation = Evaluation(applies, (*reader.paths, *_used_up(unit, applies, setup)))
    yield from (replace(own, destination=destination) for own in with_uses(evaluation, "Terragrunt", path, setup))


def _used_up(unit: Unit, applies: Sequence[Apply], setup: Setup) -> Iterator[str]:
    """Yields the files that the unit's configuration has read, and that have no use of their own.

    It may read another unit, and a shared file may read manifests for another unit.
    """
    applied = {path_of(d) for own in applies if isinstance(own.source, Objects) for d in own.source.documents}
    for path in unit.reader.paths:
        has_own_use = os.path.basename(path) == UNIT_NAME or setup.shows_gate(path) or _has_objects(path, setup)
        if path in applied or path in unit.included or not has_own_use:
            yield path


def _has_objects(path: str, setup: Setup) -> bool:
    return is_manifest(path) and setup.files.index(path).has_objects()


def _real_units(paths: Sequence[str], setup: Setup) -> list[Unit]:
    """A file of the same name may only be there for others to include."""
    found = (units_for(setup)(path) for path in paths if os.path.basename(path) == UNIT_NAME)
    units = [unit for unit in found if isinstance(unit, Unit)]
    included = {path for unit in units for path in unit.included}
    return [unit for unit in units if unit.path not in included]


@lru_cache(maxsize=1)
def _clusters(bound: str, setup: Setup) -> Mapping[str, str]:
    """Returns the cluster of each unit in a checkout. An example is a cluster of its own."""
    units = (unit for unit in _real_units(setup.walker.walk(bound).others, setup) if unit.matters)
    folders = {unit.path: folders_of(unit.folder, bound) for unit in units}
    examples = {path: "/".join(own) for path, own in folders.items() if is_fixture(own)}
    clusters = dict(_named({path: own for path, own in folders.items() if path not in examples}))
    # The only cluster is the one that the rest of the repository is in.
    return examples | (clusters if len(set(clusters.values())) > 1 else {})


def _named(folders: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, str]]:
    """Yields each unit with the cluster that its path names, or else with its parent folder."""
    names = {path: cluster_named_by(own) for path, own in folders.items()}
    counts = Counter((names[path], own[-1]) for path, own in folders.items() if own and own[-1] != names[path])
    # A name that has the same unit twice, as `prod` may in two regions, stands for several clusters.
    shared = {name for (name, _), count in counts.items() if count > 1}
    for path, name in names.items():
        yield path, name if name and name not in shared else "/".join(folders[path][:-1]) or "terragrunt"


def _unread_in(paths: Sequence[str], setup: Setup) -> Iterator[Unread]:
    yield from (own for own in map(units_for(setup), paths) if isinstance(own, Unread))
    yield from (entry for unit in _real_units(paths, setup) for entry in unit.unread())


DEPLOYER = Deployer(owns_file=_owns_file, read_file=_read_file, unread_in=_unread_in)
