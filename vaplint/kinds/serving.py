"""Tells which workloads answer the calls to a Service."""

from collections.abc import Mapping
from dataclasses import replace

from vaplint.model.documents import Place
from vaplint.model.objects import ObjectName, Service, Workload


def workloads_serving(
    name: ObjectName,
    services: list[Service],
    by_label: Mapping[tuple[str, str], list[Workload]],
    caller: Place,
) -> tuple[Workload, ...]:
    if not services:
        return (Workload(kind="", name=name, labels=None, place=caller),)
    fullest = services[-1]
    if fullest.external or not fullest.selector:
        return ()
    selected = {
        (workload.kind, workload.name.name): replace(workload, name=ObjectName(name.namespace, workload.name.name))
        for service in services
        for workload in min((by_label.get(label, []) for label in service.selector.items()), key=len)
        if workload.name.namespace in ("", name.namespace)
        and service.selector.items() <= (workload.labels or {}).items()
    }
    unseen = Workload(kind="", name=name, labels=fullest.selector, place=fullest.place)
    return tuple(selected[key] for key in sorted(selected)) or (unseen,)
