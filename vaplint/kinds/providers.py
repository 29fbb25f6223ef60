"""Finds the workloads that others wait for, such as the pod network and DNS."""

from vaplint.kinds.fields import read_each
from vaplint.kinds.workloads import read_workload
from vaplint.model.documents import Inventory
from vaplint.model.locations import Unread
from vaplint.model.objects import Workload
from vaplint.settings.data import Tables


def read_providers(inventory: Inventory, tables: Tables, faults: list[Unread]) -> dict[str, tuple[Workload, ...]]:
    providers = {}
    for capability, images in tables("providers").items():
        kinds = ["DaemonSet"] if capability == "pod-network" else ["Deployment", "DaemonSet"]
        providers[capability] = tuple(
            workload
            for workload in read_each(inventory.find(kinds, images), read_workload, faults)
            if workload.name.namespace
            and (workload.name.name in images or any(part in image for image in workload.images for part in images))
        )
    return providers
