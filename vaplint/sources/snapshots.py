"""Freezes what a cluster gets into its snapshot, with all that could not be read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.model.objects import MANAGED_BY_HELM
from vaplint.model.snapshot import Delivery, Snapshot
from vaplint.parse import Index
from vaplint.parse.joined import Joined
from vaplint.parse.objects import fault_of
from vaplint.sources import dump_info
from vaplint.sources.applied import Applied, Contents
from vaplint.sources.apply import Apply, Chart, Manifests
from vaplint.sources.assemble import Arrivals
from vaplint.sources.capabilities import newest_version_in, stated_version
from vaplint.sources.clusters import Plan
from vaplint.sources.deployers import FOLLOWED_KINDS, faults_of_deployers, unfollowed
from vaplint.sources.exports import has_dumped_gates, unfollowed_exports
from vaplint.sources.follow import Follower
from vaplint.sources.layout import is_fixture
from vaplint.sources.roots import Root
from vaplint.sources.support import syntax_faults
from vaplint.sources.wrapped import Marks, holds_any, marks_of, wrapped_objects, wrappers_in


class Freezer:
    """Clusters share most of what they get, so each rendering is searched once."""

    def __init__(self, follower: Follower, roots: Sequence[Root]) -> None:
        # In a repository with deployers, a kustomization that none of them names may be a template or a leftover.
        has_deployers = any(root.folders or root.open_ended for root in roots)
        self._optional = {root.entry.apply for root in roots if has_deployers}
        self._examples = {root.entry.apply for root in roots if is_fixture(root.entry.folders)}
        self._follower, self._setup = follower, follower.setup
        self._wrappers = cache(lambda objects: wrappers_in(objects, self._setup.gates))
        self._holds_gate = cache(lambda holder: holds_any(holder, self._setup.gates))
        self._faults = cache(self._faults_in)
        self._suppressing = cache(lambda objects: tuple(objects.find(None, ["vaplint"])))

    def snapshot(self, cluster: Arrivals) -> Snapshot:
        applied = cluster.each_job_once()
        contents = Contents(applied)
        outputs = [own.rendered.objects for own in applied if own.rendered and own.needed]
        unread = list(dict.fromkeys(self._unread(applied, contents.objects, cluster.plans[0])))
        if cluster.doubt:
            unread = [replace(entry, broken=False) for entry in unread if entry.shows_gate]
        commented: Iterator[Document] = (d for own in applied for d in own.job.commented)
        snapshot = Snapshot(
            name=cluster.name,
            reason=cluster.reason,
            objects=contents.objects,
            plain=Joined(own.rendered.objects for own in applied if own.rendered and not own.job.runs_tool),
            unplaced=Joined(own.rendered.objects for own in applied if own.rendered and _lacks_namespace(own.apply)),
            created_namespaces=frozenset(own.apply.creates_namespace for own in cluster.applied) - {""},
            deliveries=tuple(_delivery(own) for own in applied),
            releases=tuple(own.job.release for own in applied if own.job.release),
            commented=(*commented, *(document for objects in outputs for document in self._suppressing(objects))),
            paths=frozenset[str]().union(
                *(own.job.paths for own in applied),
                (r.entry.path for p in cluster.plans for r in p.roots if p.name == cluster.name),
            ),
            library_pointers=tuple(own.job.library_pointer for own in applied if own.job.library_pointer),
            stated_version=stated_version(contents.find) or self._version_in_files(cluster),
            settings=cluster.settings,
            doubt=cluster.doubt,
            assumptions=tuple(dict.fromkeys(text for own in applied for text in own.job.assumptions)),
            unread=tuple(unread),
        )
        return dump_info.apply(snapshot)

    def _version_in_files(self, cluster: Arrivals) -> str:
        entries = (root.entry for plan in cluster.plans if plan.name == cluster.name for root in plan.roots)
        return newest_version_in(self._setup.files.index(entry.path) for entry in entries if entry.is_plain)

    def _unread(self, applied: list[Applied], objects: Joined, plan: Plan) -> Iterator[Unread]:
        gates = list(self._setup.gates.find(objects))
        judged, is_dump = marks_of(gates), has_dumped_gates(objects, gates)
        # What leads to a tentative source is listed already.
        for own in (own for own in applied if not own.is_tentative):
            yield from self._unread_of(own, plan, judged, is_dump=is_dump)
        if not is_dump:
            yield from unfollowed_exports(applied, self._follower)
        # What is not applied may be a chart's data, which need not parse.
        if not plan.doubt and (gates or any(own.job.release for own in applied)):
            yield from syntax_faults(objects, gates, self._setup)

    def _unread_of(self, own: Applied, plan: Plan, judged: Marks, *, is_dump: bool) -> Iterator[Unread]:
        is_unused = own.apply in self._examples or (plan.is_guess and own.apply in self._optional)
        is_optional = is_unused and own.job.runs_tool
        yield from (
            replace(e, broken=False, shows_gate=own.job.shows_gate) if is_optional else e for e in own.job.unread
        )
        if own.rendered and own.needed:
            yield from own.rendered.unread
            yield from self._faults(own.rendered.objects)
            # Of plain files, only those that show a gate can wrap one.
            is_files = isinstance(own.apply.source, Manifests) and not own.job.runs_tool
            parts = map(self._setup.files.index, sorted(own.job.gate_files)) if is_files else [own.rendered.objects]
            for holder in (holder for part in parts for holder in self._wrappers(part)):
                if not (is_dump and holder.stored):  # a dump has the inner gates themselves
                    yield from wrapped_objects(holder, self._setup.gates, judged)
        # A ConfigMap that was built has just been searched. A built Secret is in base64.
        is_built = own.rendered and own.needed and own.rendered.text is not None
        for holder in filter(self._holds_gate, own.job.generated):
            if holder.kind == "Secret" or not is_built:
                yield from wrapped_objects(holder, self._setup.gates, judged)

    def _faults_in(self, objects: Index) -> list[Unread]:
        gates = self._setup.gates
        # Other projects use the same names for their kinds, so the group counts, and for gates also the kind alone.
        own_kinds = [kind for group, kind in gates.pairs if group.endswith(".k8s.io")]
        faults = [
            *objects.faults(own_kinds, groups=sorted(gates.groups)),
            *(entry if entry.broken else replace(entry, shows_gate=False) for entry in faults_of_deployers(objects)),
        ]
        # What vaplint would only list if it parsed is not broken input for it.
        faulty = (chunk for chunk in (objects.chunks if faults else ()) if isinstance(chunk.parsed, Unread))
        listed = {fault_of(chunk) for chunk in faulty if _is_unfollowed(chunk.text)}
        return [replace(entry, broken=False) if entry in listed else entry for entry in faults]


def _lacks_namespace(apply: Apply) -> bool:
    return isinstance(apply.source, Chart) and not apply.source.release.namespace


def _is_unfollowed(text: str) -> bool:
    kinds = set(re.findall(r"(?m)^kind: *[\"']?(\w+)", text))
    return bool(kinds) and kinds <= unfollowed.DEPLOYER.kinds.names - FOLLOWED_KINDS.names


def _delivery(applied: Applied) -> Delivery:
    job = applied.job
    is_read = not (applied.has_failed or job.lists_only)
    objects = applied.rendered.objects if applied.rendered else Index()
    paths = job.paths - applied.switched_off if applied.switched_off else job.paths
    return Delivery(applied.chain, objects, paths, job.release, is_read, _owner_labels(applied.apply))


def _owner_labels(apply: Apply) -> tuple[tuple[str, str], ...]:
    is_installed = isinstance(chart := apply.source, Chart) and chart.has_deployer and not chart.only_templates
    return apply.owner_labels + MANAGED_BY_HELM if is_installed else apply.owner_labels
