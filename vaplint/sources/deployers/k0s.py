"""The charts that k0s installs: those in its cluster config, and its Chart objects."""

from collections.abc import Iterator
from dataclasses import replace

from vaplint.model.documents import Document, Place, items_at, text_at
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.deployers.deployer import Context, Deployer, label_of
from vaplint.sources.fields import unknown_fields

_CONFIG_AT = {"ClusterConfig": ("spec",), "Cluster": ("spec", "k0s", "config", "spec")}


def _read(document: Document, context: Context) -> Iterator[Apply]:
    helm = Place(document, (*_CONFIG_AT.get(document.kind, ()), "extensions", "helm"))
    urls = {text_at(entry, "name"): text_at(entry, "url") for entry in items_at(helm, "repositories")}
    for chart in [Place(document, ("spec",))] if document.kind == "Chart" else items_at(helm, "charts"):
        values = context.values()
        values.inline(chart.at("values"))
        name = text_at(chart, "chartname") or text_at(chart, "chartName")
        release = values.release(
            chart=name,
            repository=text_at(chart, "repository", "url") or urls.get(name.partition("/")[0], ""),
            version=chart.at("version"),
            name=text_at(chart, "name") or text_at(chart, "releaseName") or document.name,
            namespace=text_at(chart, "namespace"),
            values_place=chart.at("values"),
        )
        yield Apply(
            source=Chart(replace(release, values_as_text=True)),
            label=f"{label_of('k0s', document)}, chart {release.name}",
            place=chart,
            creates_namespace=release.namespace,
            unread=(*values.unread, *unknown_fields(chart, "k0s", "chart")),
        )


DEPLOYER = Deployer(read=_read)
