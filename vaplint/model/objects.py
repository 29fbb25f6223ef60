"""The objects that gates depend on."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from vaplint.model.documents import Place
from vaplint.model.records import record

Labels = Mapping[str, str]
Port = int | str  # a container's port, by its number or its name
NAMESPACE_NAME_LABEL = "kubernetes.io/metadata.name"
IF_IN_DEFAULT = "if its chart is installed in default"  # the doubt about a chart whose namespace nothing states
IGNORE_ANNOTATION = "vaplint.io/ignore"
HELM_HOOK_ANNOTATION = "helm.sh/hook"
MANAGED_BY_HELM = (("app.kubernetes.io/managed-by", "Helm"),)  # helm puts this label on all that it installs but hooks


@dataclass(frozen=True, order=True)
class ObjectName:
    """The namespace and the name of an object."""

    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name


@record
class Crd:
    name: str
    group: str
    kind: str
    plural: str
    namespaced: bool
    served: tuple[str, ...]
    stored: tuple[str, ...]  # the versions that objects may be stored in
    conversion: ObjectName | None  # the Service of its conversion webhook
    place: Place


@record
class Service:
    name: ObjectName
    selector: Labels  # empty when its endpoints are not pods that it selects
    place: Place
    external: bool = False  # an ExternalName
    labels: Labels | None = None  # its own; None when they are not certain, as for a predicted Service
    target_ports: tuple[tuple[int, Port], ...] = ()  # each of its ports, and the pods' port to which that leads


@record(eq=False, kw_only=True)
class Workload:
    kind: str  # Deployment, DaemonSet, StatefulSet, ReplicaSet or Pod; "" when the input lacks it
    name: ObjectName
    labels: Labels | None  # of its pods; when the input lacks it, its Service's selector or None
    place: Place
    host_network: bool = False
    uses_cluster_dns: bool = True
    service_account: str = "default"
    mounts_token: bool = True
    images: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()  # mounted, and not optional
    ports: frozenset[Port] = frozenset()  # the numbers and the names of those that its containers declare
    doubt: str = ""  # why its pods may not be made in this way

    @property
    def programs(self) -> frozenset[str]:
        """Its images, without their tags and digests."""
        return frozenset(re.sub(r"(:[^/@]*)?(@.*)?$", "", image) for image in self.images)

    def add_ons_needed(self, provided: Collection[str]) -> frozenset[str]:
        """Returns which of `pod-network` and `dns` its pods wait for, given what they provide themselves."""
        if "pod-network" in provided:
            return frozenset()
        needs = {"pod-network": not self.host_network, "dns": self.uses_cluster_dns and "dns" not in provided}
        return frozenset(name for name, is_needed in needs.items() if is_needed)
