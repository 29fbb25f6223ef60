"""Finds the charts that Flux, Argo CD, k0s, k3s and kustomize install."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from vaplint.model.documents import Document, Inventory, Place, items_at, text_at, value_at
from vaplint.model.locations import Unread
from vaplint.model.releases import ChartRelease
from vaplint.sources.repository import Repository
from vaplint.sources.values import Values

RELEASE_KINDS = ("HelmRelease", "HelmChart", "Application", "ApplicationSet", "Cluster", "ClusterConfig", "Chart")
_K0S_CHARTS = {"ClusterConfig": ("spec",), "Cluster": ("spec", "k0s", "config", "spec")}


@dataclass(frozen=True)
class Installed:
    release: ChartRelease
    faults: tuple[Unread, ...] = ()  # reported only if the chart matters
    folder: str = ""  # of a chart in this repository
    destination: str = ""  # another cluster


def source_of(reference: Place, inventory: Inventory) -> Document | None:
    """The Flux source that a sourceRef or chartRef names."""
    name = text_at(reference, "name")
    namespace = text_at(reference, "namespace") or reference.document.namespace
    found = (d for d in inventory.find([text_at(reference, "kind")], [name]) if d.name == name and "fluxcd" in d.group)
    return max(found, key=lambda document: document.namespace == namespace, default=None)


def argo_sources(document: Document) -> tuple[Place, list[Place]]:
    spec = Place(document, ("spec", "template", "spec") if document.kind == "ApplicationSet" else ("spec",))
    return spec, list(items_at(spec, "sources")) or [spec.at("source")]


def argo_destination(spec: Place) -> str:
    target = text_at(spec, "destination", "name") or text_at(spec, "destination", "server")
    local = target == "in-cluster" or "kubernetes.default" in target or "{" in target
    return "" if local else target.removeprefix("https://")


class Releases:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def find(self, inventory: Inventory, mentioning: Collection[str]) -> Iterator[Installed]:
        """Releases of charts with one of these strings in their name or path, and perhaps of others."""
        sources = inventory.find(["OCIRepository", "HelmChart"], mentioning)
        clues = {*mentioning, *(source.name for source in sources if "fluxcd" in source.group)}
        for document in inventory.find(["HelmRelease"], clues):
            yield from self._flux(document, inventory, mentioning)
        for document in inventory.find(
            ["Application", "ApplicationSet", "HelmChart", "Chart", *_K0S_CHARTS], mentioning
        ):
            if document.group == "argoproj.io":
                yield from self._argo(document)
            elif document.group == "helm.cattle.io":
                yield self._k3s(document, inventory)
            elif document.group.endswith("k0sproject.io"):
                yield from self._k0s(document)

    def _installed(
        self,
        values: Values,
        values_place: Place,
        version: Place,
        chart: str,
        repository: str,
        name: str,
        namespace: str,
    ) -> Installed:
        prefix, _, chart = chart.rstrip("/").rpartition("/")
        archive = re.fullmatch(r"(.+?)-v?(\d+\.\d+\.\d+.*)\.tgz", chart)
        release = ChartRelease(
            chart=archive[1] if archive else chart,
            repository=repository or prefix,
            version=archive[2] if archive else text_at(version),
            name=name,
            namespace=namespace,
            document=version.document,
            version_place=version,
            values_place=values_place,
            layers=tuple(values.layers),
            values_as_text=version.document.group.endswith(("cattle.io", "k0sproject.io")),
            values_complete=not values.faults,
        )
        return Installed(release, tuple(values.faults))

    def _flux(self, document: Document, inventory: Inventory, mentioning: Collection[str]) -> Iterator[Installed]:
        spec = Place(document, ("spec",))
        chart = spec.at("chart", "spec")
        source = source_of(spec.at("chartRef"), inventory) if value_at(spec, "chartRef") else None
        if source and source.kind == "HelmChart":
            chart = Place(source, ("spec",))
        name, version, url = text_at(chart, "chart"), chart.at("version"), ""
        if source and source.kind == "OCIRepository":
            name, reference = source.text_at("spec", "url"), Place(source, ("spec", "ref"))
            version = reference.at("semver" if text_at(reference, "semver") else "tag")
        name = name or text_at(spec, "chartRef", "name")
        if not any(clue in name for clue in mentioning):
            return
        if value_at(chart, "sourceRef") and (origin := source_of(chart.at("sourceRef"), inventory)):
            url = origin.text_at("spec", "url")
            version = Place(origin, ("spec", "ref", "tag")) if origin.kind == "GitRepository" else version
        from_git = text_at(chart, "sourceRef", "kind") == "GitRepository"
        root = self._repository.root_for(document, url, name, text_at(chart, "sourceRef", "name")) if from_git else None
        values = Values(self._repository.workspace)
        for entry in items_at(chart, "valuesFiles"):
            values.file(entry, root, text_at(entry))
        for entry in items_at(spec, "valuesFrom"):
            values.reference(entry, inventory)
        values.inline(spec.at("values"))
        if re.search("vap|failurePolicy|Webhook", str(value_at(spec, "postRenderers"))):
            values.faults.append(Unread(spec.at("postRenderers").locate(), "post-renderers are not run"))
        target = text_at(spec, "targetNamespace")
        title = text_at(spec, "releaseName") or "-".join(filter(None, (target, document.name)))
        found = self._installed(values, spec.at("values"), version, name, url, title, target or document.namespace)
        yield Installed(replace(found.release, document=document), found.faults, self._chart_folder(root, name))

    def _chart_folder(self, root: str | None, path: str) -> str:
        folder = os.path.normpath(os.path.join(root or "", path.lstrip("/")))
        return folder if root and os.path.isfile(os.path.join(folder, "Chart.yaml")) else ""

    def _argo(self, document: Document) -> Iterator[Installed]:
        spec, sources = argo_sources(document)
        references = {text_at(source, "ref"): text_at(source, "repoURL") for source in sources}
        for source in sources:
            url, path, helm = text_at(source, "repoURL"), text_at(source, "path"), source.at("helm")
            folder = self._chart_folder(self._repository.root_for(document, url, path), path) if path else ""
            if not (folder or text_at(source, "chart") or value_at(helm)):
                continue
            values = Values(self._repository.workspace)
            for entry in items_at(helm, "valueFiles"):
                base, name = folder or None, text_at(entry)
                if name.startswith("$"):
                    reference, _, name = name[1:].partition("/")
                    base = self._repository.root_for(document, references.get(reference, ""), name)
                values.file(entry, base, name)
            # valuesObject replaces values; the two are not merged.
            key = "values" if value_at(helm, "values") and not value_at(helm, "valuesObject") else "valuesObject"
            values.inline(helm.at(key))
            for entry in items_at(helm, "parameters"):
                values.setting(entry, text_at(entry, "name"), value_at(entry, "value"))
            title, namespace = (
                text_at(helm, "releaseName") or document.name,
                text_at(spec, "destination", "namespace"),
            )
            chart = text_at(source, "chart") or path.strip(".") or url
            found = self._installed(values, helm.at(key), source.at("targetRevision"), chart, url, title, namespace)
            yield Installed(found.release, found.faults, folder, argo_destination(spec))

    def _k3s(self, document: Document, inventory: Inventory) -> Installed:
        spec, values = Place(document, ("spec",)), Values(self._repository.workspace)
        configs = [c for c in inventory.find(["HelmChartConfig"], [document.name]) if c.name == document.name]
        for holder in (spec, *(Place(config, ("spec",)) for config in configs)):
            values.inline(holder.at("values"))
            values.inline(holder.at("valuesContent"))
            for entry in items_at(holder, "valuesSecrets"):
                values.unseen(entry, f"Secret {text_at(entry, 'name')}")
        settings = value_at(spec, "set")
        for key, value in settings.items() if isinstance(settings, dict) else ():
            values.setting(spec.at("set", key), key, value)
        namespace = text_at(spec, "targetNamespace") or document.namespace
        chart, url = text_at(spec, "chart"), text_at(spec, "repo")
        return self._installed(
            values, spec.at("valuesContent"), spec.at("version"), chart, url, document.name, namespace
        )

    def _k0s(self, document: Document) -> Iterator[Installed]:
        helm = Place(document, (*_K0S_CHARTS.get(document.kind, ()), "extensions", "helm"))
        urls = {text_at(entry, "name"): text_at(entry, "url") for entry in items_at(helm, "repositories")}
        for chart in [Place(document, ("spec",))] if document.kind == "Chart" else items_at(helm, "charts"):
            values = Values(self._repository.workspace)
            values.inline(chart.at("values"))
            name = text_at(chart, "chartname") or text_at(chart, "chartName")
            title = text_at(chart, "name") or text_at(chart, "releaseName") or document.name
            url, namespace = urls.get(name.partition("/")[0], ""), text_at(chart, "namespace")
            yield self._installed(values, chart.at("values"), chart.at("version"), name, url, title, namespace)

    def in_kustomization(self, place: Place, folder: str) -> Iterator[Installed]:
        """Its helmCharts."""
        home = os.path.join(folder, text_at(place, "helmGlobals", "chartHome") or "charts")
        for chart in items_at(place, "helmCharts"):
            values = Values(self._repository.workspace)
            for entry in (chart.at("valuesFile"), *items_at(chart, "additionalValuesFiles")):
                if text_at(entry):
                    values.file(entry, folder, text_at(entry))
            values.inline(chart.at("valuesInline"))
            name, namespace = (text_at(chart, "name"), text_at(chart, "namespace") or text_at(place, "namespace"))
            title, url = text_at(chart, "releaseName") or name, text_at(chart, "repo")
            found = self._installed(values, chart.at("valuesInline"), chart.at("version"), name, url, title, namespace)
            yield Installed(found.release, found.faults, self._chart_folder(home, name))
