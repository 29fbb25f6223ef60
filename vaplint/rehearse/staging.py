"""Puts one cluster's gates, CRDs, parameters and namespaces on a control plane."""

from collections.abc import Iterator, Sequence

from vaplint.boot.calls import crd_manifest
from vaplint.graph.cold_start import every_request
from vaplint.kinds.manifests import Manifest, binding_spec, policy_spec, selector_data, webhook_entry
from vaplint.model.cluster import Cluster
from vaplint.model.documents import dig
from vaplint.model.gates import BoundPolicy, Gate, ParamKind, Params, ParamSource, Webhook
from vaplint.model.matching import Requirement
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.records import record
from vaplint.model.requests import BootRequest
from vaplint.rehearse.control_plane import ControlPlane
from vaplint.rehearse.gate_loader import NO_MUTATION, GateLoader, manifest
from vaplint.rehearse.sender import Sender
from vaplint.settings.builtin_kinds import built_in_kinds

_EXPRESSIONS = ("validations", "variables", "auditAnnotations", "mutations")


@record
class Staged:
    sender: Sender
    requests: tuple[BootRequest, ...]
    gates: tuple[Gate, ...]  # those in force
    refused: tuple[str, ...]


def stage(plane: ControlPlane, cluster: Cluster, *, with_crds: bool = False, with_validations: bool = False) -> Staged:
    """Validations are left out unless asked for: on made-up objects, their denials would hide the real ones."""
    # A webhook outside the cluster is up during a boot, so a dead port would misrepresent it.
    gates: list[Gate] = [*cluster.policies, *(webhook for webhook in cluster.webhooks if webhook.service)]
    conditions = (c for g in gates for c in g.conditions)
    sender = Sender(plane, dry_run=not any("dryRun" in condition.expression for condition in conditions))
    backend = {request.id: request for request in every_request(cluster)}
    requests = (*cluster.requests, *backend.values())
    params = [(p.policy.param_kind, p.params) for p in cluster.policies if p.policy.param_kind and p.params]
    held_back = {(kind.group, kind.kind) for kind, own in params if not with_crds or own.source.never_resolves}
    # Parameters come first, or a request on their CRD would be given a made-up one of that name.
    for gate in cluster.policies:
        if gate.policy.param_kind and gate.params:
            _put_params(sender, gate, gate.policy.param_kind, gate.params, with_crds)
    sender.prepare(requests, cluster.namespace_labels, held_back - built_in_kinds().keys())
    reasons = load_gates(GateLoader(plane), gates, with_validations=with_validations)
    in_force = tuple(gate for gate in gates if gate not in reasons)
    return Staged(sender, requests, in_force, tuple(f"{gate.id}: {why}" for gate, why in reasons.items()))


def load_gates(loader: GateLoader, gates: Sequence[Gate], *, with_validations: bool = False) -> dict[Gate, str]:
    """Returns the gates that the server refused, each with its reason."""
    manifests = {gate: list(_manifests(gate, number, gates, with_validations)) for number, gate in enumerate(gates)}
    refused = loader.load([entry for own in manifests.values() for entry in own])
    return {gate: why for gate, own in manifests.items() for entry, why in refused if any(entry is m for m in own)}


def _put_params(sender: Sender, gate: BoundPolicy, kind: ParamKind, params: Params, with_crds: bool) -> None:
    refs = [binding.param_ref for binding in gate.bindings if binding.param_ref]
    namespaced = any(ref.namespace for ref in refs) if params.namespaced is None else params.namespaced
    if params.source is ParamSource.BUILT_IN:
        if (kind.group, kind.kind) not in built_in_kinds():
            return  # the rehearsal's server has no alpha or beta API switched on
        plural = built_in_kinds()[kind.group, kind.kind].plural
    elif with_crds and not params.source.never_resolves:
        plural = params.crd.plural if params.crd else kind.kind.lower()
        sender.install(crd_manifest(kind.group, plural, kind.kind, [kind.version], namespaced))
    else:
        return
    fallback = next((ref.namespace for ref in refs if ref.namespace), "default")
    objects = [((name.namespace or fallback), name.name, labels) for name, labels in params.objects]
    if not params.complete and params.source is not ParamSource.BUILT_IN:
        objects += ((ref.namespace or fallback, ref.name, {}) for ref in refs if ref.name)
    for namespace, name, labels in objects:
        sender.put("", "v1", "namespaces", "", namespace, None)
        sender.put(kind.group, kind.version, plural, namespace if namespaced else "", name, labels, kind.kind)


def _manifests(gate: Gate, number: int, gates: Sequence[Gate], with_validations: bool) -> Iterator[Manifest]:
    """What the user wrote goes to the server as written, so that a misreading would show."""
    if isinstance(gate, Webhook):
        written = (
            dig(gate.document.data, *gate.place.keys)
            if gate.document and gate.document.api_version.endswith("/v1")
            else None
        )
        entry = dict(written or webhook_entry(gate))
        if gate.spared:
            spared = Requirement(NAMESPACE_NAME_LABEL, "NotIn", gate.spared)
            entry["namespaceSelector"] = selector_data((*gate.match.namespace_selector, spared))
        yield manifest(gate.kind, f"webhook-{number}", webhooks=[entry])
        return
    policy = gate.policy
    first = next(other for other in gates if other.id == gate.id)
    name = policy.name if first is gate else f"{policy.name}-{number}"
    spec = dict(policy.document.data["spec"]) if policy.document else policy_spec(policy)
    if not (with_validations and policy.document):
        spec = {key: value for key, value in spec.items() if key not in _EXPRESSIONS}
        spec |= NO_MUTATION if policy.kind.startswith("Mutating") else {"validations": [{"expression": "true"}]}
    yield manifest(policy.kind, name, spec=spec)
    for index, binding in enumerate(gate.bindings):
        own = binding.document.data["spec"] if binding.document else binding_spec(binding)
        yield manifest(f"{policy.kind}Binding", f"binding-{number}-{index}", spec={**own, "policyName": name})
