"""The objects that gates depend on, such as their backends. They matter only in a cluster that has a gate."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

from vaplint.model.documents import Document, dig
from vaplint.model.locations import Unread
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.parse.clues import mentions
from vaplint.parse.joined import Joined
from vaplint.settings.data import profile_signals, read_rules
from vaplint.sources.applied import Contents
from vaplint.sources.assemble import Arrivals
from vaplint.sources.capabilities import capabilities_of
from vaplint.sources.deployers.label_selectors import requirements
from vaplint.sources.follow import Follower
from vaplint.sources.kinds import ANY, Kinds
from vaplint.sources.setup import Setup

_WORKLOADS = ("Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "Pod")
_OTHERS = (
    "Service",
    "CustomResourceDefinition",
    "APIService",
    "Namespace",
    "ClusterRole",
    "ClusterRoleBinding",
    "Certificate",
)


def render_support(clusters: Sequence[Arrivals], follower: Follower) -> None:
    """Renders, in each cluster that has a gate, all that could hold a kind which judging reads."""
    setup = follower.setup
    for cluster in clusters:
        contents = Contents(cluster.applied)
        gates = list(setup.gates.find(contents.objects))
        if not gates and not any(own.job.release for own in cluster.applied):
            continue
        wanted, version = _kinds_read(gates, setup), cluster.settings.kubernetes_version or ""
        cluster.applied = [
            replace(own, needed=True, capabilities=capabilities_of(own.job, version, contents, contents.find, setup))
            if not own.needed and own.job.emits.any_of(wanted)
            else own
            for own in cluster.applied
        ]
    follower.render(own for cluster in clusters for own in cluster.applied if own.needed)
    for cluster in clusters:
        cluster.applied = [
            follower.with_rendering(own) if own.needed and own.rendered is None else own for own in cluster.applied
        ]


def _kinds_read(gates: Sequence[Document], setup: Setup) -> Kinds:
    settings = (kind for engine in setup.engines for kind in engine.setting_kinds)
    params = (str(dig(kind, "kind")) for gate in gates for kind in _stated(gate, "paramKind"))
    signals = [*read_rules("kubernetes")["version_fields"], *profile_signals()]
    shown = frozenset((s.get("group", ANY), s.get("kind", ANY)) for s in signals) - {(ANY, ANY)}
    return Kinds.named((*_WORKLOADS, *_OTHERS, *settings, *params)) | Kinds(shown)


def syntax_faults(objects: Joined, gates: Sequence[Document], setup: Setup) -> Iterator[Unread]:
    """Yields the faults of supporting objects that do not parse, where a gate may refer to them."""

    def named(key: str, *below: str) -> set[str]:
        values = (dig(value, *below) for gate in gates for value in _stated(gate, key))
        return {value for value in values if isinstance(value, str) and value}

    services = named("clientConfig", "service", "name")
    found = (s for s in objects.find(["Service"], services) if s.name in services) if services else ()
    selectors = [value for gate in gates for value in _stated(gate, "namespaceSelector")]
    questions: list[tuple[Collection[str], Collection[str]]] = [
        (["Service"], services),
        # A pod template has every label of the selector, so one value is enough to find it by.
        (_WORKLOADS, {max(labels.values(), key=len) for s in found if (labels := s.strings_at("spec", "selector"))}),
        # A backend waits for the pod network, DNS and its certificate.
        (["DaemonSet", "Deployment"], list(chain(*read_rules("providers").values())) if services else ()),
        (["CustomResourceDefinition", "APIService"], {v.rpartition("/")[0] for v in named("paramKind", "apiVersion")}),
        (named("paramKind", "kind"), named("paramRef", "name")),
        (["Namespace"], {term.key for own in selectors for term in requirements(own)} - {NAMESPACE_NAME_LABEL}),
    ]
    groups = {gate.group for gate in gates}
    questions += ((e.setting_kinds, e.images) for e in setup.engines if not groups.isdisjoint(e.gate_kinds))
    for kinds, words in questions:
        yield from objects.faults(kinds, clues) if (clues := set(words) - {""}) else ()


@lru_cache(maxsize=1 << 14)
def _stated(gate: Document, key: str) -> list[Any]:
    """Clusters share their gates, so each is searched once."""
    return _values_at(gate.data, key) if mentions(gate, [key]) else []


def _values_at(value: Any, key: str) -> list[Any]:
    """Returns the value of this key wherever it stands in a mapping or a list."""
    if isinstance(value, dict) and key in value:
        return [value[key]]
    items = value.values() if isinstance(value, dict) else value
    return [found for item in items if isinstance(item, dict | list) for found in _values_at(item, key)]
