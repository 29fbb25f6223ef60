"""Follows pointers and chart releases from some files and units to all that they apply."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from vaplint.model.documents import Document, Place
from vaplint.model.locations import Unread
from vaplint.model.releases import ChartRelease
from vaplint.parse import Index
from vaplint.settings.data import read_rules
from vaplint.sources.catalog import Catalog
from vaplint.sources.files import is_within
from vaplint.sources.library import stand_ins
from vaplint.sources.pointers import (
    INSTANCE_CHART,
    POINTER_GROUPS,
    POINTER_KINDS,
    Pointer,
    instance_pointer,
    pointers_in,
)
from vaplint.sources.releases import RELEASE_KINDS, Installed, Releases
from vaplint.sources.render.kustomization import NETWORK_ADVICE, file_in, without_credentials
from vaplint.sources.repository import Repository
from vaplint.sources.scan import Scanner
from vaplint.sources.units import Contents, Unit

_MODELLED_CHARTS = ("gatekeeper", "rancher-gatekeeper", "kyverno")
_MAX_HOPS = 30
_CHART_NAME = re.compile(r"""\b(?:chart|chartname|chartName|url|repoURL)["']?:[ \t]*["']?([^\s"',{}]+)""")


@dataclass(slots=True)
class Bundle:
    """What is applied to one cluster."""

    files: dict[str, None] = field(default_factory=dict)
    units: dict[Unit, None] = field(default_factory=dict)
    releases: list[ChartRelease] = field(default_factory=list)
    faults: list[Unread] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)  # the folders that pointers name, nearest first
    library_pointers: list[Place] = field(default_factory=list)
    covered: set[str] = field(default_factory=set)  # paths that pointers and releases lead to


class Follower:
    def __init__(self, catalog: Catalog, scanner: Scanner, repository: Repository, charts: Iterable[str]) -> None:
        self._catalog, self._scanner, self._repository = catalog, scanner, repository
        self._releases = Releases(repository)
        self._gating: list[str] = read_rules("layout")["gating_charts"]
        # Argo CD names a chart by its folder, and so does Flux.
        self._clues = {INSTANCE_CHART, *_MODELLED_CHARTS, *(os.path.basename(chart) for chart in charts)}

    def contents(self, bundle: Bundle) -> Contents:
        plain = Index.of([self._catalog.workspace.index(path) for path in bundle.files])
        return Contents(plain, list(bundle.units), self._catalog.options.progress)

    def follow(self, files: Iterable[str], units: Iterable[Unit]) -> dict[str, Bundle]:
        """By destination; "" is the cluster that the start is applied to."""
        bundles = {"": Bundle(dict.fromkeys(files), dict.fromkeys(units))}
        done: set[object] = set()
        for _ in range(_MAX_HOPS):
            before = len(done)
            for destination in list(bundles):
                self._step(bundles, destination, done)
            if len(done) == before:
                break
        return bundles

    def _step(self, bundles: dict[str, Bundle], here: str, done: set[object]) -> None:
        def first_time(key: object) -> bool:
            is_new = (here, key) not in done
            done.add((here, key))
            return is_new

        contents = self.contents(bundles[here])
        documents: list[Document] = list(contents.find(POINTER_KINDS, POINTER_GROUPS))
        pointers = [p for d in documents if not d.live and first_time(d) for p in pointers_in(d, contents)]
        found = list(self._releases.find(contents, self._clues | self._gating_charts(contents)))
        for unit in filter(first_time, contents.units):
            found += map(Installed, unit.releases)
            found += self._inflated(unit)
        for installed in found:
            release = installed.release
            if first_time((release.document, release.version_place, release.name)):
                self._install(installed, bundles.setdefault(installed.destination or here, Bundle()))
                pointers += instance_pointer(release)
        for pointer in pointers:
            self._apply(pointer, bundles.setdefault(pointer.destination or here, Bundle()))
        bundles[here].faults += contents.plain.unread()

    def _gating_charts(self, contents: Contents) -> set[str]:
        """By their full names, so that a word such as `policy` in a value has nothing rendered."""
        indexes = (contents.plain, *(unit.sources for unit in contents.units))
        texts = (chunk.text for index in indexes for chunk in index.maybe_of((*RELEASE_KINDS, "OCIRepository")))
        names = {name.rstrip("/").rpartition("/")[2] for text in texts for name in _CHART_NAME.findall(text)}
        return set(filter(self._may_gate, names))

    def _inflated(self, unit: Unit) -> Iterator[Installed]:
        for place, folder in unit.chart_lists:
            for installed in self._releases.in_kustomization(place, folder):
                if unit.may_patch_gates():
                    fault = Unread(installed.release.version_place.locate(), "patches are not applied to this chart")
                    release = replace(installed.release, values_complete=False)
                    installed = replace(installed, release=release, faults=(*installed.faults, fault))
                yield installed

    def _install(self, installed: Installed, bundle: Bundle) -> None:
        release = installed.release
        bundle.covered.update(
            os.path.abspath(layer.place.document.locate().path) for layer in release.layers if not layer.place.keys
        )
        if installed.folder:
            unit = self._catalog.chart(installed.folder, release)
            unit.faults_if_rendered += installed.faults
            bundle.units[unit] = None
            bundle.covered.add(installed.folder)
        elif release.chart in _MODELLED_CHARTS:
            bundle.releases.append(release)
            bundle.faults += installed.faults
        elif self._may_gate(release.chart) and not release.document.live:
            if self._catalog.options.allow_network:
                bundle.units[self._catalog.chart("", release)] = None
                bundle.faults += installed.faults
            else:
                reason = f"the chart {release.chart} is remote, and may install webhooks or policies"
                bundle.faults.append(Unread(release.version_place.locate(), reason, advice=NETWORK_ADVICE))

    def _may_gate(self, chart: str) -> bool:
        return any(word.startswith(clue) for word in chart.lower().split("-") for clue in self._gating)

    def _apply(self, pointer: Pointer, bundle: Bundle) -> None:
        root = self._repository.root_for(pointer.place.document, pointer.url, pointer.path, pointer.source_name)
        if root is None:
            return self._apply_remote(pointer, bundle)
        folder = os.path.normpath(os.path.join(root, pointer.path.lstrip("/")))
        bundle.targets.append(folder)
        files, kustomizations = self._members(folder, pointer.recursive, bundle)
        if pointer.edits or pointer.variables:
            indexes = {path: self._catalog.workspace.index(path) for path in files}
            # kustomize refuses a file that holds no object.
            manifests = [path for path, index in indexes.items() if index.may_mention(["apiVersion"])]
            units, files = [self._catalog.wrapped(pointer, folder, [*manifests, *kustomizations])], []
        else:
            units = list(map(self._catalog.kustomize, kustomizations))
        bundle.files.update(dict.fromkeys(files))
        bundle.covered.update(files)
        for unit in filter(None, units):
            bundle.units[unit] = None
            bundle.covered |= unit.covers
        return None

    def _members(self, folder: str, recursive: bool, bundle: Bundle) -> tuple[list[str], list[str]]:
        """With no kustomization, a folder stands for its files and the kustomizations below it."""
        if file_in(folder):
            return [], [folder]
        if not os.path.isdir(folder):
            return [folder], []
        scan = self._scanner.scan(folder)
        bundle.faults += scan.faults
        if not recursive:
            return [path for path in scan.files if os.path.dirname(path) == folder], []
        tops = [k for k in scan.kustomizations if not any(is_within(k, o) for o in scan.kustomizations if o != k)]
        files = [path for path in scan.files if not any(is_within(path, top) for top in tops)]
        return files, [top for top in tops if (k := self._catalog.kustomization(top)) and not k.is_component]

    def _apply_remote(self, pointer: Pointer, bundle: Bundle) -> None:
        path = os.path.normpath(pointer.path).strip("/")
        url = f"{pointer.url}//{path}" + (f"?ref={pointer.revision}" if pointer.revision not in ("", "HEAD") else "")
        if not pointer.url and "gatekeeper-library" in pointer.source_name:
            url = f"https://github.com/open-policy-agent/gatekeeper-library//{path}"
        fetches = self._catalog.options.allow_network and pointer.url and not url.startswith("oci:")
        if stand_ins(url) and not pointer.edits and not fetches:
            # The Gatekeeper generator knows the library as it is.
            bundle.library_pointers += [pointer.place] if pointer.source_name else []
            return
        if fetches or stand_ins(url):
            if unit := self._catalog.wrapped(pointer, path, [url]):
                bundle.units[unit] = None
            return
        source = without_credentials(pointer.url) or f"the source {pointer.source_name}"
        reason = f"{pointer.path} of {source} is not in the input"
        advice = NETWORK_ADVICE if pointer.url else "check the repository from its root"
        bundle.faults.append(Unread(pointer.place.at("path").locate(), reason, advice=advice))
