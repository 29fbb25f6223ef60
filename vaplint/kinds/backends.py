"""Follows each gate's Service to its workloads, and finds the workloads that those wait for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from vaplint.kinds.fields import mappings_in, read_each
from vaplint.kinds.providers import read_providers
from vaplint.kinds.serving import Caller, workloads_serving
from vaplint.kinds.workloads import WORKLOAD_KINDS, read_service, read_workload
from vaplint.model.cluster import Backends, Objects
from vaplint.model.documents import Document, Inventory, dig
from vaplint.model.locations import Unread
from vaplint.model.objects import Labels, ObjectName, Service, Workload
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import Tables

Callers = Mapping[ObjectName, Caller]  # by the Service that is called


def read_backends(
    source: Snapshot,
    charts: Objects,
    callers: Callers,
    crd_groups: Iterable[str],
    tables: Tables,
    faults: list[Unread],
) -> Backends:
    inventory = source.objects
    services = _services(inventory, charts, callers, faults)
    # A pod template has every label of the selector, so one value is enough to find it by.
    written = [service for own in services.values() for service in own if service not in charts.services]
    clues = {max(service.selector.values(), key=len) for service in written if service.selector}
    documents = sorted(inventory.find(WORKLOAD_KINDS, clues), key=_completeness) if clues else ()
    by_label: dict[tuple[str, str], list[Workload]] = defaultdict(list)
    for workload in (*read_each(documents, read_workload, faults), *charts.workloads):
        for label in (workload.labels or {}).items():
            by_label[label].append(workload)
    serving = {name: workloads_serving(name, services[name], by_label, caller) for name, caller in callers.items()}
    providers = read_providers(source, tables, faults) if any(serving.values()) else {}
    for group in crd_groups:
        providers[f"crd:{group}"] = _crd_controllers(inventory, group, faults)
    return Backends(
        serving=serving,
        service_labels=_certain_labels(inventory, services),
        service_places={name: own[-1].place for name, own in services.items() if own},
        providers=providers,
        certified=_certified(inventory, serving),
        needs=tables("workloads"),
    )


def _services(
    inventory: Inventory, charts: Objects, callers: Callers, faults: list[Unread]
) -> dict[ObjectName, list[Service]]:
    """Returns the definitions of each Service. One with a selector outranks one without, which may be a patch."""
    names = {name.name for name in callers}
    documents = (d for d in inventory.find(["Service"], names) if d.name in names) if names else ()
    written: dict[ObjectName, list[Service]] = defaultdict(list)
    for service in read_each(sorted(documents, key=_completeness), read_service, faults):
        written[service.name].append(service)
    found = {}
    for name in callers:
        # A file may leave the namespace to whatever applies it.
        ranks = [written[name], [s for s in charts.services if s.name == name], written[ObjectName("", name.name)]]
        selecting = [[service for service in rank if service.selector and not service.external] for rank in ranks]
        found[name] = next(filter(None, (*selecting, *ranks)), [])
    return found


def _certain_labels(inventory: Inventory, services: Mapping[ObjectName, list[Service]]) -> dict[ObjectName, Labels]:
    """Returns each Service's labels, unless another definition or a patch of it gives other ones."""
    names = {name.name for name in services}
    written: dict[ObjectName, list[Labels]] = defaultdict(list)
    for document in inventory.find(["Service"], names) if names else ():
        if not document.group:
            written[ObjectName(document.namespace, document.name)].append(document.labels)
    certain = {}
    for name, own in services.items():
        labels = own[-1].labels if own else None
        others = (*written[name], *written[ObjectName("", name.name)])
        if labels is not None and all(other == labels for other in others):
            certain[name] = labels
    return certain


def _completeness(document: Document) -> tuple[bool, bool, int, str]:
    """Sorts a full object after its patches and after a namesake with no namespace, whatever the order of the files."""
    text = repr(document.data)
    return dig(document.data, "spec", "selector") is not None, bool(document.namespace), len(text), text


def _crd_controllers(inventory: Inventory, group: str, faults: list[Unread]) -> tuple[Workload, ...]:
    """Workloads whose service account may create CRDs and is given this API group by name."""
    roles = set()
    for role in inventory.find(["ClusterRole"], [group]):
        rules = mappings_in(role.data.get("rules"))
        creates = any(
            _has(rule, "resources", "customresourcedefinitions") and _has(rule, "verbs", "create", "*")
            for rule in rules
        )
        if creates and any(_has(rule, "apiGroups", group) for rule in rules):
            roles.add(role.name)
    accounts = {
        (str(subject.get("namespace")), str(subject.get("name")))
        for binding in (inventory.find(["ClusterRoleBinding"], roles) if roles else ())
        if binding.text_at("roleRef", "name") in roles
        for subject in mappings_in(binding.data.get("subjects"))
    }
    documents = inventory.find(WORKLOAD_KINDS, {name for _, name in accounts}) if accounts else ()
    workloads = read_each(documents, read_workload, faults)
    return tuple(w for w in workloads if (w.name.namespace, w.service_account) in accounts)


def _has(rule: Mapping[str, object], key: str, *wanted: str) -> bool:
    values = rule.get(key)
    return isinstance(values, list) and any(value in values for value in wanted)


def _certified(inventory: Inventory, serving: Mapping[ObjectName, tuple[Workload, ...]]) -> frozenset[ObjectName]:
    mounted = {secret for workloads in serving.values() for workload in workloads for secret in workload.secrets}
    issued = {
        (certificate.namespace, certificate.text_at("spec", "secretName"))
        for certificate in (inventory.find(["Certificate"], mounted) if mounted else ())
    }
    return frozenset(
        name
        for name, workloads in serving.items()
        if any({(name.namespace, secret), ("", secret)} & issued for w in workloads for secret in w.secrets)
    )
