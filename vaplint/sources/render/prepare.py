"""Turns what a deployer applies into jobs, reading each kustomization and chart once."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from vaplint.model.documents import Place
from vaplint.model.locations import InputError, Location, Unread
from vaplint.parse import Index, TemplateError
from vaplint.sources.apply import Apply, Chart, Edits, Manifests, Objects, Remote, Variables
from vaplint.sources.render.chart_files import ChartFiles, read_chart
from vaplint.sources.render.helm import Template
from vaplint.sources.render.job import Job, Rendered
from vaplint.sources.render.kustomization import NETWORK_ADVICE, Kustomization, read_kustomization
from vaplint.sources.render.kustomize import UNPATCHED, Build
from vaplint.sources.render.patches import patches_in
from vaplint.sources.render.predicted import with_predicted, with_run_time_objects
from vaplint.sources.render.stage import Runner
from vaplint.sources.repository import without_credentials
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME

# Where a deployer's own kustomization is staged. It is never on disk.
_WRAPPER = os.path.join(os.path.abspath(os.sep), "vaplint-wrapper")


class Preparer:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.runner = Runner()
        self.kustomization = cache(self._kustomization)
        self.chart_files = cache(self._chart_files)
        self.jobs = cache(self._jobs)
        self._by_key: dict[object, Job] = {}
        self._built = cache(self._build)

    def _jobs(self, apply: Apply) -> tuple[Job, ...]:
        """Jobs with one key are one object, so that clusters share them."""
        return tuple(self._by_key.setdefault(job.key, job) for job in self._prepare(apply))

    def _prepare(self, apply: Apply) -> tuple[Job, ...]:
        source = apply.source
        if isinstance(source, Chart):
            return (self._chart(apply, source),)
        if isinstance(source, Manifests):
            jobs = self._manifests(apply, source)
        elif isinstance(source, Remote):
            jobs = [self._remote(apply, source)]
        elif isinstance(source, Objects):
            objects = Rendered(Index(documents=source.documents))
            jobs = [Job(key=source, render=lambda _: objects)]
        else:
            jobs = []
        if apply.unread or apply.uses or not jobs:
            jobs.append(
                Job(
                    key=("deployer", apply.unread, apply.uses, source is None),
                    paths=frozenset(apply.uses),
                    unread=apply.unread,
                    lists_only=source is None,
                )
            )
        return tuple(jobs)

    def _kustomization(self, path: str) -> Kustomization:
        folder = os.path.dirname(path)
        try:
            document = self._setup.files.value(path)
            return read_kustomization(folder, Place(document), document.data, self._setup)
        except InputError as error:
            fault = replace(error.as_unread(), broken=not isinstance(error, TemplateError))
            return Kustomization(folder, Place(self._setup.files.stub(path)), {}, unread=[fault], incomplete=True)

    def _manifests(self, apply: Apply, source: Manifests) -> list[Job]:
        setup = self._setup
        if apply.variables and not apply.edits and not source.files:
            # Substitution comes after the build, so clusters with different variables share one.
            return [self._built(_real(path), apply.variables) for path in source.kustomizations]
        if apply.edits or apply.variables:
            # kustomize refuses a file that holds no object.
            files = [path for path in source.files if setup.files.index(path).may_mention(["apiVersion"])]
            members = [*files, *map(os.path.dirname, source.kustomizations)]
            edits = apply.edits or (Edits({}, apply.place or Place(setup.files.stub(apply.folder))),)
            return [self._wrapped(edits, members, None, apply.variables)]
        jobs = [self._built(_real(path), None) for path in source.kustomizations]
        if source.files:
            objects = Rendered(Index.of([setup.files.index(path) for path in source.files]))
            paths = frozenset((*source.files, *map(os.path.realpath, filter(os.path.islink, source.files))))
            gate_files = frozenset(filter(setup.shows_gate, source.files))
            jobs.append(
                Job(
                    key=source.files,
                    render=lambda _: objects,
                    paths=paths,
                    gate_files=gate_files,
                    shows_gate=bool(gate_files),
                    unread=objects.objects.file_faults,
                )
            )
        return jobs

    def _build(self, path: str, variables: Variables | None) -> Job:
        return self._job(self.kustomization(path), (path, variables), (), variables, {path})

    def _job(
        self, top: Kustomization, key: object, inner: Sequence[Job], variables: Variables | None, seen: set[str]
    ) -> Job:
        parts = [top]
        for part in parts:
            for path in (path for path in part.includes if path not in seen):
                seen.add(path)
                parts.append(self.kustomization(path))
        charts = [
            (part, self.jobs(apply)[0])
            for part in parts
            for apply in part.charts
            if isinstance(apply.source, Chart) and apply.source.path
        ]
        build = Build(parts, [*((top, job) for job in inner), *charts], variables, self._setup, self.runner)
        return build.job(key, frozenset(seen))

    def _wrapped(
        self, edits: Sequence[Edits], members: Sequence[str], inner: Job | None, variables: Variables | None
    ) -> Job:
        """Builds `members`, which are paths or URLs, or the output of `inner`, with each of the edits in turn."""
        last = edits[-1]
        if edits[:-1]:
            members, inner = (), self._wrapped(edits[:-1], members, inner, None)
        data: dict[str, Any] = {**last.fields, "resources": list(members)}
        key = (json.dumps(data), last.place.locate(), inner and inner.key, variables)
        try:
            top = read_kustomization(_WRAPPER, last.place, data, self._setup)
        except InputError as error:
            return Job(key=key, unread=(error.as_unread(),), lists_only=True)
        return self._job(top, key, [inner] if inner else [], variables, set())

    def _remote(self, apply: Apply, source: Remote) -> Job:
        path = os.path.normpath(source.path).strip("/")
        revision = f"?ref={source.revision}" if source.revision not in ("", "HEAD") else ""
        url = f"{source.url or source.source_name}//{path}{revision}"
        place = apply.place or Place(self._setup.files.stub(apply.label))
        fetches = self._setup.options.allow_network and source.url and not url.startswith("oci:")
        if self._setup.stand_ins(url) and not apply.edits and not fetches:
            # The engine knows these objects as they are.
            return Job(key=url, library_pointer=place if source.source_name else None)
        if fetches or self._setup.stand_ins(url):
            address = url if source.url else f"https://{url}"
            return self._wrapped(apply.edits or (Edits({}, place),), [address], None, apply.variables)
        where = without_credentials(source.url) or f"the source {source.source_name}"
        advice = NETWORK_ADVICE if source.url else "check the repository from its root"
        unread = Unread(
            place.at("path").locate(), f"{source.path} of {where} is not in the input", advice=advice, shows_gate=False
        )
        return Job(key=unread, unread=(unread,), lists_only=True)

    def _chart_files(self, path: str) -> ChartFiles | Unread:
        try:
            return read_chart(path, self._setup)
        except InputError as error:
            return Unread(error.location or Location(self._setup.files.show(path)), error.reason)

    def _chart(self, apply: Apply, source: Chart) -> Job:
        release, setup = source.release, self._setup
        if not source.path and any(engine.models_chart(release) for engine in setup.engines):
            job = self._modelled(apply, source)
        elif source.path or (setup.options.allow_network and not release.document.live):
            chart = self.chart_files(source.path) if source.path else None
            if isinstance(chart, Unread):
                return Job(
                    key=chart,
                    paths=frozenset((os.path.join(source.path, CHART_NAME), *apply.uses)),
                    unread=(chart,),
                    lists_only=True,
                )
            job = Template(source, chart, setup, self.runner).job()
            job = self._wrapped(apply.edits, (), job, None) if apply.edits else job
            job = with_run_time_objects(job, release, chart.definition if chart else None, setup)
        elif release.document.live:
            return Job(key=None)  # a dump has the chart's objects themselves
        else:
            reason = f"the chart {release.chart} is remote, and may install webhooks or policies"
            unread = Unread(release.version_place.locate(), reason, advice=NETWORK_ADVICE, shows_gate=False)
            # A gate in the deployer's own fields is worth a line of its own. Unknown values add nothing here.
            own_gates = tuple(entry for entry in apply.unread if entry.shows_gate and release.values_complete)
            return Job(
                key=(unread, apply.uses), paths=frozenset(apply.uses), unread=(unread, *own_gates), lists_only=True
            )
        matters = job.shows_gate or job.release is not None
        own = (replace(entry, broken=entry.broken and matters, shows_gate=matters) for entry in apply.unread)
        return replace(job, key=(job.key, apply.unread), paths=job.paths.union(apply.uses), unread=(*job.unread, *own))

    def _modelled(self, apply: Apply, source: Chart) -> Job:
        release = source.release
        patches = (patch for edits in apply.edits for patch in patches_in(edits.fields, {}))
        if any(patch.may_change_chart(self._setup.gates.names) for patch in patches):
            release = replace(release, doubt=UNPATCHED)
        reason = "patches are not applied to this remote chart, which is judged by its values"
        unread = (Unread(release.version_place.locate(), reason),) if release.doubt == UNPATCHED else ()
        values = json.dumps([(layer.values, layer.unknown) for layer in release.layers])
        key = (release.version_place.locate(), release.version, release.name, release.namespace, release.doubt, values)
        return with_predicted(Job(key=key, release=release, unread=unread), self._setup)


def _real(kustomization: str) -> str:
    """kustomize resolves a linked folder, and reads a linked file where the link stands."""
    folder, name = os.path.split(kustomization)
    return os.path.join(os.path.realpath(folder), name)
