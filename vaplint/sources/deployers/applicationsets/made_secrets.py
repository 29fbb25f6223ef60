"""The clusters whose Secrets a controller makes, as from a SealedSecret. Only their labels can be read."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from vaplint.model.documents import Document, dig
from vaplint.model.matching import has_placeholder
from vaplint.model.releases import as_text
from vaplint.settings.data import read_rules
from vaplint.sources.deployers.applicationsets.clusters import (
    SECRET_TYPE,
    STAND_IN,
    Cluster,
    as_facts,
    cluster_with,
    states_labels,
)
from vaplint.sources.setup import Setup

_CLUSTER_LABEL = re.compile(rf"""(?m)^[^#\n]*{re.escape(SECRET_TYPE)}["']?: *["']?cluster\b""")


def made_by_controllers(application_set: Document, setup: Setup) -> list[Cluster]:
    """There are none if the config has labels, which settle what clusters there are.

    A chart is searched by its text. To ask the cluster would render each chart that has an ExternalSecret.
    """
    if states_labels(setup.config):
        return []
    found = (own for kind in read_rules("layout")["secret_makers"] for own in setup.written(kind, SECRET_TYPE))
    clusters: list[Cluster] = []
    for maker in (own for own in found if any(_cluster_labels_in(own.data))):
        if not setup.repository.is_example_for(maker, application_set) and (own := _cluster(maker)) not in clusters:
            clusters.append(own)
    if STAND_IN not in clusters and _is_made_by_a_chart(application_set, setup):
        clusters.append(STAND_IN)
    return clusters


def _is_made_by_a_chart(application_set: Document, setup: Setup) -> bool:
    """Says whether a chart's template shows such an object. Its values may give it any labels."""
    kinds = re.compile(rf"(?m)^kind: *(?:{'|'.join(read_rules('layout')['secret_makers'])})\b")
    for path, text in setup.templates_with(SECRET_TYPE):
        is_example = setup.repository.is_example_for(setup.files.stub(path), application_set)
        if not is_example and any(kinds.search(own) and _CLUSTER_LABEL.search(own) for own in text.split("\n---")):
            return True
    return False


def _cluster(maker: Document) -> Cluster:
    first, *others = _cluster_labels_in(maker.data)
    facts = as_facts({key: as_text(value) for key, value in first.items()})
    is_open = (
        others or dig(maker.data, "spec", "target", "template", "templateFrom") or any(map(has_placeholder, facts))
    )
    if is_open or maker.kind not in read_rules("layout")["secret_makers_with_all_labels"]:
        return STAND_IN
    return cluster_with(facts)


def _cluster_labels_in(value: Any) -> Iterator[Mapping[str, Any]]:
    """A selector has the label below `matchLabels`, and so does not count."""
    if dig(value, "labels", SECRET_TYPE) == "cluster":
        yield value["labels"]
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _cluster_labels_in(inner)
