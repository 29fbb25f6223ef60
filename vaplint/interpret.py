"""From what a cluster would receive to its gates, what they depend on, and its boot requests."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vaplint.boot.plan import Boot, plan_boot
from vaplint.boot.profiles import Profile
from vaplint.boot.provider_changes import as_provided
from vaplint.engines import with_generated
from vaplint.kinds.admission_objects import read_admission_objects
from vaplint.kinds.backends import read_backends
from vaplint.kinds.missing_services import read_missing_services
from vaplint.kinds.params import read_params
from vaplint.kinds.serving import Caller
from vaplint.kinds.webhooks import SCAFFOLD_SERVICE
from vaplint.model.cluster import Backends, Cluster, Objects
from vaplint.model.gates import Binding, BoundPolicy, Gate, ParamKind, Params, ParamSource, Policy, Webhook
from vaplint.model.locations import Unread
from vaplint.model.matching import has_placeholder, may_become_equal
from vaplint.model.objects import ObjectName
from vaplint.model.snapshot import Snapshot
from vaplint.model.tri import NO
from vaplint.namespaces.guesses import assumed_namespaces, in_default_by_guess, with_guessed_namespaces
from vaplint.namespaces.labels import read_namespaces
from vaplint.settings.data import Tables, read_rules
from vaplint.settings.versions import Version, show

_MAY_BIND = "a placeholder decides whether its binding names this policy"


def interpret(
    source: Snapshot, profiles: list[Profile], *, always_plan: bool = False, tables: Tables = read_rules
) -> Cluster:
    settings = source.settings
    objects = _with_doubts(with_generated(source, read_admission_objects(source.objects), settings), source.doubt)
    faults = [*source.unread, *objects.unread]
    has_gates = objects.webhooks or (objects.policies and objects.bindings)
    boot = plan_boot(source, settings, profiles, tables) if has_gates or always_plan else Boot()
    objects = replace(objects, webhooks=tuple(as_provided(w, boot.webhook_changes) for w in objects.webhooks))
    policies = _bind(source, objects, boot.version, faults) if boot.version else ()
    backends = _backends(source, objects, policies, tables, faults)
    outside = {name for name, workloads in backends.serving.items() if not workloads}
    webhooks = tuple(replace(w, service=None) if w.service in outside else w for w in objects.webhooks)
    gates: tuple[Gate, ...] = (*policies, *webhooks)
    if not gates and not always_plan:
        boot = Boot()
    missing = read_missing_services(source, webhooks, faults)
    namespaces = read_namespaces(source, objects, gates, boot, backends, faults)
    guessed = in_default_by_guess(webhooks, backends, source)
    bound = {(gate.policy.kind, gate.policy.name) for gate in policies}
    assumed = (*assumed_namespaces(guessed), *namespaces.assumptions, *_assumed_conditions(gates))
    return Cluster(
        snapshot=source,
        kubernetes_version=show(boot.version) if boot.version else "",
        distributions=boot.distributions,
        requests=boot.requests,
        restart_includes=boot.restart_includes,
        policies=policies,
        webhooks=webhooks,
        namespace_labels=namespaces.labels,
        unbound=tuple(policy for policy in objects.policies if (policy.kind, policy.name) not in bound),
        dangling=tuple(b for b in objects.bindings if (b.policy_kind, b.policy_name) not in bound),
        backends=with_guessed_namespaces(backends, guessed, webhooks, namespaces.labels),
        missing=missing,
        admission_limits=boot.admission_limits,
        assumptions=(*source.assumptions, *objects.assumptions, *boot.assumptions, *assumed),
        unread=tuple(faults),
    )


def _with_doubts(objects: Objects, everywhere: str) -> Objects:
    """A gate is in doubt only where one of the objects that it is made from is."""
    bindings = (replace(b, doubt=everywhere or b.doubt or b.place.document.doubt) for b in objects.bindings)
    webhooks = (replace(w, doubt=everywhere or w.doubt or _doubt_of(w)) for w in objects.webhooks)
    return replace(objects, bindings=tuple(bindings), webhooks=tuple(webhooks))


def _doubt_of(gate: Policy | Webhook) -> str:
    made = gate.generated
    sources = (made.source, made.release, *made.controllers) if made else ()
    return next((source.doubt for source in (gate.place.document, *sources) if source and source.doubt), "")


def _bind(source: Snapshot, objects: Objects, version: Version, faults: list[Unread]) -> tuple[BoundPolicy, ...]:
    bindings = _by_policy(objects)
    bound = [(p, _bindings_of(p, bindings[p.kind, p.name])) for p in objects.policies if (p.kind, p.name) in bindings]
    wanted: dict[ParamKind, set[str] | None] = {}
    for policy, own in bound:
        if policy.param_kind:
            names = wanted.get(policy.param_kind, set())
            refs = [b.param_ref for b in own if b.param_ref and (b.param_ref.deny_when_missing or policy.conditions)]
            by_name = names is not None and all(ref.name for ref in refs)
            wanted[policy.param_kind] = {*(names or ()), *(ref.name for ref in refs)} if by_name else None
    params = read_params(source, wanted, version, faults)
    return tuple(
        BoundPolicy(policy, own, _params_of(policy, params[policy.param_kind]) if policy.param_kind else None)
        for policy, own in bound
    )


def _by_policy(objects: Objects) -> dict[tuple[str, str], list[Binding]]:
    """A binding that names no policy may bind any whose name a placeholder, in either of them, could make equal."""
    policies = dict.fromkeys((policy.kind, policy.name) for policy in objects.policies)
    unfinished = [(kind, name) for kind, name in policies if has_placeholder(name)]
    bindings: dict[tuple[str, str], list[Binding]] = defaultdict(list)
    for binding in objects.bindings:
        if (binding.policy_kind, binding.policy_name) in policies:
            bindings[binding.policy_kind, binding.policy_name].append(binding)
            continue
        for kind, name in policies if has_placeholder(binding.policy_name) else unfinished:
            if kind == binding.policy_kind and may_become_equal(name, binding.policy_name):
                bindings[kind, name].append(replace(binding, doubt=binding.doubt or _MAY_BIND))
    return bindings


def _bindings_of(policy: Policy, bindings: Sequence[Binding]) -> tuple[Binding, ...]:
    """Two copies of a policy share their bindings, and only one of them may be in doubt."""
    doubt = _doubt_of(policy)
    return tuple(replace(own, doubt=doubt) if doubt and not own.doubt else own for own in bindings)


def _params_of(policy: Policy, params: Params) -> Params:
    """An engine may create the CRD before the policy. Only a dump can then show that the CRD is gone."""
    if policy.generated is None or not policy.generated.creates_param_crd or params.crd:
        return params
    if params.source is ParamSource.CRD_MISSING and policy.document:
        return params
    return replace(params, source=ParamSource.CRD_GENERATED, namespaced=False)


def _backends(
    source: Snapshot, objects: Objects, policies: Sequence[BoundPolicy], tables: Tables, faults: list[Unread]
) -> Backends:
    callers: dict[ObjectName, Caller] = {}
    for webhook in reversed(objects.webhooks):
        if webhook.service and webhook.service != SCAFFOLD_SERVICE:
            ports = callers[webhook.service].ports if webhook.service in callers else frozenset()
            callers[webhook.service] = Caller(webhook.place, ports | {webhook.port})
    groups = set()
    for gate in policies:
        if gate.params is None or gate.policy.param_kind is None or gate.policy.fails_closed is NO:
            continue
        if gate.params.crd and gate.params.crd.conversion:
            callers.setdefault(gate.params.crd.conversion, Caller(gate.params.crd.place))
        if gate.params.source in (ParamSource.CRD_UNSEEN, ParamSource.CRD_MISSING):
            groups.add(gate.policy.param_kind.group)
    return read_backends(source, objects, callers, sorted(groups), tables, faults)


def _assumed_conditions(gates: Sequence[Gate]) -> Iterator[str]:
    if any(gate.conditions for gate in gates):
        from vaplint.admission import cel

        if not cel.is_available():
            yield "matchConditions count as unknown, because cel-expr-python is not installed"
