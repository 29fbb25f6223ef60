"""Sorts the files, kustomizations and charts of a repository into clusters."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from vaplint.sources.bundle import Bundle, Follower
from vaplint.sources.catalog import Catalog
from vaplint.sources.layout import cluster_named_by, folders_of, is_part
from vaplint.sources.pointers import POINTER_KINDS
from vaplint.sources.releases import RELEASE_KINDS
from vaplint.sources.render.kustomization import Kustomization
from vaplint.sources.scan import Scan
from vaplint.sources.units import Unit

_FEW_CLUSTERS = 8
_ADMISSION_WORDS = ("admissionregistration.k8s.io", "gatekeeper", "kyverno")


@dataclass(slots=True, eq=False)
class Entry:
    """A file, a kustomization or a chart that no kustomization includes."""

    path: str
    folders: tuple[str, ...]  # from the folder that the user named
    unit: Unit | None = None
    is_chart: bool = False
    reach: Bundle = field(default_factory=Bundle)


@dataclass(slots=True)
class Entries:
    entries: list[Entry] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # files beside a kustomization that does not list them


def find_entries(scans: Sequence[tuple[str, Scan]], catalog: Catalog) -> Entries:
    folders = {folder for _, scan in scans for folder in scan.kustomizations}
    parts = [part for folder in sorted(folders) if (part := catalog.kustomization(folder))]
    used = {path for p in parts for path in (*p.includes, *p.resources, *p.patches, *p.other_files)}
    readable = {part.folder for part in parts}
    used -= _in_a_ring(parts)
    used |= {part.folder for part in parts if part.is_component}
    found = Entries()
    for root, scan in scans:
        for folder in scan.kustomizations:
            if folder not in used and (unit := catalog.kustomize(folder)):
                found.entries.append(Entry(folder, folders_of(folder, root), unit))
        for folder in scan.charts:
            if unit := catalog.bare_chart(folder):
                found.entries.append(Entry(folder, folders_of(os.path.dirname(folder), root), unit, is_chart=True))
        for path in (path for path in scan.files if path not in used):
            folder = os.path.dirname(path)
            if folder in readable and not scan.named:
                found.left_out.append(path)
            else:
                found.entries.append(Entry(path, folders_of(folder, root)))
    return found


def _in_a_ring(parts: Sequence[Kustomization]) -> set[str]:
    """Kustomizations that include each other have no top, and must not go unjudged for that."""
    includes = {part.folder: part.includes for part in parts}
    included = {folder for own in includes.values() for folder in own}
    reached = [folder for folder in includes if folder not in included]
    seen = set(reached)
    for folder in reached:
        reached += (child for child in includes.get(folder, ()) if child not in seen)
        seen.update(includes.get(folder, ()))
    return includes.keys() - seen


def roots_among(entries: Sequence[Entry], follower: Follower, catalog: Catalog) -> list[Entry]:
    """Those that no pointer or release in another leads to."""
    reached: set[str] = set()
    # The likely roots go first, so that little is rendered before it is known how it is applied.
    for entry in sorted(entries, key=lambda e: (not cluster_named_by(e.folders, explicit_only=True), len(e.folders))):
        may_lead_on = entry.unit or catalog.workspace.index(entry.path).may_hold((*POINTER_KINDS, *RELEASE_KINDS))
        if may_lead_on and entry.path not in reached:
            bundles = follower.follow(*members_of([entry])).values()
            entry.reach = Bundle(
                targets=[target for bundle in bundles for target in bundle.targets],
                covered={path for bundle in bundles for path in bundle.covered},
            )
            reached |= entry.reach.covered - {entry.path}
    return [entry for entry in entries if entry.path not in reached]


def members_of(entries: Iterable[Entry]) -> tuple[list[str], list[Unit]]:
    own = list(entries)
    return [entry.path for entry in own if not entry.unit], [entry.unit for entry in own if entry.unit]


def group_into_clusters(roots: Sequence[Entry], base: str, catalog: Catalog) -> dict[str, list[Entry]]:
    shared = Counter(path for entry in roots if entry.unit for path in entry.unit.covers)
    clusters: dict[str, list[Entry]] = defaultdict(list)
    homes: dict[str, str] = {}
    for entry in sorted(roots, key=lambda entry: entry.unit is None):
        overlaps = entry.unit is not None and any(shared[path] > 1 for path in entry.unit.covers)
        name = _name(entry, base, overlaps)
        if entry.unit:
            homes[entry.path] = name
        # A loose file below a kustomization belongs with it.
        clusters[name or _nearest(homes, entry.path)].append(entry)
    common = clusters.pop("", [])
    for name, entries in list(clusters.items()):
        clusters |= _alternatives(name, entries)
    # A cluster that Flux or Argo CD fills gets only what they apply. Any other may get what is common.
    open_ended = [name for name, entries in clusters.items() if not any(entry.reach.targets for entry in entries)]
    if len(open_ended) > _FEW_CLUSTERS:
        # So many are the overlays of applications. Only those with a say in admission meet what is common.
        open_ended = [name for name in open_ended if any(_has_a_say(entry, catalog) for entry in clusters[name])]
        apart = [e for e in common if e.is_chart and e.unit and not e.unit.releases and not is_part(e.folders)]
        clusters |= {"/".join((*entry.folders, os.path.basename(entry.path))): [entry] for entry in apart}
        common = [entry for entry in common if entry not in apart]
    for name in open_ended:
        clusters[name] = clusters[name] + common
    if common and not open_ended:
        clusters[""] = common
    return {name: entries for name, entries in clusters.items() if entries}


def _has_a_say(entry: Entry, catalog: Catalog) -> bool:
    index = entry.unit.sources if entry.unit else catalog.workspace.index(entry.path)
    return any(chunk.contains(word.encode()) for chunk in index.chunks for word in _ADMISSION_WORDS)


def _nearest(homes: dict[str, str], path: str) -> str:
    while homes and path not in homes and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return homes.get(path, "")


def _name(entry: Entry, base: str, overlaps: bool) -> str:
    named = cluster_named_by(entry.folders, explicit_only=True)
    aimed = {cluster_named_by(folders_of(target, base), explicit_only=True) for target in entry.reach.targets} - {""}
    named = named or (aimed.pop() if len(aimed) == 1 else "") or cluster_named_by(entry.folders)
    if named or entry.unit is None or entry.is_chart:
        return named
    if entry.folders[-1:] == ("flux-system",) and entry.reach.targets:
        return "/".join(entry.folders[:-1])
    return "/".join(entry.folders) if overlaps or not is_part(entry.folders) else ""


def _alternatives(name: str, entries: list[Entry]) -> dict[str, list[Entry]]:
    """Two overlays of one base under one name, such as prod/eu and prod/us, are two clusters."""
    bases = Counter(path for entry in entries if entry.unit for path in entry.unit.bases)
    apart = [e for e in entries if e.unit and (any(bases[p] > 1 for p in e.unit.bases) or _is_bootstrap(e, entries))]
    siblings = Counter(os.path.dirname(_home(entry)) for entry in apart)
    apart = [entry for entry in apart if siblings[os.path.dirname(_home(entry))] > 1]
    if not apart:
        return {}
    rest = [entry for entry in entries if entry not in apart]
    return {name: [], **{f"{name}/{os.path.basename(_home(entry))}": [entry, *rest] for entry in apart}}


def _is_bootstrap(entry: Entry, entries: list[Entry]) -> bool:
    return os.path.basename(entry.path) == "flux-system" and len(entries) > 1


def _home(entry: Entry) -> str:
    return entry.path.removesuffix(os.sep + "flux-system")
