"""Takes every pod away, and sees which ones a real controller manager can create again.

No kubelet runs. A webhook counts as back once its backend has a pod, and so have the network and DNS that it needs.
"""

import re
import time
from collections.abc import Callable, Collection, Sequence

from vaplint.boot.calls import collection_path
from vaplint.model.cluster import Cluster
from vaplint.model.documents import dig
from vaplint.model.gates import Gate, Webhook
from vaplint.rehearse.assets import Assets, RehearsalError
from vaplint.rehearse.control_plane import CONTROLLER_MANAGER, ControlPlane, control_plane
from vaplint.rehearse.gate_loader import GateLoader
from vaplint.rehearse.results import Rehearsal, Replacement
from vaplint.rehearse.sender import DENIAL, Sender
from vaplint.rehearse.staging import load_gates
from vaplint.rehearse.stand_ins import OWNER, StandIn, stand_ins
from vaplint.settings.versions import show

_CONTROLLERS = "--controllers=deployment,replicaset,daemonset,statefulset"
_LEASE = f"/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/{CONTROLLER_MANAGER}"
_ROUND_SECONDS = 60


def rehearse_pods_lost(cluster: Cluster, assets: Assets, tell: Callable[[str], None]) -> Rehearsal:
    workloads = stand_ins(cluster)
    # With no restart, a policy denies only if its paramKind never resolves.
    gates: list[Gate] = [policy for policy in cluster.policies if policy.params and policy.params.source.never_resolves]
    gates += (webhook for webhook in cluster.webhooks if webhook.service)
    tell(f"starting etcd, kube-apiserver and {CONTROLLER_MANAGER} {show(assets.version)}")
    with control_plane(assets) as plane:
        refused = _create(plane, cluster, workloads)
        workloads = [workload for workload in workloads if workload not in refused]
        _run_controllers(plane, workloads)
        tell("deleting every pod, with the webhooks' backends down")
        for namespace in {workload.name.namespace for workload in workloads}:
            plane.client.send("DELETE", collection_path("", "v1", "pods", namespace))
        loader = GateLoader(plane)
        not_loaded = load_gates(loader, gates)
        while True:
            denials = _run_controllers(plane, workloads)
            down = [gate for gate in gates if not _is_back(gate, workloads, denials)]
            if not denials or down == gates:
                break
            gates = down
            loader.unload()
            load_gates(loader, gates)
    reasons = (*(f"{own}: {why}" for own, why in refused.items()), *(f"{g.id}: {why}" for g, why in not_loaded.items()))
    replacements = tuple(Replacement(str(own), own not in denials, denials.get(own, "")) for own in workloads)
    return Rehearsal(cluster.name, show(assets.version), (), reasons, replacements=replacements)


def _create(plane: ControlPlane, cluster: Cluster, workloads: Sequence[StandIn]) -> dict[StandIn, str]:
    """Returns the workloads that the server refused, each with its reason."""
    sender = Sender(plane)
    sender.prepare((), {workload.name.namespace: {} for workload in workloads} | dict(cluster.namespace_labels))
    sender.put("", "v1", "nodes", "", "rehearsal", None)
    refused = {}
    for workload in workloads:
        path = collection_path("apps", "v1", f"{workload.kind.lower()}s", workload.name.namespace)
        if not (answer := plane.client.send("POST", path, workload.manifest())).ok:
            refused[workload] = answer.message
    return refused


def _run_controllers(plane: ControlPlane, workloads: Sequence[StandIn]) -> dict[StandIn, str]:
    """Returns the workloads that get no pod, each with the denial. A new process has no back-off to wait out."""
    seen = len(plane.audit_events())
    manager = plane.start_controller_manager([_CONTROLLERS])
    deadline = time.monotonic() + _ROUND_SECONDS
    while True:
        pods = plane.client.send("GET", "/api/v1/pods").body["items"]
        owners = {dig(pod, "metadata", "annotations", OWNER) for pod in pods}
        log, events = plane.box.read(f"{CONTROLLER_MANAGER}.log"), plane.audit_events()[seen:]
        denials = {own: _denial(own, events, log) for own in workloads if str(own) not in owners}
        if all(denials.values()):
            break
        if manager.poll() is not None or time.monotonic() > deadline:
            raise RehearsalError(f"{CONTROLLER_MANAGER} made no progress: {plane.last_words(CONTROLLER_MANAGER)}")
        time.sleep(0.2)
    plane.box.stop(manager)
    # The next process need not wait for this one's lease to run out.
    plane.client.send("PATCH", _LEASE, {"spec": {"holderIdentity": ""}})
    return denials


def _denial(workload: StandIn, events: Sequence[object], log: str) -> str:
    """Returns the denial of the workload's pod, or of a write without which no controller runs."""
    # A pod that is denied has no name yet, so only the controller's log says whose it was.
    name = re.compile(rf"{re.escape(str(workload.name))}(-\w{{5,10}})?(?![\w-])")
    has_failed = any(name.search(line) and DENIAL.search(line) for line in log.splitlines())
    for event in events:
        message = dig(event, "responseStatus", "message") or ""
        target = dig(event, "objectRef", "resource"), dig(event, "objectRef", "namespace")
        is_own = has_failed and target == ("pods", workload.name.namespace)
        is_vital = dig(event, "user", "username") == f"system:{CONTROLLER_MANAGER}" and target[0] != "events"
        if (is_own or is_vital) and DENIAL.search(message):
            return message if is_own else f"the controller manager cannot write {target[0]}: {message}"
    return ""


def _is_back(gate: Gate, workloads: Sequence[StandIn], podless: Collection[StandIn]) -> bool:
    if not isinstance(gate, Webhook):
        return False
    lacking = {name for workload in podless for name in workload.provides}
    if "pod-network" in lacking:
        lacking.add("dns")
    return any(gate.service in own.serves and own not in podless and not own.needs & lacking for own in workloads)
