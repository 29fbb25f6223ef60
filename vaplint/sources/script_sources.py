"""Tells which files, kustomizations and charts of a listing the commands of its scripts apply."""

import fnmatch
import glob
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import PurePath

from vaplint.model.records import record
from vaplint.sources.files import is_within
from vaplint.sources.script_output import AppliedOutput
from vaplint.sources.script_targets import Reads, Target, targets_of
from vaplint.sources.script_words import ANY_DEPTH, STATES_NOTHING, UNKNOWN
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME, Listing, parents

_UNKNOWN_START = re.compile(rf"^(?:{UNKNOWN}/)+")
_UPWARDS = re.compile(r"^(?:\.\.?/)+")
Pick = Callable[[str], list[str]]  # returns what is wanted of a path that exists


@record
class Install:
    chart: str  # its Chart.yaml
    values: frozenset[str]
    has_unknown_values: bool


class ScriptSources:
    """A source is known by its file: a manifest, the file of a kustomization, or a Chart.yaml."""

    def __init__(self, scripts: Mapping[str, AppliedOutput], listing: Listing, setup: Setup) -> None:
        self.listing, self._files, self._walker = listing, setup.files, setup.walker
        self._top = setup.repository.top_of(listing.root)
        self._glob = cache(self._matches)
        self._sources = cache(self._sources_at)
        self.applied: set[str] = set()
        self.installs: set[Install] = set()
        for path, script in scripts.items():
            for target in targets_of(script):
                self._add(target, path)

    @property
    def paths(self) -> set[str]:
        return self.applied | {install.chart for install in self.installs}

    def _add(self, target: Target, script: str) -> None:
        # No script says where it is started. That is mostly its own folder, or the top of the repository.
        starts = [[folder] for folder in parents(script, self._top)]
        starts.insert(0, self._find(target.folders, starts, _if_folder))
        sources = self._find(target.paths, starts, partial(self._sources, target.reads))
        if target.reads is not Reads.CHART:
            self.applied.update(sources)
        elif sources:
            values = frozenset(self._find(target.values, starts, lambda path: [path]))
            is_unknown = any(map(STATES_NOTHING.fullmatch, target.values))
            self.installs.update(Install(chart, values, is_unknown) for chart in sources)

    def _find(self, patterns: Sequence[str], starts: Sequence[Sequence[str]], pick: Pick) -> list[str]:
        """For each pattern, the first of the groups of folders counts from which it leads to something."""

        def find(pattern: str) -> list[str]:
            above, _, name = pattern.partition(ANY_DEPTH)
            if name:
                tops = self._find([above], starts, _if_folder)
                return [own for top in tops for path in self._below(top, name) for own in pick(path)]
            known = _UNKNOWN_START.sub("", pattern)
            as_glob = known.replace(UNKNOWN, "*")
            for folders in starts:
                if found := [own for folder in folders for path in self._glob(folder, as_glob) for own in pick(path)]:
                    return found
            return [own for path in self._ending_in(as_glob) for own in pick(path)] if known != pattern else []

        return [own for pattern in patterns if not STATES_NOTHING.fullmatch(pattern) for own in find(pattern)]

    def _matches(self, folder: str, pattern: str) -> list[str]:
        below_top = os.path.relpath(os.path.join(folder, pattern), self._top)
        if below_top.split(os.sep)[0] == os.pardir:
            return []
        found = (os.path.join(self._top, path) for path in glob.glob(below_top, root_dir=self._top))
        return list(map(os.path.realpath, found))

    def _below(self, folder: str, pattern: str) -> Iterator[str]:
        """Searches the listing, since a recursive glob would enter every ignored folder and follow every link."""
        name = os.path.join("*", pattern.replace(UNKNOWN, "*"))
        return (path for path in self._all_paths if is_within(path, folder) and PurePath(path).match(name))

    def _ending_in(self, pattern: str) -> list[str]:
        """Returns the paths that the pattern leads to from any folder, if it starts with a name."""
        ending = os.path.normpath(_UPWARDS.sub("", pattern))
        return [] if ending.startswith("*") else fnmatch.filter(self._all_paths, os.path.join("*", ending))

    @cached_property
    def _all_paths(self) -> set[str]:
        files = (*self.listing.manifests, *self.listing.kustomizations, *self.listing.charts)
        return {*files, *(own for folder in set(map(os.path.dirname, files)) for own in (folder, *parents(folder)))}

    def _sources_at(self, reads: Reads, path: str) -> list[str]:
        kustomization = list(filter(None, [self._walker.kustomization_in(path)]))
        chart = list(filter(self._files.is_file, [os.path.join(path, CHART_NAME)]))
        if reads is Reads.KUSTOMIZATION:
            return kustomization
        if reads is Reads.CHART:
            return chart
        if reads is Reads.AS_A_DEPLOYER and (kustomization or chart):
            return kustomization or chart
        manifests = self._manifests(path, is_recursive=reads is not Reads.FILES)
        return [own for own in manifests if self._files.index(own).may_state_api_version()]

    def _manifests(self, path: str, *, is_recursive: bool) -> Iterator[str]:
        if not self._files.is_folder(path):
            return iter([path] if path in self._all_paths else [])
        below = (own for own in self.listing.manifests if is_within(own, path))
        return below if is_recursive else (own for own in below if os.path.dirname(own) == path)


def _if_folder(path: str) -> list[str]:
    return [path] if os.path.isdir(path) else []
