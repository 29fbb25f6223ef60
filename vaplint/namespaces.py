"""The labels of a cluster's namespaces, and what must be assumed where the input does not show them."""

from collections.abc import Iterator, Sequence

from vaplint.admission import may_reach, shapes_in_reach
from vaplint.boot.plan import Boot
from vaplint.kinds.fields import read_each
from vaplint.model.cluster import Backends, Objects
from vaplint.model.gates import Gate, Webhook
from vaplint.model.locations import Unread
from vaplint.model.objects import NAMESPACE_NAME_LABEL, Labels
from vaplint.model.requests import Shape
from vaplint.model.snapshot import Snapshot
from vaplint.model.text import listed
from vaplint.model.tri import NO

_POD_CREATION = frozenset([Shape("CREATE", "", ("v1",), "pods", "", True)])


def _label_keys(gate: Gate) -> set[str]:
    matches = (gate.match, *(() if isinstance(gate, Webhook) else (b.match for b in gate.bindings)))
    return {term.key for match in matches for term in match.namespace_selector} - {NAMESPACE_NAME_LABEL}


def read_labels(source: Snapshot, objects: Objects, gates: Sequence[Gate], faults: list[Unread]) -> dict[str, Labels]:
    labels = dict(objects.namespace_labels)
    if keys := {key for gate in gates for key in _label_keys(gate)}:
        found = dict.fromkeys((*source.plain.find(["Namespace"]), *source.objects.find(["Namespace"], keys)))
        documents = (document for document in found if not document.group)
        for name, own in read_each(
            documents, lambda f: (f.place.document.name, f.child("metadata").labels("labels")), faults
        ):
            labels[name] = {**labels.get(name, {}), **own}
    return labels


def _may_deny_pods(webhook: Webhook) -> bool:
    return webhook.fails_closed is not NO and bool(shapes_in_reach(webhook.match.rules, _POD_CREATION))


def assumed_namespaces(webhooks: Sequence[Webhook], backends: Backends, source: Snapshot) -> Iterator[str]:
    """A webhook's selector may exempt the namespace in which its chart is really installed."""
    for webhook in webhooks:
        service = webhook.service
        if service and webhook.match.namespace_selector and _may_deny_pods(webhook):
            place = backends.service_places.get(service)
            if place and source.is_in_default_by_guess(place.document, service.namespace):
                yield (
                    f"the chart of Service {service.name} is assumed to be installed in default "
                    "(set its namespace in the config)"
                )


def assumed_labels(gates: Sequence[Gate], boot: Boot, labels: dict[str, Labels]) -> Iterator[str]:
    unseen = [r for r in boot.requests if r.namespace and r.namespace not in labels and not r.guessed]
    closed = (g for g in gates if g.fails_closed is not NO)
    names: set[str] = set()
    for gate in filter(_label_keys, closed):
        names.update(r.namespace for r in unseen if r.namespace not in names and may_reach(gate, r))
        if isinstance(gate, Webhook) and gate.service and (names or _may_deny_pods(gate)):
            names.update({gate.service.namespace} - labels.keys())
    if names:
        subject = "namespace {} is" if len(names) == 1 else "namespaces {} are"
        yield f"{subject.format(listed(sorted(names)))} assumed to have no custom labels (set namespace_labels)"
