"""Finds the values files that are probably given to helm together, as common.yaml and prod.yaml are."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from vaplint.model.locations import InputError
from vaplint.model.records import record
from vaplint.sources.files import is_within
from vaplint.sources.gate_keys import keys_of_gates, keys_of_own_gates
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.setup import Setup
from vaplint.sources.values_names import environment_of, folder_that_shares


@record
class _Shared:
    path: str
    folder: str  # the variants in this folder get it; "" when all of the chart's do
    is_for_siblings: bool = False  # those in the folders below do not

    def reaches(self, variant: str) -> bool:
        if self.is_for_siblings:
            return os.path.dirname(variant) == self.folder
        return not self.folder or is_within(variant, self.folder)


def with_shared_values(
    variants: Sequence[str], others: Sequence[str], folder: str, chart: ChartFiles, setup: Setup
) -> Iterator[list[str]]:
    """Yields each variant of the chart in `folder` that has shared files, after those files.

    `others` also hold values for the chart, and are not judged on their own.
    """
    environments_in: dict[str, set[str]] = defaultdict(set)
    for path in (path for path in variants if not folder_that_shares(path, folder)):
        environments_in[os.path.dirname(path)].add(path)
    named = [own for path in (*variants, *others) if (own := _shared(path, folder, environments_in))]
    if not named:
        return
    own_keys, all_keys = keys_of_own_gates(chart, setup), keys_of_gates(chart, setup)
    shared = [own for own in named if _may_change_gates(own.path, folder, own_keys, all_keys, setup)]
    shared.sort(key=lambda own: (len(own.folder), not own.is_for_siblings, own.path))
    paths = [own.path for own in shared]
    for variant in variants:
        earlier = shared[: paths.index(variant)] if variant in paths else shared
        if layers := [own.path for own in earlier if own.reaches(variant)]:
            yield [*layers, variant]


def _shared(path: str, chart_folder: str, environments_in: Mapping[str, set[str]]) -> _Shared | None:
    if folder := folder_that_shares(path, chart_folder):
        return _Shared(path, "" if folder == chart_folder else folder)
    folder, name = os.path.split(path)
    # Beside nothing but a file such as common.yaml, it holds the environment's own values.
    is_shared = os.path.splitext(name)[0] == "values" and environments_in.get(folder, set()) - {path}
    return _Shared(path, folder, is_for_siblings=True) if is_shared else None


def _may_change_gates(path: str, folder: str, own_keys: frozenset[str], all_keys: frozenset[str], setup: Setup) -> bool:
    """Values that no gate reads would only add a cluster with the same gates.

    A file with a value such as `name: base` is probably an environment. Its deployers are not given to all the others.
    """
    try:
        documents = setup.files.mappings(path)
    except InputError:
        return False  # the file is reported on its own
    names_itself = any(environment_of(path, folder) in document.data.values() for document in documents)
    keys = own_keys if names_itself else all_keys
    return not keys.isdisjoint(setup.files.top_keys(path))
