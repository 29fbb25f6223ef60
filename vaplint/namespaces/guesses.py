"""Backends that are in `default` only because nothing states the namespace of their chart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from vaplint.admission import reaches
from vaplint.boot.workloads import service_requests, workload_requests
from vaplint.model.cluster import Backends
from vaplint.model.gates import Webhook
from vaplint.model.objects import IF_IN_DEFAULT, Labels, ObjectName
from vaplint.model.snapshot import Snapshot
from vaplint.model.tri import NO, YES
from vaplint.namespaces.labels import HELM_LABEL, may_deny_pods
from vaplint.settings.data import system_namespaces


def in_default_by_guess(webhooks: Sequence[Webhook], backends: Backends, source: Snapshot) -> list[ObjectName]:
    """A webhook's selector may exempt the namespace in which its chart is really installed."""
    services = (w.service for w in webhooks if w.service and w.match.namespace_selector and may_deny_pods(w))
    places = {service: backends.service_places.get(service) for service in services}
    return [
        service
        for service, place in places.items()
        if place and source.is_in_default_by_guess(place.document, service.namespace)
    ]


def assumed_namespaces(guessed: Sequence[ObjectName]) -> Iterator[str]:
    advice = "set its namespace in the config"
    for service in guessed:
        yield f"the chart of Service {service.name} is assumed to be installed in default ({advice})"


def with_guessed_namespaces(
    backends: Backends, guessed: Sequence[ObjectName], webhooks: Sequence[Webhook], labels: Mapping[str, Labels]
) -> Backends:
    """Doubts the writes of each backend that is in `default` by a guess, and could start in another namespace."""
    misplaced = (service for service in guessed if _starts_only_elsewhere(service, webhooks, backends, labels))
    doubted = {name: tuple(replace(w, doubt=IF_IN_DEFAULT) for w in backends.serving[name]) for name in misplaced}
    return replace(backends, serving={**backends.serving, **doubted})


def _starts_only_elsewhere(
    service: ObjectName, webhooks: Sequence[Webhook], backends: Backends, labels: Mapping[str, Labels]
) -> bool:
    """Tries the labels of each namespace of the input, and those of one that helm would create for the chart."""
    closed = [webhook for webhook in webhooks if webhook.service and webhook.fails_closed is not NO]
    of_pods = (
        own for workload in backends.serving[service] for own in workload_requests(workload, backends, serves=True)
    )
    requests = [request for request in (*of_pods, *service_requests(service, backends)) if not request.doubt]

    def is_blocked_with(own: Labels) -> bool:
        return any(reaches(w, request, {service.namespace: own}) is YES for w in closed for request in requests)

    homes = [own for name, own in labels.items() if name not in system_namespaces()]
    homes.append({HELM_LABEL: service.namespace})
    return is_blocked_with(labels.get(service.namespace, {})) and not all(map(is_blocked_with, homes))
