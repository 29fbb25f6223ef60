"""Everything that can deny a write: bound policies and webhooks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from vaplint.model.documents import Document, Place
from vaplint.model.matching import Condition, Match, Selector
from vaplint.model.objects import Crd, Labels, ObjectName
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease
from vaplint.model.tri import YES, Tri

HTTPS_PORT = 443
WEBHOOK_KINDS = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")


@dataclass(frozen=True, order=True)
class GateName:
    """The name by which a report refers to a policy or a webhook."""

    kind: str
    name: str
    webhook: str = ""  # within a webhook configuration

    def __str__(self) -> str:
        if self.kind == "CustomResourceDefinition":
            return f"the conversion webhook of {self.name}"
        return f"webhook {self.webhook} of {self.name}" if self.webhook else f"policy {self.name}"


@record(kw_only=True)
class Generated:
    """Who makes a gate at run time. Editing the gate itself is useless: it is put back."""

    by: str  # the name of the engine
    version: str = ""
    source: Document | None = None  # the object that it is made from, if that is in the input
    release: ChartRelease | None = None  # the chart that installs the generator
    controllers: tuple[Document, ...] = ()  # the Deployments that generate, if they are in the input
    namespace: str = ""  # where the generator runs
    webhook: "Webhook | None" = None  # the generator's own, which enforces the same rules
    unenforced: str = ""  # why that webhook would not enforce them
    remedies: tuple[str, ...] = ()  # advice for when the input has no place for an edit, best first
    abandoned: bool = False  # no pod generates now, so a change to the source would not reach the gate
    attempts: tuple[str, ...] = ()  # what the user tried that does not help, and why
    from_chart: bool = False  # the engine's chart installs the gate, so the engine's pods do not put it back
    creates_param_crd: bool = False  # the engine creates the CRD of the paramKind before it creates the policy
    stock_selector_terms: int = 0  # how many terms the namespaceSelector has in a stock installation


@record
class ParamKind:
    group: str
    version: str
    kind: str

    def __str__(self) -> str:
        return "/".join(filter(None, (self.group, self.version))) + f" {self.kind}"


@record
class ParamRef:
    name: str
    namespace: str
    selector: Selector | None
    deny_when_missing: bool


@record(kw_only=True)
class Policy:
    kind: str  # ValidatingAdmissionPolicy or MutatingAdmissionPolicy
    name: str
    match: Match
    fails_closed: Tri
    param_kind: ParamKind | None
    conditions: tuple[Condition, ...] = ()
    place: Place  # what the user must edit
    document: Document | None = None  # the policy itself; None when it is only predicted
    generated: Generated | None = None


@record(kw_only=True)
class Binding:
    policy_kind: str
    name: str
    policy_name: str
    match: Match
    param_ref: ParamRef | None
    actions: tuple[str, ...] = ()
    place: Place
    document: Document | None = None  # the binding itself; None when it is only predicted
    doubt: str = ""  # why it may not exist; what it denies is then at most `possible`


class ParamSource(Enum):
    """Where a paramKind comes from."""

    BUILT_IN = "built-in"
    CRD_PRESENT = "crd-present"  # in the input
    CRD_GENERATED = "crd-generated"  # a controller creates it before the policy
    CRD_UNSEEN = "crd-unseen"  # not in the repo; it may come from elsewhere
    CRD_MISSING = "crd-missing"  # not among a dump's CRDs
    NOT_SERVED = "not-served"  # the kind or that version of it does not exist

    @property
    def never_resolves(self) -> bool:
        return self in (ParamSource.CRD_MISSING, ParamSource.NOT_SERVED)


@record(eq=False)
class Params:
    """What is known of a policy's paramKind and of the objects of that kind."""

    source: ParamSource
    namespaced: bool | None = None  # None when unknown
    crd: Crd | None = None
    find_objects: Callable[[], Iterable[tuple[ObjectName, Labels]]] = tuple
    complete: bool = False  # no other such object exists

    @cached_property
    def objects(self) -> tuple[tuple[ObjectName, Labels], ...]:
        """They are parsed only if the policy matches a request, since they may be all the ConfigMaps of a cluster."""
        return tuple(self.find_objects())


@record(eq=False)
class BoundPolicy:
    policy: Policy
    bindings: tuple[Binding, ...]  # never empty
    params: Params | None  # None without a paramKind

    @property
    def id(self) -> GateName:
        return GateName(self.policy.kind, self.policy.name)

    @property
    def match(self) -> Match:
        return self.policy.match

    @property
    def fails_closed(self) -> Tri:
        return self.policy.fails_closed

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.policy.conditions

    @property
    def place(self) -> Place:
        return self.policy.place

    @property
    def generated(self) -> Generated | None:
        return self.policy.generated


@record(eq=False, kw_only=True)
class Webhook:
    kind: str  # ValidatingWebhookConfiguration or MutatingWebhookConfiguration
    configuration: str
    name: str
    match: Match
    fails_closed: Tri = YES
    conditions: tuple[Condition, ...] = ()
    timeout: int = 10
    spared: tuple[str, ...] = ()  # namespaces that the cluster's provider takes out of it
    part_of: str = ""  # the real webhook, when this is only one engine policy's share of it
    service: ObjectName | None  # None when it is served outside the cluster
    port: int = HTTPS_PORT  # of its Service
    place: Place  # what the user must edit: for a written webhook, its entry in `webhooks`
    document: Document | None = None  # the configuration itself; None when it is only predicted
    generated: Generated | None = None
    doubt: str = ""  # why it may not exist in this form; what it denies is then at most `possible`

    @property
    def id(self) -> GateName:
        return GateName(self.kind, self.configuration, self.name)

    @property
    def mutating(self) -> bool:
        return self.kind == "MutatingWebhookConfiguration"


Gate = BoundPolicy | Webhook


def live_policies(gates: Iterable[BoundPolicy]) -> list[Document]:
    """Returns the policy objects of those gates that were read from a cluster."""
    return [gate.policy.document for gate in gates if gate.policy.document and gate.policy.document.live]
