"""The runbook's commands, run as they stand against a real control plane that is held in the denial."""

import json
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.live import admits_leases, await_lease, shell
from tests.support import ROOT, binding, cli, obj, policy, report_json, rule, webhook, workload, write
from vaplint.rehearse.client import Client
from vaplint.rehearse.control_plane import CONTROLLER_MANAGER

pytestmark = pytest.mark.live
NAME = "gatekeeper-noroot"
POLICY = f"/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/{NAME}"
PODS = "/api/v1/namespaces/gatekeeper-system/pods"
MANAGER_LEASE = f"/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/{CONTROLLER_MANAGER}"
LOG = f"ValidatingAdmissionPolicy '{NAME}' with binding '{NAME}' denied request: failed to configure policy\n"
SHUTDOWN_SECONDS = 10


def steps_for(*source):
    """Returns the commands up to the check, and those of the restore."""
    *steps, restore = json.loads(cli("recover", "--format=json", *source).stdout)["runbooks"][0]["steps"]
    return [command for step in steps for command in step["commands"]], restore["commands"]


def act_as_gatekeeper(client, stop):
    """Each pod puts the policy back, until 10 s after its deletion. Then its kubelet removes it."""
    ends = {}
    while not stop.wait(0.3):
        answer = client.send("GET", PODS)
        for pod in answer.body["items"] if answer.ok else ():
            name = pod["metadata"]["name"]
            if "deletionTimestamp" in pod["metadata"]:
                ends[name] = min(ends.get(name, float("inf")), time.monotonic() + SHUTDOWN_SECONDS)
            if ends.setdefault(name, float("inf")) < time.monotonic():
                client.send("DELETE", f"{PODS}/{name}?gracePeriodSeconds=0")
        if any(end > time.monotonic() for end in ends.values()):
            client.send("PATCH", POLICY, {"spec": {"failurePolicy": "Fail"}})


@contextmanager
def denial(plane, operations=("CREATE", "UPDATE")):
    """Gatekeeper has a pod, its policy denies everything, and the controller manager cannot get its lease."""
    audit = workload("gatekeeper-audit", "gatekeeper-system", "openpolicyagent/gatekeeper:v3.22.0", nodeName="node")
    audit["spec"]["selector"] = {"matchLabels": {"app": "gatekeeper-audit"}}
    write("install.yaml", obj("v1", "Namespace", "gatekeeper-system"), audit)
    param = {"apiVersion": "constraints.gatekeeper.sh/v1beta1", "kind": "NoRoot"}
    write("gates.yaml", policy(NAME, [rule(operations=operations)], paramKind=param), binding(NAME))
    flags = ["--controllers=deployment,replicaset", "--leader-elect-retry-period=1s"]
    manager = plane.start_controller_manager(flags)
    shell(["kubectl apply -f install.yaml"])
    plane.wait_for(lambda: plane.client.send("GET", PODS).body["items"], "Gatekeeper's pod")
    plane.box.stop(manager)
    plane.client.send("DELETE", MANAGER_LEASE)
    shell(["kubectl apply -f gates.yaml"])
    await_lease(plane, admitted=False)
    plane.start_controller_manager(flags)
    stop = threading.Event()
    thread = threading.Thread(target=act_as_gatekeeper, args=(Client(plane.port, plane.certificate, plane.token), stop))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def stays_open(plane, seconds=8):
    return all(time.sleep(0.5) or admits_leases(plane) for _ in range(2 * seconds))


def test_the_runbook_ends_the_denial_and_that_of_0ecd1fa_does_not(plane):
    with denial(plane):
        old = subprocess.run(
            ["sh", "-e", ROOT / "tests/stored/v1/runbook.sh"], capture_output=True, text=True, check=False
        )
        assert (old.returncode, "denied request" in old.stderr, stays_open(plane)) == (1, True, False)
        shell(steps_for("--cluster")[0])
        assert stays_open(plane)
        assert plane.client.send("GET", MANAGER_LEASE).ok
        assert plane.client.send("GET", PODS).body["items"] == []


@pytest.mark.slow
def test_the_runbook_works_when_the_gate_denies_deleting_the_pod(plane):
    write("log.txt", LOG)
    with denial(plane, ["*"]):
        shell(steps_for("--log=log.txt")[0])
        assert stays_open(plane)


def test_the_runbook_gets_through_to_a_server_that_is_up_for_seconds(plane):
    write("log.txt", LOG)
    write("runbook.sh", "\n".join(steps_for("--log=log.txt")[0]))
    with denial(plane):
        plane.stop()
        starts = 0
        with subprocess.Popen(["sh", "-e", "runbook.sh"]) as runbook:
            while runbook.poll() is None and starts < 40:
                time.sleep(1)
                plane.start()
                plane.wait_for(lambda: plane.client.send("GET", PODS).ok, "the API server")
                time.sleep(3)
                plane.stop()
                starts += 1
            runbook.kill()
        assert (runbook.returncode, starts > 2) == (0, True)
        plane.start()
        await_lease(plane, admitted=True)
        assert stays_open(plane)


@pytest.mark.parametrize("from_log", [False, True])
def test_the_runbook_opens_the_gates_at_fault_and_restores_them(plane, from_log):
    hook = webhook(rules=[rule("leases")], clientConfig={"service": {"name": "hook", "namespace": "default"}})
    hook["webhooks"].append(hook["webhooks"][0] | {"name": "second.example.com"})
    namesake = webhook("other", [rule("ingresses")], clientConfig={"url": "https://127.0.0.1:1/"})
    namesake["webhooks"][0] |= {"name": "hook.example.com"}
    write("gates.yaml", hook, namesake, policy(rules=[rule()]), binding())
    shell(["kubectl apply -f gates.yaml"])
    await_lease(plane, admitted=False)
    time.sleep(1.5)
    denied = plane.client.send("POST", "/api/v1/namespaces", obj("v1", "Namespace", "a")).message
    write(
        "log.txt", f'{denied}\nfailed calling webhook "hook.example.com": Post "https://hook.default.svc:443/": EOF\n'
    )
    commands, restore = steps_for("--log=log.txt" if from_log else "--cluster")
    with pytest.raises(subprocess.CalledProcessError):
        shell(commands[-2:-1])  # the check fails while the gates are closed
    shell(commands)
    await_lease(plane, admitted=True)
    assert not list(Path("vaplint-backup").glob("*other*"))
    shell(restore)
    await_lease(plane, admitted=False)
    assert {finding["gate"]["name"] for finding in report_json("--cluster")["findings"]} == {"guard", "hook"}
