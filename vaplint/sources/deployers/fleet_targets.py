"""The clusters that Fleet's targets choose, as far as the targets themselves describe them."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from functools import lru_cache
from typing import Any

from vaplint.model.documents import Place, dig, text_at, value_at
from vaplint.model.matching import Requirement
from vaplint.model.records import record
from vaplint.sources.deployers.label_selectors import is_met, requirements
from vaplint.sources.setup import Setup

_CRITERIA = ("clusterName", "clusterSelector", "clusterGroup", "clusterGroupSelector")
# Rancher gives each cluster these labels, with its name as their value.
_NAME_LABELS = ("management.cattle.io/cluster-display-name", "management.cattle.io/cluster-name")
_SAYS_NOTHING = ("", "default", "all")


@record
class Cluster:
    """One cluster, or a stand-in for all that some targets choose."""

    name: str = ""
    group: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    all_labels_known: bool = False
    chosen_by: frozenset[str] = frozenset()  # the criteria of the targets that are known to choose it

    def criteria_met(self) -> set[str]:
        by_label = ({"clusterSelector": {"matchLabels": {key: value}}} for key, value in self.labels.items())
        return {*self.chosen_by, *(json.dumps(criteria, sort_keys=True) for criteria in by_label)}


@lru_cache(maxsize=4096)
def criteria_of(target: Place) -> str:
    given = {key: value_at(target, key) for key in _CRITERIA if value_at(target, key) not in (None, "")}
    return json.dumps(given, sort_keys=True)


def chooses(target: Place, cluster: Cluster) -> bool | None:
    """Says whether a target chooses a cluster. None means that it cannot be told."""
    if criteria_of(target) == "{}":
        return False  # a target with no criteria chooses nothing
    if criteria_of(target) in cluster.chosen_by:
        return True
    answers = [_meets(cluster, term) for term in _requirements(target)]
    if name := text_at(target, "clusterName"):
        answers.append(name == cluster.name if cluster.name else None)
    if group := text_at(target, "clusterGroup"):
        answers.append(group == cluster.group or None)  # a cluster can be in several groups
    if value_at(target, "clusterGroupSelector") is not None:
        answers.append(None)
    return False if False in answers else None if None in answers else True


@lru_cache(maxsize=4096)
def _requirements(target: Place) -> list[Requirement]:
    return list(requirements(value_at(target, "clusterSelector")))


def _meets(cluster: Cluster, term: Requirement) -> bool | None:
    value = cluster.labels.get(term.key, cluster.name or None if term.key == _NAME_LABELS[0] else None)
    if value is None and not cluster.all_labels_known:
        return None
    return is_met(term, value)


def narrowed(cluster: Cluster, target: Place, setup: Setup) -> Iterator[tuple[str, Cluster]]:
    """Yields the clusters of this kind that a target chooses, each with the name to show."""
    wanted = [(term.key, list(term.values)) for term in _requirements(target) if term.operator == "In"]
    labels = {key: values[0] for key, values in wanted if len(values) == 1}
    group = text_at(target, "clusterGroup")
    own = replace(
        cluster,
        group=group or cluster.group,
        labels={**labels, **cluster.labels},
        chosen_by=cluster.chosen_by | {criteria_of(target)},
    )
    names = [text_at(target, "clusterName")] if text_at(target, "clusterName") else []
    names = [] if cluster.name else names or next((values for key, values in wanted if key in _NAME_LABELS), [])
    for name in names:
        known = _registered_labels(name, setup)
        yield name, replace(own, name=name, labels={**(known or {}), **own.labels}, all_labels_known=known is not None)
    if not names:
        name = text_at(target, "name")
        described = group or ",".join(f"{key}={'|'.join(values)}" for key, values in wanted)
        yield (described or name or f"target {target.keys[-1]}") if name in _SAYS_NOTHING else name, own


def _registered_labels(name: str, setup: Setup) -> dict[str, Any] | None:
    found = [own for own in setup.written("Cluster", name) if own.name == name and own.group == "fleet.cattle.io"]
    return found[0].labels if len(found) == 1 and dig(found[0].data, "metadata", "labels") else None
