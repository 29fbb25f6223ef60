"""How the clusters differ from those that baselines of older format versions know."""

import os
import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from functools import partial

from vaplint.model.documents import dig, value_at
from vaplint.model.snapshot import Snapshot
from vaplint.sources.applied import Applied, Contents
from vaplint.sources.apply import Apply
from vaplint.sources.assemble import Arrivals
from vaplint.sources.capabilities import newest_version_in, stated_version
from vaplint.sources.clusters import aimed_at
from vaplint.sources.deployers.applicationsets.clusters import SECRET_TYPE
from vaplint.sources.deployers.terraform.folders import UNIT_NAME
from vaplint.sources.entries import Entry
from vaplint.sources.files import Files, is_within
from vaplint.sources.follow import Follower
from vaplint.sources.gate_keys import keys_of_own_gates
from vaplint.sources.git import git_root_above
from vaplint.sources.layout import cluster_named_by, folders_of, names_suggested_by
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_folder import values_files
from vaplint.sources.render.chart_gates import gate_files
from vaplint.sources.roots import Root
from vaplint.sources.values_keys import KEYS_OF_ANY_FILE
from vaplint.sources.values_names import has_word_values, is_for_an_environment
from vaplint.sources.walk import is_dependency_folder, parents

_ESCAPED_ACTION = re.compile(rb"""\{\{ *["`]\{\{""")


def with_history(
    snapshots: Sequence[Snapshot],
    clusters: Sequence[Arrivals],
    roots: Sequence[Root],
    follower: Follower,
    *,
    has_scripts: bool,
) -> Iterator[Snapshot]:
    """Yields the snapshot of each cluster, with what an older baseline needs to know of it."""
    hidden_until = _hidden_until(snapshots, roots, clusters, follower, has_scripts=has_scripts)
    for snapshot, cluster in zip(snapshots, clusters, strict=True):
        own = replace(snapshot, former_names=frozenset(_former_names(cluster)), hidden_until=hidden_until(cluster))
        data = [root.entry.path for plan in cluster.plans for root in plan.fixture_data if root.entry.is_plain]
        with_data = partial(_with_files, own, cluster.each_job_once(), data, follower.setup.files)
        yield replace(own, with_fixture_data=with_data) if data else own


def _hidden_until(
    snapshots: Sequence[Snapshot],
    roots: Sequence[Root],
    clusters: Sequence[Arrivals],
    follower: Follower,
    *,
    has_scripts: bool,
) -> Callable[[Arrivals], int]:
    """Returns a function that gives the last format version which did not know all of a cluster's roots, or 0."""
    hidden = _formerly_hidden(roots, follower)
    # Each file that a chart hands on was a variant, and its cluster stood for that of the chart's defaults.
    readable = dict(_readable_charts(roots, follower))
    charts = {folder for folder, chart in readable.items() if values_files(chart, follower.setup).handed_on}
    hidden |= {root: 6 for root in roots if root.entry.chart in charts}
    for_deployers = _variants_for_deployers(roots, follower)
    hidden |= dict.fromkeys((*_with_defaults(for_deployers, roots), *_combined_anew(roots, follower)), 7)
    hidden |= dict.fromkeys(_covered_deployers(roots, readable.keys()), 8)
    # The folders above the input named the cluster of a chart at its top.
    hidden |= {root: 17 for root in roots if root.entry.chart == root.entry.listing.root}
    # Variants give their names to all that is not applied, and their deployers decide what that is.
    for_unapplied = 7 if for_deployers else 6 if charts else 0
    # A variable whose values were not read stood for any name, so a script seemed to apply more.
    for_unapplied = 17 if has_scripts else for_unapplied
    # A cluster that is now judged for a known chart may take the number of another.
    has_charts = any(own.job.release for cluster in clusters if cluster.doubt for own in cluster.applied)
    for_unapplied = 19 if has_charts else for_unapplied
    for_all = 9 if any(_had_unknown_inputs(own.apply) for cluster in clusters for own in cluster.applied) else 0
    for_all = 10 if any(os.path.basename(root.entry.path) == UNIT_NAME for root in roots) else for_all
    for_all = 17 if _scripts_decide(roots) or _may_gain_deployers(roots, follower) else for_all
    for_all = 18 if _may_gain_stand_in(snapshots, clusters, follower) else for_all
    for_all = 18 if any(map(_was_named_from_above, roots)) else for_all
    for_all = 19 if _may_gain_sources(roots, clusters, follower) else for_all
    has_tentative = any(own.is_tentative for cluster in clusters for own in cluster.applied)
    for_all = 20 if has_tentative or any(root.only_read for root in roots) else for_all
    for_all = 21 if any(_has_plugin(own) for cluster in clusters for own in cluster.applied) else for_all
    for_all = 22 if any(_has_source_crs(own) for cluster in clusters for own in cluster.applied) else for_all

    def version_for(cluster: Arrivals) -> int:
        versions = (hidden.get(root, 0) for plan in cluster.plans for root in plan.roots)
        return max(for_all, for_unapplied if cluster.doubt else 0, *versions)

    return version_for


