"""Tests on a real control plane, one at a time."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.conformance import server
from tests.conformance.boots import delete_from_etcd
from tests.live import await_lease, shell
from tests.support import SAMPLES, binding, cli, crd, dump, obj, policy, rule, write
from tests.test_samples import BROKEN
from vaplint import Options
from vaplint.lint import analyse
from vaplint.rehearse.assets import find_assets
from vaplint.rehearse.control_plane import control_plane
from vaplint.rehearse.gate_loader import GateLoader
from vaplint.rehearse.restart import ATTEMPTS, add_other_crds, watch_start
from vaplint.rehearse.staging import stage

pytestmark = pytest.mark.live
K0S = SAMPLES / "k0s-restart"


def rehearse(*arguments):
    result = cli("rehearse", "--format=json", *arguments)
    return result.exit_code, json.loads(result.stdout)["rehearsals"]


def cluster_at(path):
    return analyse(path, Options()).analyses[0].cluster


def test_the_k0s_incident_and_its_repair():
    for form, code, answer in (("broken", 1, "denied"), ("repaired", 0, "admitted")):
        found_code, (rehearsal,) = rehearse(K0S / form)
        requests = {entry["id"]: entry for entry in rehearsal["requests"]}
        assert (found_code, rehearsal["disagreements"]) == (code, [])
        assert [name for name, entry in requests.items() if entry["server"] == "not sent"] == []
        for name in ("k0s-etcd-member", "node-lease"):
            assert requests[name]["server"] == answer
            assert ("failed to find resource referenced by paramKind" in requests[name]["message"]) == bool(code)


@pytest.mark.parametrize(
    ("name", "podless"),
    [("own-pods", ["mesh"]), ("two-webhooks", ["mesh", "serving"]), ("cni-pods", ["calico-node"])],
)
def test_a_cycle_leaves_workloads_without_pods_and_its_repair_does_not(name, podless):
    for form, expected in (("broken", podless), ("repaired", [])):
        code, (rehearsal,) = rehearse("--occasion=pods-lost", SAMPLES / "incidents" / name / form)
        without = [entry for entry in rehearsal["workloads"] if not entry["created"]]
        assert (code, sorted(entry["workload"].partition("/")[2] for entry in without)) == (bool(expected), expected)
        assert all("failed calling webhook" in entry["message"] for entry in without)
        assert len(rehearsal["workloads"]) > 2


def test_a_slice_of_the_conformance_suite():
    recording, failures = server.run(find_assets(), range(30))
    assert failures == []
    assert server.tally(recording)[0].total() > 1500


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_nothing_outlives_an_interrupted_rehearsal(number):
    temporary = Path("temporary").absolute()
    temporary.mkdir()
    command = [sys.executable, "-m", "vaplint", "rehearse", str(K0S / "broken")]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}, stderr=subprocess.PIPE) as child:
        while not list(temporary.glob("*/apiserver.crt")) and child.poll() is None:
            time.sleep(0.05)
        children = subprocess.run(["pgrep", "-P", str(child.pid)], capture_output=True, check=True).stdout.split()
        child.send_signal(number)
        assert b"Traceback" not in child.communicate()[1]
    assert (child.returncode, len(children), list(temporary.iterdir())) == (128 + number, 2, [])
    for pid in children:
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_the_patches_for_a_dump_work_on_its_cluster(plane):
    write("gates.yaml", policy(), binding())
    shell(["kubectl apply -f gates.yaml"])
    await_lease(plane, admitted=False)
    assert cli("dump", "-o", "saved.yaml").exit_code == 0
    shell([cli("fix", "saved.yaml").stdout])
    await_lease(plane, admitted=True)
    assert cli("check", "--cluster", "--strict").exit_code == 0
    # Until the distribution is stated, the requests of each one are possible, and the fix spares none of them.
    assert cli("check", "--cluster", "--strict", "--fail-on=warning", "--distribution=kubernetes").exit_code == 0


def test_a_fixed_policy_admits_the_boot_and_still_denies_a_violating_pod(plane):
    no_host_network = [{"expression": "object.kind != 'Pod' || !object.spec.?hostNetwork.orValue(false)"}]
    write("a.yaml", policy(rules=[rule()], validations=no_host_network), binding(), crd())
    assert cli("fix", "--write").exit_code == 0
    plane.client.send("POST", "/api/v1/namespaces", obj("v1", "Namespace", "shop"))
    staged = stage(plane, cluster_at("a.yaml"), with_crds=True, with_validations=True)
    assert {staged.sender.send(r).result for r in staged.requests if not r.guessed} == {"admitted"}

    def create_pod(**spec):
        pod = obj("v1", "Pod", "a", spec={"containers": [{"name": "a", "image": "a"}], **spec})
        return plane.client.send("POST", "/api/v1/namespaces/shop/pods?dryRun=All", pod)

    plane.wait_for(lambda: create_pod().ok, "the CRD to be discovered", 45)
    assert "failed expression" in create_pod(hostNetwork=True).message


@pytest.mark.slow
@pytest.mark.parametrize("name", [*BROKEN, "gitops"])
def test_every_fixed_sample_passes_its_rehearsal(name):
    shutil.copytree(SAMPLES, "copy")
    if cli("check", f"copy/{name}").exit_code == 1:
        code, rehearsals = rehearse(f"copy/{name}")
        assert (code, [own["disagreements"] for own in rehearsals if own["disagreements"]]) == (1, [])
    assert cli("fix", "--write", f"copy/{name}").exit_code == 0
    code, rehearsals = rehearse(f"copy/{name}")
    assert (code, [own["disagreements"] for own in rehearsals if own["disagreements"]]) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("resource", "installed", "hook"),
    [("ipaddresses", crd(), "start-service-ip-repair-controllers"), ("*", crd("Other"), "rbac/bootstrap-roles")],
)
def test_an_upgrade_kills_the_api_server(resource, installed, hook):
    write("a.yaml", dump(policy(rules=[rule(resource)]), binding(), installed))
    old, new = os.environ["VAPLINT_UPGRADE_FROM"], os.environ["VAPLINT_UPGRADE_TO"]
    code, (rehearsal,) = rehearse("--assets", new, "--upgrade-from", old)
    address = next(entry for entry in rehearsal["requests"] if entry["id"] == "ip-address")
    assert (address["server"], address["critical"]) == ("denied", True)
    assert (code, rehearsal["restart"]["exited"]) == (1, True)
    assert hook in rehearsal["restart"]["events"][-1]["detail"]


@pytest.mark.slow
def test_a_wildcard_kills_ip_repair_once_the_service_cidr_exists():
    write("a.yaml", dump(policy(rules=[rule()]), binding(), crd()))
    assets = find_assets(os.environ["VAPLINT_UPGRADE_TO"])
    with control_plane(assets) as running:
        add_other_crds(running)
        staged = stage(running, cluster_at("a.yaml"), with_crds=True)
        running.stop()
        delete_from_etcd(running, "ipaddresses/10.0.0.1")
        # Discovery is a race. A start that wins it makes the IPAddress, which must then go again.
        for _ in range(ATTEMPTS):
            events = watch_start(running, assets, staged.sender, [])
            if events[-1].what == "exited":
                break
            running.stop()
            delete_from_etcd(running, "ipaddresses/10.0.0.1")
    assert "start-service-ip-repair-controllers" in events[-1].detail
    assert any(event.what == "admitted" for event in events), "the window closed before the server gave up"


def test_a_loader_does_not_take_the_marker_of_an_earlier_one_for_its_own(plane):
    for number in range(3):
        name = f"guard-{number}"
        denial = [{"expression": "false", "message": name}]
        gate = policy(name, [rule("configmaps", "", resourceNames=[name])], paramKind=None, validations=denial)
        assert not GateLoader(plane).load([gate, binding(name)])
        probe = {"metadata": {"name": name}}
        assert name in plane.client.send("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", probe).message
