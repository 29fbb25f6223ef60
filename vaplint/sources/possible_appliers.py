"""Tells which commands may apply a source that no deployer reaches, since no file states the paths that they take."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from vaplint.model.locations import Location
from vaplint.model.snapshot import Snapshot
from vaplint.sources.assemble import Arrivals
from vaplint.sources.clusters import NO_DEPLOYER
from vaplint.sources.entries import Entry
from vaplint.sources.follow import Follower
from vaplint.sources.layout import is_fixture
from vaplint.sources.roots import Root
from vaplint.sources.scripts.applied_sources import ScriptSources
from vaplint.sources.scripts.operands import Reads


def with_possible_appliers(
    snapshots: Sequence[Snapshot], clusters: Sequence[Arrivals], sources: Sequence[ScriptSources], follower: Follower
) -> Iterator[Snapshot]:
    """Yields the snapshot of each cluster, with such commands for each of its files."""
    for snapshot, cluster in zip(snapshots, clusters, strict=True):
        by_file: dict[str, list[Location]] = defaultdict(list)
        for root in (root for plan in cluster.plans if plan.doubt == NO_DEPLOYER for root in plan.roots):
            if root.may_hold_gate and not is_fixture(root.entry.folders) and (commands := _commands(root, sources)):
                for path in _files_of(root, follower):
                    by_file[follower.setup.files.show(path)] += commands
        yield replace(snapshot, possible_appliers=dict(by_file)) if by_file else snapshot


def _commands(root: Root, sources: Sequence[ScriptSources]) -> list[Location]:
    """Returns the first of each script."""
    fitting = sorted(command for own in sources for reads, command in own.unknown if _may_take(reads, root.entry))
    return [next(commands) for _, commands in groupby(fitting, attrgetter("path"))]


def _may_take(reads: Reads, entry: Entry) -> bool:
    """The files of a kustomization can also be applied without it."""
    if entry.chart:
        return reads in (Reads.CHART, Reads.AS_A_DEPLOYER)
    return reads is not Reads.CHART and (entry.is_kustomization or reads is not Reads.KUSTOMIZATION)


def _files_of(root: Root, follower: Follower) -> frozenset[str]:
    jobs = () if root.entry.is_plain else follower.preparer.jobs(root.entry.apply)
    return root.paths.union(root.entry.apply.uses, *(job.paths for job in jobs))
