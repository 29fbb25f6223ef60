"""Tells which workloads answer the calls to a Service."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vaplint.model.documents import Place
from vaplint.model.objects import ObjectName, Service, Workload
from vaplint.model.records import record


@record
class Caller:
    place: Place  # one of the places that refer to the Service
    ports: frozenset[int] = frozenset()  # those of the Service that are called; empty when any may be


def workloads_serving(
    name: ObjectName,
    services: list[Service],
    by_label: Mapping[tuple[str, str], list[Workload]],
    caller: Caller,
) -> tuple[Workload, ...]:
    """Many projects use the same labels, such as `control-plane: controller-manager`.

    One workload that can start clears a cycle, so the selector alone does not decide when more is known.
    """
    if not services:
        return (Workload(kind="", name=name, labels=None, place=caller.place),)
    fullest = services[-1]
    if fullest.external or not fullest.selector:
        return ()
    definitions = [
        workload
        for service in services
        for workload in min((by_label.get(label, []) for label in service.selector.items()), key=len)
        if workload.name.namespace in ("", name.namespace)
        and service.selector.items() <= (workload.labels or {}).items()
    ]
    by_name = {(workload.kind, workload.name.name): workload for workload in definitions}
    # A file may leave the namespace to whatever applies it, which can be any namespace.
    placed = {(workload.kind, workload.name.name) for workload in definitions if workload.name.namespace}
    serving = _listening([by_name[key] for key in sorted(placed or by_name)], fullest, caller)
    unseen = Workload(kind="", name=name, labels=fullest.selector, place=fullest.place)
    return tuple(replace(own, name=ObjectName(name.namespace, own.name.name)) for own in serving) or (unseen,)


def _listening(workloads: Sequence[Workload], service: Service, caller: Caller) -> Sequence[Workload]:
    """Returns those that declare the port to which the calls go, or all of them if none does."""
    targets = {target for port, target in service.target_ports if port in caller.ports or not caller.ports}
    return [workload for workload in workloads if targets & workload.ports] or workloads