def _scripts_decide(roots: Sequence[Root]) -> bool:
    """Says whether a script applies something that might otherwise count as not applied."""
    has_deployers = any(root.folders for root in roots)
    return any(root.entry.is_scripted and (root.entry.aside or has_deployers) for root in roots)


def _may_gain_deployers(roots: Sequence[Root], follower: Follower) -> bool:
    """Says whether deployers may reach a source from the rest of its repository, or below the path of an artifact."""
    folders = {root.entry.listing.root for root in roots if root.folders or root.entry.aside}
    return any(map(git_root_above, folders)) or bool(follower.setup.written("ArtifactGenerator", ""))


def _has_pool(clusters: Sequence[Arrivals]) -> bool:
    return any(own.pool for cluster in clusters for own in cluster.applied)


def _may_gain_stand_in(snapshots: Sequence[Snapshot], clusters: Sequence[Arrivals], follower: Follower) -> bool:
    """Any cluster Secret counted as listing all the clusters of an ApplicationSet."""
    if not _has_pool(clusters):
        return False
    rendered = (secret for snapshot in snapshots for secret in snapshot.objects.find(["Secret"], [SECRET_TYPE]))
    return any(follower.setup.written("Secret", SECRET_TYPE)) or any(rendered)


def _may_gain_sources(roots: Sequence[Root], clusters: Sequence[Arrivals], follower: Follower) -> bool:
    """Says whether a values file, the cluster of a chart's Secret, or a deployer outside a named folder was missed."""
    if any(_escapes_an_action(root, follower.setup.files) for root in roots):
        return True
    if _has_pool(clusters) and follower.setup.templates_with(SECRET_TYPE):
        return True
    return any(map(git_root_above, {root.entry.listing.root for root in roots if root.installs_known_chart}))


def _escapes_an_action(root: Root, files: Files) -> bool:
    """The values files that a helmfile named in that way were variants of their charts."""
    paths = (root.entry.path, *(path for path in root.paths if "helmfile" in os.path.basename(path)))
    return root.entry.is_deployer_file and any(_ESCAPED_ACTION.search(files.content(path)) for path in paths)


def _was_named_from_above(root: Root) -> bool:
    """The folders above its repository counted for a folder that a deployer applies outside the named one."""
    name_of, named = partial(cluster_named_by, explicit_only=True), root.entry.listing.root
    return any(name_of(folders_of(folder, named)) != name_of(aimed_at(folder, named)) for folder in root.folders)


def _has_plugin(applied: Applied) -> bool:
    """Such an Application or kustomization was read as if it had none."""
    place = applied.apply.place
    is_in_build = bool(applied.job.in_policies or applied.job.may_apply)
    return is_in_build or (place is not None and value_at(place, "plugin") is not None)


def _has_source_crs(applied: Applied) -> bool:
    """The files of a PolicyGenTemplate were looked for beside its kustomization."""
    return any("source-crs" in path.split(os.sep) for path in applied.job.may_apply)


