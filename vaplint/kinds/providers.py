"""Finds the workloads that others wait for, such as the pod network and DNS."""

from dataclasses import replace

from vaplint.kinds.fields import read_each
from vaplint.kinds.workloads import read_workload
from vaplint.model.locations import Unread
from vaplint.model.objects import IF_IN_DEFAULT, Workload
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import Tables


def read_providers(source: Snapshot, tables: Tables, faults: list[Unread]) -> dict[str, tuple[Workload, ...]]:
    providers = {}
    for capability, images in tables("providers").items():
        kinds = ["DaemonSet"] if capability == "pod-network" else ["Deployment", "DaemonSet"]
        providers[capability] = tuple(
            _with_doubt(workload, source)
            for workload in read_each(source.objects.find(kinds, images), read_workload, faults)
            if workload.name.namespace
            and (workload.name.name in images or any(part in image for image in workload.images for part in images))
        )
    return providers


def _with_doubt(workload: Workload, source: Snapshot) -> Workload:
    """A script most often installs such a chart in kube-system, which a gate may well exempt."""
    if source.is_in_default_by_guess(workload.place.document, workload.name.namespace):
        return replace(workload, doubt=IF_IN_DEFAULT)
    return workload
