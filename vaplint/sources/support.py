"""The objects that gates depend on, such as their backends. They matter only in a cluster that has a gate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Document, dig
from vaplint.model.locations import Unread
from vaplint.parse import Index
from vaplint.settings.data import distribution_ids, read_rules
from vaplint.sources.assemble import Arrivals
from vaplint.sources.follow import Contents, Follower, capabilities_of
from vaplint.sources.kinds import ANY, Kinds
from vaplint.sources.setup import Setup

_WORKLOADS = ("Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "Pod")
_NAMED_BY_GATES = ("Service", "CustomResourceDefinition", "APIService", "Namespace")
_OTHERS = ("ClusterRole", "ClusterRoleBinding", "Certificate")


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
            replace(own, rendered=follower.rendered(own.job, own.capabilities)) if own.needed else own
            for own in cluster.applied
        ]


def _kinds_read(gates: Sequence[Document], setup: Setup) -> Kinds:
    settings = (kind for engine in setup.engines for kind in engine.setting_kinds)
    params = _texts([_values_at(gate.data, "paramKind") for gate in gates])
    signals = [*read_rules("kubernetes")["version_fields"]]
    for profile in (read_rules(f"profiles/{name}") for name in ("kubernetes", *distribution_ids())):
        signals += profile.get("detect", ())
        signals += (
            s for entry in profile["requests"] for key in ("unless", "certain_with") for s in entry.get(key, ())
        )
    shown = frozenset((s.get("group", ANY), s.get("kind", ANY)) for s in signals) - {(ANY, ANY)}
    return Kinds.named((*_WORKLOADS, *_NAMED_BY_GATES, *_OTHERS, *settings, *params)) | Kinds(shown)


def syntax_faults(objects: Index, gates: Sequence[Document], setup: Setup) -> list[Unread]:
    """Returns the faults of supporting objects that do not parse, where a gate may refer to them."""
    referring = ("clientConfig", "paramKind", "paramRef", "namespaceSelector")
    names = set(_texts([_values_at(gate.data, key) for gate in gates for key in referring]))
    names = {name.partition("/")[0] if "/v" in name else name for name in names if 1 < len(name) < 254}
    names -= {"In", "NotIn", "Exists", "DoesNotExist", "Allow", "Deny", "v1", "default"}
    params = list(_texts([_values_at(gate.data, "paramKind") for gate in gates]))
    services = objects.find(["Service"], names) if names else ()
    labels = {text for s in services if s.name in names for text in s.strings_at("spec", "selector").values()}
    faults = objects.faults((*_NAMED_BY_GATES, *params), names) if names else []
    faults += objects.faults(_WORKLOADS, labels) if labels else []
    for engine in (engine for engine in setup.engines if engine.images):
        faults += objects.faults(engine.setting_kinds, engine.images)
    return faults


def _values_at(value: Any, key: str) -> list[Any]:
    """Returns the value of this key wherever it stands."""
    if isinstance(value, list):
        return [found for item in value for found in _values_at(item, key)]
    if isinstance(value, dict):
        return [dig(value, key)] if key in value else _values_at(list(value.values()), key)
    return []


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([*value.values(), *(value.get("matchLabels") or ())])
    elif isinstance(value, list):
        yield from (text for item in value for text in _texts(item))