def _had_unknown_inputs(apply: Apply) -> bool:
    """Such a ResourceSet counted as applying anything, so each folder that it leads to was a cluster's by its name."""
    if not apply.place or (document := apply.place.document).kind != "ResourceSet":
        return False
    return bool(dig(document.data, "spec", "inputsFrom") or dig(document.data, "spec", "inputStrategy"))


def _formerly_hidden(roots: Sequence[Root], follower: Follower) -> dict[Root, int]:
    """Returns the roots that were not always judged on their own, each with the last format version of that time."""
    hidden = dict.fromkeys(_shown_by_examples(roots, follower) | _hidden_variants(roots, follower), 3)
    later = (*_among_dependencies(roots), *_loose_variants(roots, follower), *_taken_for_data(roots, follower))
    return hidden | dict.fromkeys(later, 4) | dict.fromkeys(_indirect_variants(roots, follower), 5)


def _readable_charts(roots: Sequence[Root], follower: Follower) -> Iterator[tuple[str, ChartFiles]]:
    listings = {id(root.entry.listing): root.entry.listing for root in roots}.values()
    return (pair for listing in listings for pair in follower.preparer.readable_charts(listing).items())


def _covered_deployers(roots: Sequence[Root], charts: Set[str]) -> Iterator[Root]:
    """The chart or the applied folder around these files stood for them, and for all that they deploy."""
    holders = {*charts, *(folder for root in roots for folder in root.folders)}
    for root in (root for root in roots if root.entry.is_deployer_file or root.entry.is_kustomization):
        if not (holders if root.entry.is_deployer_file else charts).isdisjoint(parents(root.entry.path)):
            yield root


def _variants_for_deployers(roots: Sequence[Root], follower: Follower) -> list[Root]:
    """Returns the nearby variants that only the keys of a deployer tie to their chart."""
    setup = follower.setup

    def is_new(entry: Entry) -> bool:
        chart, keys = follower.preparer.chart_files(entry.chart), setup.files.top_keys(entry.path) - KEYS_OF_ANY_FILE
        if not isinstance(chart, ChartFiles) or keys & keys_of_own_gates(chart, setup):
            return False
        return not (is_for_an_environment(entry.path, entry.listing.root) and keys <= chart.known_keys)

    return [root for root in roots if root.entry.is_nearby and is_new(root.entry)]


def _combined_anew(roots: Sequence[Root], follower: Follower) -> Iterator[Root]:
    """Yields the variants whose shared files only a deployer reads, and each values.yaml beside a shared file.

    A variant that has deployers only with its shared files was not applied, so it is yielded without them too.
    """
    setup = follower.setup
    alone = {root.entry.path: root for root in roots if root.entry.environment and not root.entry.has_shared_values}
    for root in (root for root in roots if root.entry.has_shared_values):
        *shared, own = root.entry.apply.uses
        chart = follower.preparer.chart_files(root.entry.chart)
        keys = keys_of_own_gates(chart, setup) if isinstance(chart, ChartFiles) else frozenset()
        folder, name = os.path.split(os.path.splitext(own)[0])
        was_first = name == "values" and folder in map(os.path.dirname, shared)
        if was_first or any(keys.isdisjoint(setup.files.top_keys(path)) for path in shared):
            yield root
        if root.folders and own in alone and not alone[own].folders:
            yield alone[own]


def _indirect_variants(roots: Sequence[Root], follower: Follower) -> list[Root]:
    """Returns the variants with shared values, and those nearby that are JSON or set no key that a gate names."""
    setup = follower.setup

    def is_indirect(entry: Entry) -> bool:
        chart = follower.preparer.chart_files(entry.chart)
        files = gate_files(chart, setup.gates) if isinstance(chart, ChartFiles) else {}
        named = {key for name, file in files.items() if name.startswith("templates/") for key in file.keys_read}
        return entry.path.lower().endswith(".json") or (named - {"global"}).isdisjoint(setup.files.top_keys(entry.path))

    nearby = [root for root in roots if root.entry.is_nearby and is_indirect(root.entry)]
    combined = (root for root in roots if root.entry.has_shared_values)
    return [*combined, *_with_defaults(nearby, roots)]


