"""The labels of a cluster's namespaces, and what must be assumed where the input does not show them."""

from collections.abc import Iterator, Mapping, Sequence

from vaplint.admission import may_reach, shapes_in_reach
from vaplint.boot.plan import Boot
from vaplint.kinds.fields import read_each
from vaplint.model.cluster import Backends, Objects
from vaplint.model.gates import Gate, Webhook
from vaplint.model.locations import Unread
from vaplint.model.objects import HELM_HOOK_ANNOTATION, NAMESPACE_NAME_LABEL, Labels
from vaplint.model.records import record
from vaplint.model.requests import Shape
from vaplint.model.snapshot import Snapshot
from vaplint.model.text import listed
from vaplint.model.tri import NO
from vaplint.settings.data import system_namespaces

_POD_CREATION = frozenset([Shape("CREATE", "", ("v1",), "pods", "", True)])
HELM_LABEL = "name"  # helm puts it on a namespace that it creates, with the namespace's name as its value


@record
class Namespaces:
    labels: Mapping[str, Labels]
    assumptions: tuple[str, ...]


def read_namespaces(
    source: Snapshot, objects: Objects, gates: Sequence[Gate], boot: Boot, backends: Backends, faults: list[Unread]
) -> Namespaces:
    keys = {key for gate in gates for key in _label_keys(gate)}
    stated = [
        *_written_labels(source, keys, faults),
        *_owner_labels(source, keys),
        *boot.namespace_labels.items(),
        *source.settings.namespace_labels.items(),
    ]
    # What something else creates is there before helm runs.
    existing = {*system_namespaces(), *(name for name, _ in stated)}
    created = sorted(source.created_namespaces - existing) if HELM_LABEL in keys else []
    labels = dict(objects.namespace_labels)
    for name, own in (*((name, {HELM_LABEL: name}) for name in created), *stated):
        labels[name] = {**labels.get(name, {}), **own}
    deciding = _deciding_namespaces(gates, boot, backends, labels.keys() - created)
    assumptions = (
        *_assumed(deciding - set(created), "no custom labels"),
        *_assumed(deciding & set(created), f"only the label `{HELM_LABEL}`, which helm gives what it creates"),
    )
    return Namespaces(labels, assumptions)


def _label_keys(gate: Gate) -> set[str]:
    matches = (gate.match, *(() if isinstance(gate, Webhook) else (b.match for b in gate.bindings)))
    return {term.key for match in matches for term in match.namespace_selector} - {NAMESPACE_NAME_LABEL}


def _written_labels(source: Snapshot, keys: set[str], faults: list[Unread]) -> list[tuple[str, Labels]]:
    found = (*source.plain.find(["Namespace"]), *source.objects.find(["Namespace"], keys)) if keys else ()
    documents = (document for document in dict.fromkeys(found) if not document.group)
    return list(read_each(documents, lambda f: (f.place.document.name, f.child("metadata").labels("labels")), faults))


def _owner_labels(source: Snapshot, keys: set[str]) -> Iterator[tuple[str, Labels]]:
    for delivery in source.deliveries if keys else ():
        if any(key in keys for key, _ in delivery.owner_labels):
            # What helm does to a hook depends on its version.
            own = (d for d in delivery.objects.find(["Namespace"]) if HELM_HOOK_ANNOTATION not in d.annotations)
            yield from ((document.name, dict(delivery.owner_labels)) for document in own if not document.group)


def may_deny_pods(webhook: Webhook) -> bool:
    return webhook.fails_closed is not NO and bool(shapes_in_reach(webhook.match.rules, _POD_CREATION))


def _deciding_namespaces(gates: Sequence[Gate], boot: Boot, backends: Backends, known: set[str]) -> set[str]:
    """Returns the namespaces whose labels are not known, and could change a verdict."""
    unseen = [r for r in boot.requests if r.namespace and r.namespace not in known and not r.guessed]
    add_ons = {workload.name.namespace for own in backends.providers.values() for workload in own} - {""}
    closed = (g for g in gates if g.fails_closed is not NO)
    names: set[str] = set()
    for gate in filter(_label_keys, closed):
        names.update(r.namespace for r in unseen if r.namespace not in names and may_reach(gate, r))
        if not isinstance(gate, Webhook) or not gate.service:
            continue
        if may_deny_pods(gate):
            names |= {gate.service.namespace, *add_ons} - known
        elif names:
            names |= {gate.service.namespace} - known
    return names


def _assumed(names: set[str], labels: str) -> Iterator[str]:
    if names:
        subject = "namespace {} is" if len(names) == 1 else "namespaces {} are"
        yield f"{subject.format(listed(sorted(names)))} assumed to have {labels} (set namespace_labels)"
