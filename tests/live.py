"""Helpers for tests on a real control plane."""

import subprocess

from tests.support import obj

LEASE = obj("coordination.k8s.io/v1", "Lease", "probe", "kube-node-lease")


def shell(commands):
    subprocess.run(["sh", "-e"], input="\n".join(commands), text=True, check=True, timeout=180)


def admits_leases(plane):
    return plane.client.send(
        "POST", "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases?dryRun=All", LEASE
    ).ok


def await_lease(plane, admitted):
    plane.wait_for(lambda: admits_leases(plane) == admitted, "the verdict on a lease", 20)
