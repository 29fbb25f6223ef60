"""Fleet's GitRepos and bundles, and the clusters that each of them reaches."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from vaplint.model.documents import Document, Place, items_at, text_at, value_at
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.records import record
from vaplint.parse import TemplateError, load_data
from vaplint.settings.data import read_rules
from vaplint.sources.apply import Apply, Chart, Manifests, Objects, Pool, Remote
from vaplint.sources.deployers.deployer import Context, Deployer, label_of
from vaplint.sources.deployers.fleet_bundle import bundle_applies, labelled_namespace, values_files
from vaplint.sources.deployers.fleet_files import FILE_NAMES, OVERLAYS, BundleFiles
from vaplint.sources.deployers.fleet_targets import Cluster, chooses, criteria_of, narrowed
from vaplint.sources.deployers.paths import elsewhere
from vaplint.sources.fields import unknown_fields
from vaplint.sources.files import is_within
from vaplint.sources.layout import cluster_named_by, folders_of
from vaplint.sources.render.downloads import has_downloads
from vaplint.sources.repository import below
from vaplint.sources.setup import Setup

_LOCAL_WORKSPACE = "fleet-local"
_NO_OBJECTS = Objects(())


@record
class _Audience:
    """The clusters that one target sends a bundle to."""

    cluster: Cluster
    destination: str
    workspace: str  # the pool of all clusters that the target chooses among
    pool: str  # the pool of those that it chooses
    prefix: str = ""  # before the name of a cluster that a customization sets apart


def _read(document: Document, context: Context) -> Iterator[Apply]:
    if document.stored:
        return
    spec, setup, label = Place(document, ("spec",)), context.setup, label_of("Fleet", document)
    if unknown := tuple(unknown_fields(spec, "fleet", "GitRepo")):
        yield Apply(source=None, label=label, place=spec, unread=unknown)
    targets = list(items_at(spec, "targets"))
    for place, folder, definition in _bundles(spec, setup):
        if not folder:
            yield elsewhere(Remote(text_at(spec, "repo"), text_at(place) or "."), label, place, setup)
            continue
        bundle = _Bundle(folder, definition, f"{label}, bundle {setup.files.show(folder)}", context, by_repo=True)
        own = list(items_at(bundle.top, "overrideTargets")) or targets
        audiences = list(_audiences(own, document.namespace or "fleet-default", setup))
        yield from (replace(own, folder=folder) for own in bundle.applies(audiences, text_at(spec, "targetNamespace")))


def _is_switched_off(target: Place) -> bool:
    return value_at(target, "doNotDeploy") is True


def _bundles(spec: Place, setup: Setup) -> Iterator[tuple[Place, str, str]]:
    """Yields each bundle's place, folder and fleet.yaml. The folder is "" for a path that is not found here."""
    listed = [item.at("base") for item in items_at(spec, "bundles")]
    for place in listed or list(items_at(spec, "paths")) or [spec.at("paths")]:
        pattern = text_at(place).replace("\0", "")
        start = "/".join(takewhile(lambda part: not re.search(r"[*?\[]", part), pattern.split("/"))) or "."
        root = setup.repository.root_for(spec.document, text_at(spec, "repo"), start)
        matches = sorted(glob.glob(below(glob.escape(root), pattern))) if root else []
        folders = [os.path.realpath(path) for path in matches if os.path.isdir(path) and setup.repository.holds(path)]
        if not folders:
            yield place, "", ""
        for folder in folders:
            named = listed and text_at(place.parent(), "options")
            own = below(folder, named) if named else _definition(folder)
            yield place, folder, own
            nested = () if listed else BundleFiles(folder, setup).definitions
            for inner in sorted({os.path.dirname(path) for path in nested} - {folder}):
                yield place, inner, _definition(inner)


def _definition(folder: str) -> str:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for name in FILE_NAMES)), "")


