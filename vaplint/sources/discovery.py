"""From the paths that the user named to the input of each cluster."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vaplint.model.config import ClusterSettings, Config, Options
from vaplint.model.engines import EngineInputs
from vaplint.model.locations import Location, Notice, Unread
from vaplint.model.snapshot import Snapshot
from vaplint.sources import dump_info
from vaplint.sources.bundle import Bundle, Follower
from vaplint.sources.catalog import Catalog
from vaplint.sources.files import STDIN, Files, is_within
from vaplint.sources.repository import Repository
from vaplint.sources.roots import Entry, find_entries, group_into_clusters, members_of, roots_among
from vaplint.sources.scan import KUSTOMIZATION_NAMES, Scan, Scanner, patterns
from vaplint.sources.units import render_all

_GATE_GROUPS = ("admissionregistration.k8s.io", "constraints.gatekeeper.sh", "templates.gatekeeper.sh")
CLUSTER = "<cluster>"


def discover(
    paths: Sequence[str], options: Options, config: Config, workspace: Files | None, engines: Sequence[EngineInputs]
) -> list[Snapshot]:
    """Never empty. A fault of the whole run is listed with the first cluster."""
    workspace = workspace or Files()
    workspace.progress = options.progress
    workspace.relative = not paths or not all(map(os.path.isabs, paths))
    if options.cluster and CLUSTER not in workspace.contents:
        from vaplint.sources.live import read_cluster

        workspace.contents[CLUSTER] = read_cluster(options.context, options.progress, engines)
    named = [STDIN if path == "-" else os.path.abspath(path) for path in paths]
    return _Discovery([*named, *([CLUSTER] if options.cluster else [])], options, config, workspace).clusters()


class _Discovery:
    def __init__(self, paths: list[str], options: Options, config: Config, workspace: Files) -> None:
        self._paths, self._config, self._workspace = paths, config, workspace
        self._catalog = Catalog(workspace, options)
        self._scanner = Scanner(
            workspace, patterns(os.path.abspath(config.root), config.excludes) if config.excludes else None
        )
        self._faults: list[Unread] = []
        self._notices: list[Notice] = []
        self._scans = list(self._scan(paths))
        repository = Repository(workspace, [root for root, _ in self._scans])
        charts = (chart for _, scan in self._scans for chart in scan.charts)
        self._follower = Follower(self._catalog, self._scanner, repository, charts)

    def clusters(self) -> list[Snapshot]:
        groups = self._configured()
        taken = {path for entries in groups.values() for entry in entries for path in _claimed(entry)}
        found = find_entries(self._scans, self._catalog)
        roots = [root for root in roots_among(found.entries, self._follower, self._catalog) if root.path not in taken]
        base = os.path.commonpath([root for root, _ in self._scans]) if self._scans else ""
        for name, entries in group_into_clusters(roots, base, self._catalog).items():
            groups[f"{name} (detected)" if name in groups else name] = entries
        followed = {name: self._follower.follow(*members_of(entries)) for name, entries in sorted(groups.items())}
        bundles = [(n, where, b) for n, own in followed.items() for where, b in own.items()] or [("", "", Bundle())]
        units = (unit for _, _, bundle in bundles for unit in bundle.units)
        render_all((u for u in units if any(map(u.may_hold_group, _GATE_GROUPS))), self._catalog.options.progress)
        inputs = [self._input(*entry) for entry in bundles]
        self._mention_left_out(found.left_out, {path for _, _, bundle in bundles for path in bundle.covered})
        faults = [*self._faults, *self._catalog.faults]
        if not found.left_out and not any(source.objects.has_objects() for source in inputs):
            where = ", ".join(self._workspace.show(path) for path in self._paths) or "."
            faults += (
                []
                if self._faults and not self._scans
                else [Unread(Location(where), "no Kubernetes object was found", True)]
            )
        inputs[0] = replace(inputs[0], unread=(*inputs[0].unread, *faults), notices=tuple(self._notices))
        return inputs

    def _scan(self, paths: Sequence[str]) -> Iterator[tuple[str, Scan]]:
        for path in dict.fromkeys(paths):
            folder, name = os.path.split(path)
            if path in (STDIN, CLUSTER):
                self._workspace.index(path, named=True)
                yield os.getcwd(), Scan(files=[path])
            elif os.path.isdir(path):
                scan = self._scanner.scan(path)
                self._faults += scan.faults
                yield path, scan
            elif not os.path.lexists(path):
                self._faults.append(Unread(Location(self._workspace.show(path)), "no such file or folder", True))
            elif name in KUSTOMIZATION_NAMES:
                yield folder, Scan(kustomizations=[folder])
            elif name == "Chart.yaml":
                yield folder, Scan(charts=[folder])
            else:
                self._workspace.index(path, named=True)
                yield folder, Scan(files=[path], named=True)

    def _configured(self) -> dict[str, list[Entry]]:
        """The config's clusters that have a path within a folder that the user named, or the reverse."""
        groups = {}
        folders = [path for path in self._paths if os.path.isdir(path)]
        for cluster in self._config.clusters:
            own = [os.path.abspath(path) for path in cluster.paths]
            if any(is_within(path, folder) or is_within(folder, path) for path in own for folder in folders):
                entries = find_entries(list(self._scan(own)), self._catalog).entries
                groups[cluster.name] = roots_among(entries, self._follower, self._catalog)
        return groups

    def _input(self, name: str, destination: str, bundle: Bundle) -> Snapshot:
        contents = self._follower.contents(bundle)
        settings: ClusterSettings | None = next(
            (c for c in self._config.clusters if c.name in (name, destination)), None
        )
        source = Snapshot(
            name=destination or name,
            objects=contents,
            plain=contents.plain,
            releases=tuple(bundle.releases),
            commented=tuple(document for unit in bundle.units for document in unit.commented),
            paths=frozenset(bundle.files).union(*(unit.covers for unit in bundle.units)),
            library_pointers=tuple(bundle.library_pointers),
            settings=settings,
            doubt=next((unit.doubt for unit in bundle.units if unit.doubt), ""),
            unread=tuple(bundle.faults),
        )
        return dump_info.apply(source)

    def _mention_left_out(self, paths: Sequence[str], covered: set[str]) -> None:
        for path in paths:
            if path not in covered and any(map(self._workspace.index(path).may_hold_group, _GATE_GROUPS)):
                message = "no kustomization lists this file, so it was not judged"
                self._notices.append(Notice(Location(self._workspace.show(path)), message))


def _claimed(entry: Entry) -> set[str]:
    return {entry.path, *entry.reach.covered, *(entry.unit.covers if entry.unit else ())}
