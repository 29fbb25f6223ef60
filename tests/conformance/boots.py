"""Measures the upstream profile: what a real control plane writes, and which denials kill its API server.

python -m tests.conformance.boots writes OLD_ASSETS NEW_ASSETS
python -m tests.conformance.boots fatal ASSETS [REQUEST_ID...]
"""

import json
import secrets
import subprocess
import time
from pathlib import Path

import click

from tests.conformance.setups import BREAKAGES, unresolved_policy
from vaplint.boot.profiles import built_in_profile
from vaplint.rehearse.assets import find_assets
from vaplint.rehearse.control_plane import control_plane
from vaplint.rehearse.gate_loader import GateLoader
from vaplint.rehearse.restart import watch_start
from vaplint.rehearse.sender import Sender
from vaplint.settings.versions import show

RECORDED = Path(__file__).with_name("recorded")
COMPONENTS = ("kube-controller-manager", "kube-scheduler")
# The endpoint reconciler refuses a loopback address. This one is for documentation, and nothing dials it.
REAL_ENDPOINTS = ("--endpoint-reconciler-type=lease", "--advertise-address=192.0.2.1")
OPERATIONS = {"create": "CREATE", "update": "UPDATE", "patch": "UPDATE", "delete": "DELETE"}
WATCH_SECONDS = 40  # long enough for a new leader to take over an old lease


@click.group()
def main():
    pass


def start_component(plane, name, token):
    config = plane.box.write(f"{name}.kubeconfig", plane.kubeconfig(token))
    flags = ["--use-service-account-credentials", f"--root-ca-file={plane.certificate}"] * (name == COMPONENTS[0])
    binary = Path(plane.assets.api_server).with_name(name)
    return plane.box.spawn([str(binary), f"--kubeconfig={config}", "--secure-port=0", *flags])


def writes_in(events):
    for event in events:
        target, user = event.get("objectRef"), event["user"]["username"]
        if target and user != "vaplint":
            resource = "/".join(filter(None, (target["resource"], target.get("subresource"))))
            namespace = "" if target["resource"] == "namespaces" else target.get("namespace", "")
            sender = "a controller" if user.startswith("system:serviceaccount:") else user
            yield f"{OPERATIONS[event['verb']]}|{target.get('apiGroup', '')}|{resource}|{namespace}|{sender}"


@main.command()
@click.argument("old")
@click.argument("new")
def writes(old, new):
    """Record every write of a first boot, a restart and an upgrade."""
    old, new = find_assets(old), find_assets(new)
    tokens = {name: secrets.token_hex(16) for name in COMPONENTS}
    recorded = {}
    with control_plane(old, REAL_ENDPOINTS) as plane:
        first_writes = plane.audit_events()
        users = "".join(f"{token},system:{name},{name}\n" for name, token in tokens.items())
        plane.box.write("tokens.csv", plane.box.read("tokens.csv") + users)
        for phase, assets in (("first boot", old), ("restart", old), ("upgrade", new)):
            plane.start(REAL_ENDPOINTS, assets)
            plane.wait_for(plane.is_ready, "the API server")
            components = [start_component(plane, name, token) for name, token in tokens.items()]
            time.sleep(WATCH_SECONDS)
            assert all(component.poll() is None for component in components), plane.last_words(COMPONENTS[0])
            events, first_writes = first_writes + plane.audit_events(), []
            recorded[f"{phase}, {show(assets.version)}"] = sorted(set(writes_in(events)))
            for component in components:
                plane.box.stop(component)
    (RECORDED / "writes.json").write_text(json.dumps(recorded, indent=1) + "\n")


@main.command()
@click.argument("folder")
@click.argument("ids", nargs=-1)
def fatal(folder, ids):
    """Deny each fatal request alone, restart, and record whether the API server exits."""
    assets, path = find_assets(folder), RECORDED / "fatal.json"
    for entry in built_in_profile("kubernetes")["requests"]:
        if entry["impact"] != "fatal" or (ids and entry["id"] not in ids):
            continue
        with control_plane(assets) as plane:
            break_it(plane, entry)
            last = watch_start(plane, assets, Sender(plane), [], seconds=330)[-1]
        result = {"server": show(assets.version), "exited": last.what == "exited", "seconds": round(last.seconds)}
        recorded = json.loads(path.read_text()) if path.exists() else {}
        recorded[entry["id"]] = {**result, "message": last.detail[:100]}
        path.write_text(json.dumps(recorded, indent=1) + "\n")
        print(entry["id"], recorded[entry["id"]], flush=True)


def break_it(plane, entry):
    """Leaves the server with a reason to send the request, and a policy that denies it."""
    breakage = BREAKAGES[entry["id"]]
    if "patch" in breakage:
        assert plane.client.send("PATCH", breakage["path"], breakage["patch"]).ok
    rule = {"apiGroups": [entry["group"]], "operations": [entry["operation"]], "resources": [entry["resource"]]}
    assert not GateLoader(plane).load(unresolved_policy(rule))
    if "create" in breakage:
        assert plane.client.send("POST", breakage["path"], breakage["create"]).ok
    plane.stop()
    if "key" in breakage:
        delete_from_etcd(plane, breakage["key"])


def delete_from_etcd(plane, key):
    command = [
        str(Path(plane.assets.etcd).with_name("etcdctl")),
        "--endpoints=unix://etcd:1",
        "del",
        f"/registry/{key}",
    ]
    assert (
        subprocess.run(command, cwd=plane.box.folder, capture_output=True, text=True, check=True).stdout.strip() == "1"
    )


if __name__ == "__main__":
    main()