def _among_dependencies(roots: Sequence[Root]) -> Iterator[Root]:
    for root in (root for root in roots if root.has_objects and f"{os.sep}charts{os.sep}" in root.entry.path):
        if any(map(is_dependency_folder, parents(root.entry.path, root.entry.listing.root))):
            yield root


def _loose_variants(roots: Sequence[Root], follower: Follower) -> list[Root]:
    """Returns the values files that only their keys tie to a chart, or that look like objects, and their charts."""
    index = follower.setup.files.index
    variants = [root for root in roots if root.entry.environment]
    loose = [root for root in variants if root.entry.is_nearby or index(root.entry.path).has_objects()]
    return _with_defaults(loose, roots)


def _with_defaults(variants: Sequence[Root], roots: Sequence[Root]) -> list[Root]:
    """A variant takes the place of its chart's defaults in its cluster, and those move to another."""
    charts = {root.entry.chart for root in variants}
    return [*variants, *(root for root in roots if root.entry.chart in charts and not root.entry.environment)]


def _taken_for_data(roots: Sequence[Root], follower: Follower) -> Iterator[Root]:
    """A chart that reads a file by a computed name stood for all the manifests in its folder."""
    folders = tuple(folder + os.sep for folder, chart in _readable_charts(roots, follower) if chart.reads.is_computed)
    inside = (root for root in roots if root.entry.path.startswith(folders))
    return (root for root in inside if root.has_objects and not root.entry.chart)


def _hidden_variants(roots: Sequence[Root], follower: Follower) -> set[Root]:
    read = (follower.preparer.chart_files(root.entry.chart) for root in roots if root.entry.chart)
    charts = {chart for chart in read if isinstance(chart, ChartFiles)}
    paths = set[str]().union(
        *(chart.ignored.values() for chart in charts),
        *(own.paths for chart in charts for own in chart.subcharts.values()),
    )

    def was_hidden(entry: Entry) -> bool:
        name, suffix = os.path.splitext(os.path.basename(entry.path))
        was_found = is_within(entry.path, entry.chart) or has_word_values((*entry.folders, name))
        return entry.path in paths or suffix not in (".yaml", ".yml") or not was_found

    return {root for root in roots if root.entry.environment and was_hidden(root.entry)}


def _shown_by_examples(roots: Sequence[Root], follower: Follower) -> set[Root]:
    examples = [root for root in roots if root.is_example]
    jobs = (job for root in examples if not root.entry.is_plain for job in follower.preparer.jobs(root.entry.apply))
    paths = frozenset[str]().union(*(root.paths for root in examples), *(job.paths for job in jobs))
    return {root for root in roots if root.entry.path in paths and not root.is_example}


def _former_names(cluster: Arrivals) -> Iterator[str]:
    """Yields each name that the folders of this cluster's roots and deployers could have given it."""
    for plan in cluster.plans:
        yield plan.name.removesuffix("(not applied)").strip()
        for root in (root for root in plan.roots if not root.entry.is_plain or root.folders):
            yield from names_suggested_by(root.entry.folders)
        top = plan.roots[0].entry.listing.root if plan.roots else ""
        for own in cluster.applied:
            if own.apply.folder and own.job.shows_gate:
                yield from names_suggested_by(folders_of(own.apply.folder, top))
            yield from (
                name
                for path in own.job.gate_files
                if not own.job.runs_tool
                for name in names_suggested_by(folders_of(os.path.dirname(path), top))
            )


def _with_files(snapshot: Snapshot, applied: Sequence[Applied], paths: Sequence[str], files: Files) -> Snapshot:
    """Returns the snapshot of a cluster that gets these plain files beside what is `applied`."""
    added = list(map(files.index, paths))
    contents = Contents(applied, added)
    version = stated_version(contents.find) or newest_version_in(added, snapshot.stated_version)
    return replace(snapshot, objects=contents.objects, paths=snapshot.paths.union(paths), stated_version=version)
