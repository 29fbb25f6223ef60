"""The writes that a cluster needs in order to come up."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Impact = Literal["fatal", "outage", "delay"]
Occasion = Literal["restart", "pods-lost", "new-node", "upgrade", "restore"]
IMPACTS: tuple[Impact, ...] = ("fatal", "outage", "delay")
OCCASIONS: tuple[Occasion, ...] = ("restart", "pods-lost", "new-node", "upgrade", "restore")


class Shape(NamedTuple):
    """All that a rule looks at, but for the name."""

    operation: str
    group: str
    versions: tuple[str, ...]  # the request's own comes first
    resource: str
    subresource: str
    namespaced: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class BootRequest:
    """A request that a cluster makes in order to come up."""

    id: str
    operation: str
    group: str
    version: str
    resource: str
    subresource: str = ""
    kind: str = ""  # of the object sent; "" when unknown
    namespace: str = ""  # "" when cluster-scoped, also for a Namespace
    name: str | None = None  # None when it varies
    name_prefix: str = ""  # how a varying name starts
    labels: Mapping[str, str] | None = None  # None when they vary
    varying_labels: tuple[str, ...] = ()  # globs for further keys that may or may not be there
    user: str | None = None  # None when it varies
    user_prefix: str = ""  # how a varying user name starts
    groups: tuple[str, ...] | None = None  # None when they vary
    impact: Impact
    when: Occasion = "restart"  # the most common occasion on which it is sent
    also_when: tuple[Occasion, ...] = ()
    effect: str = ""  # what the denial does, as a clause
    source: str = ""  # the upstream file that shows it
    profile: str = ""
    # Why the cluster may never send it, such as "k0s only". Such a request is at most `possible`.
    doubt: str = ""
    guessed: bool = False  # its distribution was neither named nor detected
    provides: tuple[str, ...] = ()  # what stays down without it: nodes, scheduler, dns and so on
    patience: int = 0  # for a fatal request, the seconds of denial that its sender survives
    deadline: int = 0  # for a leader's lease, the seconds that one renewal may take
    equivalent_versions: tuple[str, ...] = ()  # other served versions, for matchPolicy Equivalent

    @cached_property
    def shape(self) -> Shape:
        versions = (self.version, *self.equivalent_versions)
        return Shape(self.operation, self.group, versions, self.resource, self.subresource, bool(self.namespace))

    @property
    def occasions(self) -> tuple[Occasion, ...]:
        return (self.when, *self.also_when)

    @property
    def path(self) -> str:
        return f"{self.resource}/{self.subresource}" if self.subresource else self.resource

    @property
    def is_namespace(self) -> bool:
        return self.resource == "namespaces" and not self.group

    @property
    def admission_namespace(self) -> str | None:
        """The namespace as admission sees it: a Namespace is in itself. None when it varies."""
        return self.name if self.is_namespace else self.namespace

    def __str__(self) -> str:
        resource = ".".join(filter(None, (self.resource, self.group)))
        words = [self.operation, "/".join(filter(None, (resource, self.subresource)))]
        if self.name or self.name_prefix:
            words.append(self.name or f"{self.name_prefix}*")
        if self.namespace:
            words.append(f"in {self.namespace}")
        return " ".join(words)
