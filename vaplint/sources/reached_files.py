"""The files that a cluster gets, and that the searches of the named folders do not reach.

Such a file stands outside those folders, in one that git ignores, in one such as `vendor` that is passed over as a
fixture, or in a pulled repository.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from vaplint.model.documents import Place
from vaplint.model.locations import Unread
from vaplint.sources.applied import Applied
from vaplint.sources.assemble import Arrivals
from vaplint.sources.follow import Follower
from vaplint.sources.layout import is_in_fixture
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.roots import Root
from vaplint.sources.walk import CHART_NAME, KUSTOMIZATION_NAMES, Listing, is_manifest


class ReachedFiles:
    def __init__(
        self, named: Sequence[Listing], roots: Sequence[Root], clusters: Sequence[Arrivals], follower: Follower
    ) -> None:
        self._setup, self._chart_files = follower.setup, follower.preparer.chart_files
        self._root_of = {
            path: own.root for own in named for path in (*own.manifests, *own.kustomizations, *own.charts, *own.others)
        }
        applied = _deployed(roots, clusters)
        self._pulled = {path: place for own in applied for path, place in own.job.pulled}
        # A fixture that stands in the input on its own is judged, though nothing deploys it.
        paths = set[str]().union(
            *(own.job.paths.difference(self._root_of) if own.is_named_directly else own.job.paths for own in applied)
        )
        self.listings = self._by_folder({*self._with_used_parts_of_charts(paths), *self._pulled})

    def located(self, entries: Iterable[Unread]) -> list[Unread]:
        """An entry for a pulled file points at the line that names its source."""
        places = {self._setup.files.show(path): place for path, place in self._pulled.items()}
        return [_at(places[own.location.path], own) if own.location.path in places else own for own in entries]

    def _with_used_parts_of_charts(self, paths: set[str]) -> set[str]:
        """A chart's folder may have tests and scripts of its own. Its Chart.yaml stands for its templates."""
        rest, used = set(paths), set[str]()
        for path in sorted((path for path in paths if path.endswith(os.sep + CHART_NAME)), key=len):
            if path in rest and isinstance(chart := self._chart_files(os.path.dirname(path)), ChartFiles):
                rest -= chart.paths
                used.update(() if self._is_searched(path) else (path, *_data_of(chart)))
        return rest | used

    def _is_searched(self, path: str) -> bool:
        return path in self._root_of and not is_in_fixture(path, self._root_of[path])

    def _by_folder(self, paths: Iterable[str]) -> list[Listing]:
        """Each file is listed from its own folder, so that none counts as a fixture."""
        by_folder = defaultdict(list)
        for path in sorted(path for path in paths if not self._is_searched(path)):
            if self._setup.files.is_file(path) and not self._setup.walker.is_excluded(path):
                by_folder[os.path.dirname(path)].append(path)
        return [_listing(folder, own) for folder, own in by_folder.items()]


def _deployed(roots: Sequence[Root], clusters: Sequence[Arrivals]) -> list[Applied]:
    applied = [own for cluster in clusters if not cluster.doubt for own in cluster.applied]
    starts = {own.start for own in applied}
    examples = {root.entry.apply for root in roots if root.entry.apply in starts and root.is_example}
    return list({(own.job, own.is_named_directly): own for own in applied if own.start not in examples}.values())


def _data_of(chart: ChartFiles) -> Iterator[str]:
    """Templates, `crds` and subcharts are searched through the chart, as they are where it stands in a named folder."""
    names = (name for name in chart.files if not name.startswith(("templates/", "crds/")))
    return (chart.files[name].path for name in names if chart.uses(name))


def _listing(folder: str, paths: Iterable[str]) -> Listing:
    """A file that was pulled on its own is kept under a digest, with no ending."""
    listing = Listing(folder)
    for path in paths:
        name = os.path.basename(path)
        if name == CHART_NAME:
            listing.charts.append(path)
        elif name not in KUSTOMIZATION_NAMES:
            (listing.manifests if is_manifest(name) or "." not in name else listing.others).append(path)
    return listing


def _at(place: Place, entry: Unread) -> Unread:
    name = os.path.basename(entry.location.path)
    file = f"the pulled file {name}" if "." in name else "a pulled file"
    return replace(entry, location=place.locate(), reason=f"in {file}, {entry.reason}", broken=False)
