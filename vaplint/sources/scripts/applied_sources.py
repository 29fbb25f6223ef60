"""Tells which files, kustomizations and charts of a listing the commands of its scripts apply."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from vaplint.model.locations import Location
from vaplint.model.records import record
from vaplint.sources.files import is_within
from vaplint.sources.scripts.archives import may_become
from vaplint.sources.scripts.globs import Globs, if_folder
from vaplint.sources.scripts.inputs import Inputs
from vaplint.sources.scripts.links import Links
from vaplint.sources.scripts.operands import Reads
from vaplint.sources.scripts.output import AppliedOutput
from vaplint.sources.scripts.selection import Scripts
from vaplint.sources.scripts.targets import Target, Targets
from vaplint.sources.scripts.words import OWN_FOLDER, STATES_NOTHING, UNKNOWN
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME, KUSTOMIZATION_NAMES, Listing, parents

_RELATIVE = re.compile(rf"(?!{UNKNOWN}|{re.escape(OWN_FOLDER)}(?![^/]))")
_PlaceOfCall = tuple[str, tuple[str, ...]]  # a script that calls another, and the folders that it has changed to


@record
class Install:
    chart: str  # its Chart.yaml
    values: frozenset[str]
    has_unknown_values: bool


class ScriptSources:
    """A source is known by its file: a manifest, the file of a kustomization, or a Chart.yaml."""

    def __init__(self, scripts: Scripts, listing: Listing, setup: Setup) -> None:
        self.listing, self._files, self._walker = listing, setup.files, setup.walker
        self._top = setup.repository.top_of(listing.root)
        self._globs = Globs(listing, setup.repository)
        self._sources = cache(self._sources_at)
        self.applied: set[str] = set()
        self.installs: set[Install] = set()
        self._best_known: list[Targets] = []  # those of each script, with all the values that it gets
        if links := scripts.links:
            inputs = Inputs(links)
            for path, output in scripts.with_commands.items():
                self._add_script(path, output, links, inputs)

    def _add_script(self, path: str, output: AppliedOutput, links: Links, inputs: Inputs) -> None:
        """Anyone may run a script by hand, so what other files give it only adds to what it applies."""
        targets = set(search := Targets(output, output.reading.variables.paths))
        if (targets or output.pipes) and (links.to(path) or links.included_by(path)):
            targets.update(search := Targets(output, partial(inputs.paths, path)))
        self._best_known.append(search)
        calls = _places_of_calls(path, links) if targets else set()
        for target in targets:
            starts = self._starts(path, target.folders)
            self._add(target, starts)
            self._add_for_callers(target, starts, calls)

    @cached_property
    def unknown(self) -> list[tuple[Reads, Location]]:
        """The commands that may apply anything, since no file states their path."""
        return [own for targets in self._best_known for own in targets.unknown()]

    @property
    def paths(self) -> set[str]:
        return self.applied | {install.chart for install in self.installs}

    def _starts(self, script: str, folders: Sequence[str]) -> list[list[str]]:
        """No script says where it is started. That is mostly its own folder, or the top of the repository."""
        starts = [[folder] for folder in parents(script, self._top)]
        return [self._globs.find(folders, starts, if_folder), *starts]

    def _add_for_callers(self, target: Target, own_starts: Sequence[Sequence[str]], calls: set[_PlaceOfCall]) -> None:
        """A script that another calls starts in that one's folder. Only a plain relative path depends on this."""
        paths, folders = (tuple(filter(_RELATIVE.match, own)) for own in (target.paths, target.folders))
        if paths and (folders or not target.folders):
            for caller, changed_to in calls:
                starts = self._starts(caller, changed_to)
                if folders:
                    starts = [self._globs.find(folders, starts, if_folder)]
                self._add(replace(target, paths=paths), starts, own_starts)

    def _add(self, target: Target, starts: Sequence[Sequence[str]], own_starts: Sequence[Sequence[str]] = ()) -> None:
        sources = self._globs.find(target.paths, starts, partial(self._sources, target.reads))
        if target.archives:
            sources = [chart for chart in sources if may_become(chart, target.archives, self._files)]
        if target.reads is not Reads.CHART:
            self.applied.update(sources)
        elif sources:
            values = frozenset(self._globs.find(target.values, [*starts, *own_starts], lambda path: [path]))
            is_unknown = any(map(STATES_NOTHING.fullmatch, target.values))
            self.installs.update(Install(chart, values, is_unknown) for chart in sources)

    def _sources_at(self, reads: Reads, path: str) -> list[str]:
        # A script that finds these files goes on to their folders, in one of many ways.
        if reads in (Reads.KUSTOMIZATION, Reads.CHART) and os.path.basename(path) in (*KUSTOMIZATION_NAMES, CHART_NAME):
            path = os.path.dirname(path)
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
            return iter([path] if path in self._globs.all_paths else [])
        below = (own for own in self.listing.manifests if is_within(own, path))
        return below if is_recursive else (own for own in below if os.path.dirname(own) == path)


def _places_of_calls(script: str, links: Links) -> set[_PlaceOfCall]:
    """There are none if the script changes to its own folder, which it may do below the functions that apply."""
    reading = links.reading(script)
    if any(folder.startswith(OWN_FOLDER) for folder in reading.folders_at(len(reading.script.text) - 1)):
        return set()
    staying = (link for link in links.to(script) if not link.call.moves and link.caller != script)
    places = {(link.caller, links.reading(link.caller).folders_at(link.call.position)) for link in staying}
    return {(caller, folders) for caller, folders in places if not any(map(STATES_NOTHING.fullmatch, folders))}