def _audiences(targets: Sequence[Place], namespace: str, setup: Setup) -> Iterator[_Audience]:
    workspace = f"Fleet {namespace}"
    if namespace == _LOCAL_WORKSPACE:
        # This workspace has only the cluster that Fleet runs in, which is in its default group.
        local = Cluster("local", "default")
        if not targets or any(chooses(target, local) is not False for target in targets):
            yield _Audience(local, "", workspace, workspace, "local/")
        return
    if not targets:
        yield _Audience(Cluster(group="default"), namespace, workspace, workspace)
    for index, target in enumerate(targets):
        if _is_switched_off(target) or chooses(target, Cluster()) is False:
            continue
        if chooses(target, Cluster()):
            yield _Audience(Cluster(), namespace, workspace, workspace)
            return
        for name, cluster in narrowed(Cluster(), target, setup):
            if not any(chooses(earlier, cluster) for earlier in targets[:index]):
                yield _Audience(
                    cluster, name, workspace, f"{workspace} {cluster.name or criteria_of(target)}", f"{name}/"
                )


class _Bundle:
    def __init__(self, folder: str, definition: str, label: str, context: Context, *, by_repo: bool) -> None:
        """`by_repo` says that a GitRepo leads here. Otherwise following starts at the fleet.yaml."""
        self._by_repo = by_repo
        self._files, self._label, self._context = BundleFiles(folder, context.setup), label, context
        self._uses = [definition] if definition and by_repo else []
        self._fault: Unread | None = None
        setup = context.setup
        self.top = Place(setup.files.stub(definition or folder))
        try:
            if definition and not setup.repository.holds(definition):
                raise InputError("it is outside the repository", self.top.locate())
            self.top = Place(setup.files.value(definition)) if definition else self.top
        except InputError as error:
            self._fault = replace(error.as_unread(), broken=not isinstance(error, TemplateError))
        self._customizations = [*items_at(self.top, "targets"), *items_at(self.top, "targetCustomizations")]

    def applies(self, audiences: Sequence[_Audience], namespace: str = "") -> list[Apply]:
        if self._fault:
            return [Apply(source=None, label=self._label, place=self.top, uses=(*self._uses,), unread=(self._fault,))]
        applies = [apply for audience in audiences for apply in self._for_audience(audience, namespace)]
        return [*applies, self._rest(applies, audiences)]

    def _for_audience(self, audience: _Audience, namespace: str) -> Iterator[Apply]:
        """A customization that may choose some of the clusters makes a cluster of its own."""
        usual, apart = self._chosen(audience.cluster), dict[str, Cluster]()
        for own in (own for own in self._customizations if chooses(own, audience.cluster) is None):
            for name, cluster in narrowed(audience.cluster, own, self._context.setup):
                name = audience.prefix + name
                if self._may_differ(usual, self._chosen(cluster)) and not (cluster.name and name in apart):
                    apart[f"{name} ({own.keys[-1]})" if name in apart else name] = cluster
        versions = [(audience.destination, audience.cluster, Pool(audience.pool, frozenset(apart)))]
        versions += ((name, cluster, Pool(audience.pool)) for name, cluster in apart.items())
        for destination, cluster, pool in versions:
            chosen = self._chosen(cluster)
            label = ", ".join((self._label, *(f"target {text_at(own, 'name') or own.keys[-1]}" for own in chosen)))
            if not any(map(_is_switched_off, chosen)):
                applies = bundle_applies(self._files, [self.top, *chosen], namespace, label, self._context)
                applies += labelled_namespace([self.top, *chosen], self._customizations, namespace, label)
                yield from (replace(apply, destination=destination, pool=pool) for apply in applies)
            # The cluster also gets what is sent to each wider choice of clusters.
            wider = (f"{audience.workspace} {own}" for own in (cluster.name, *cluster.criteria_met()) if own)
            for name in sorted({audience.workspace, audience.pool, *wider}) if destination else ():
                yield Apply(source=_NO_OBJECTS, label=label, place=self.top, destination=destination, pool=Pool(name))

    def _may_differ(self, usual: Sequence[Place], chosen: Sequence[Place]) -> bool:
        """The values of a remote chart that is not read change nothing that is judged."""
        if chosen == usual:
            return False
        may_render = self._context.setup.options.allow_network or has_downloads()
        if may_render or any(map(_is_switched_off, (*usual, *chosen))):
            return True
        if self._labelled(usual) != self._labelled(chosen):
            return True
        versions = (bundle_applies(self._files, [self.top, *own], "", "", self._context) for own in (usual, chosen))
        return not all(self._is_unread_chart(apply) for version in versions for apply in version)

    def _labelled(self, chosen: Sequence[Place]) -> list[object]:
        return [apply.source for apply in labelled_namespace([self.top, *chosen], self._customizations, "", "")]

    def _is_unread_chart(self, apply: Apply) -> bool:
        chart, setup = apply.source, self._context.setup
        if not isinstance(chart, Chart) or chart.path or setup.models_chart(chart.release):
            return False
        # Values may hold whole objects, as those of a `raw` chart do.
        return not any("apiVersion" in str(layer.values) for layer in chart.release.layers)

    def _chosen(self, cluster: Cluster) -> list[Place]:
        chosen = [own for own in self._customizations if chooses(own, cluster)]
        return chosen if text_at(self.top, "targetCustomizationMode") == "AllMatches" else chosen[:1]

    def _rest(self, applies: Sequence[Apply], audiences: Sequence[_Audience]) -> Apply:
        """Claims the files that Fleet leaves out, which would otherwise be judged as if someone applied them."""
        files, setup, options = self._files, self._context.setup, [self.top, *self._customizations]
        unread = [entry for own in options for entry in unknown_fields(own, "fleet", "options")]
        uses = [*self._uses, *filter(os.path.isfile, values_files(files.folder, options))]
        plain = {path for own in applies if isinstance(own.source, Manifests) for path in own.source.files}
        # With a GitRepo, what no deployer reaches is known not to be applied.
        if plain and not self._by_repo:
            taken = plain.union(*(apply.uses for apply in applies))
            overlays = os.path.join(files.folder, OVERLAYS)
            # In a folder that a target builds, the kustomization decides which files count.
            sources = (own.source for own in applies if isinstance(own.source, Manifests))
            built = {os.path.dirname(path) for source in sources for path in source.kustomizations}
            left = [
                path
                for path in files.own
                if path not in taken
                and (files.is_ignored(path) or (is_within(path, overlays) and os.path.dirname(path) not in built))
            ]
            reason = "Fleet leaves this file out of its bundle, so it was not judged"
            unread += (Unread(Location(setup.files.show(path)), reason) for path in left if setup.shows_gate(path))
            uses += left
        first = audiences[0].destination if audiences else ""
        apply = Apply(source=_NO_OBJECTS, label=self._label, place=self.top, destination=first)
        return replace(apply, uses=tuple(uses), unread=tuple(unread))


def _owns_file(path: str, setup: Setup) -> bool:
    """Other tools have files of this name too."""
    if os.path.basename(path) not in FILE_NAMES or re.search(rb"(?m)^kind *:", setup.files.as_utf8(path)):
        return False
    try:
        keys = setup.files.value(path).data.keys()
    except InputError:
        return not _is_list(setup.files.as_utf8(path))
    known = (
        field.partition(".")[0] for fields in read_rules("deployers/fleet")["options"].values() for field in fields
    )
    return not keys or not keys.isdisjoint(known)


def _is_list(content: bytes) -> bool:
    try:
        return isinstance(load_data(content.decode(errors="replace")), list)
    except InputError:
        return False


def _read_file(path: str, context: Context) -> list[Apply]:
    """Reads a bundle whose GitRepo is not in the input. Any cluster that its folder does not rule out may get it."""
    folder, setup = os.path.dirname(path), context.setup
    home = cluster_named_by(folders_of(folder, setup.repository.top_of(folder)))
    audience = _Audience(Cluster(), "", "Fleet", "Fleet", f"{home}/" if home else "")
    return _Bundle(folder, path, f"Fleet bundle {setup.files.show(folder)}", context, by_repo=False).applies([audience])


DEPLOYER = Deployer(
    read=_read,
    repositories=lambda document, _: [document.text_at("spec", "repo")],
    owns_file=_owns_file,
    read_file=_read_file,
)
