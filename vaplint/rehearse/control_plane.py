"""A throwaway etcd and kube-apiserver."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from vaplint.rehearse.assets import Assets, RehearsalError
from vaplint.rehearse.client import Client
from vaplint.rehearse.processes import Sandbox, sandbox
from vaplint.settings.data import read_rules
from vaplint.settings.versions import Version, lower_bound

START_SECONDS = 120
# etcd takes no credentials, so it listens on sockets in the private folder and on no port.
_ETCD, _ETCD_PEER = "unix://etcd:1", "unix://etcd:2"
CONTROLLER_MANAGER = "kube-controller-manager"
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "verbs": ["create", "update", "patch", "delete", "deletecollection"]}],
}


def mutating_policy_api(version: Version) -> str:
    """Empty when this version has none."""
    served = [
        api for since, api in read_rules("rehearsal")["mutating_policy_api"].items() if lower_bound(since) <= version
    ]
    return str(served[-1]) if served else ""


def loopback_socket() -> socket.socket:
    bound = socket.socket()
    bound.bind(("127.0.0.1", 0))
    return bound


class ControlPlane:
    def __init__(self, box: Sandbox, assets: Assets, dead_port: int) -> None:
        self.box, self.assets, self.dead_port = box, assets, dead_port
        self.token = secrets.token_urlsafe(32)
        self.certificate = box.path("apiserver.crt")
        with loopback_socket() as probe:
            self.port: int = probe.getsockname()[1]
        self.client = Client(self.port, self.certificate, self.token)
        self.server: subprocess.Popen[bytes] | None = None
        self._manager_token = secrets.token_urlsafe(32)
        manager = f"{self._manager_token},system:{CONTROLLER_MANAGER},manager"
        box.write("tokens.csv", f"{self.token},vaplint,vaplint,system:masters\n{manager}\n")
        box.write("audit.json", json.dumps(_AUDIT_POLICY))
        self._etcd = box.spawn(
            [
                assets.etcd,
                "--data-dir=data",
                "--unsafe-no-fsync",
                *(f"--{flag}-client-urls={_ETCD}" for flag in ("listen", "advertise")),
                *(f"--{flag}-peer-urls={_ETCD_PEER}" for flag in ("listen", "initial-advertise")),
                f"--initial-cluster=default={_ETCD_PEER}",
                "--election-timeout=100",
                "--heartbeat-interval=10",
            ]
        )

    def start(self, flags: Sequence[str] = (), assets: Assets | None = None) -> None:
        """Starts the API server, in place of any that runs. It does not wait."""
        self.stop()
        self.assets = assets or self.assets
        self.box.write("audit.log", "")
        api = mutating_policy_api(self.assets.version)
        gated = ["--feature-gates=MutatingAdmissionPolicy=true", f"--runtime-config=admissionregistration.k8s.io/{api}"]
        self.server = self.box.spawn(
            [
                self.assets.api_server,
                f"--etcd-servers={_ETCD}",
                *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={self.port}"),
                "--endpoint-reconciler-type=none",  # it refuses a loopback address
                "--service-cluster-ip-range=10.0.0.0/24",
                # The server makes this key for its own certificate before it reads these flags.
                *("--cert-dir=.", "--service-account-key-file=apiserver.key"),
                *("--service-account-signing-key-file=apiserver.key", "--service-account-issuer=vaplint"),
                *("--token-auth-file=tokens.csv", "--anonymous-auth=false"),
                # RBAC is there for its start-up hook. The one token may act as anybody.
                "--authorization-mode=RBAC,AlwaysAllow",
                "--disable-admission-plugins=ServiceAccount",
                *("--audit-policy-file=audit.json", "--audit-log-path=audit.log"),
                *(gated if api not in ("", "v1") else []),
                *flags,
            ]
        )

    def kubeconfig(self, token: str) -> str:
        """Returns the text of a kubeconfig for this server."""
        cluster = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": self.certificate}
        return json.dumps(
            {
                "apiVersion": "v1",
                "kind": "Config",
                "clusters": [{"name": "rehearsal", "cluster": cluster}],
                "users": [{"name": "rehearsal", "user": {"token": token}}],
                "contexts": [{"name": "rehearsal", "context": {"cluster": "rehearsal", "user": "rehearsal"}}],
                "current-context": "rehearsal",
            }
        )

    def start_controller_manager(self, flags: Sequence[str] = ()) -> subprocess.Popen[bytes]:
        """Each controller runs under its own service account, as in a real cluster. It does not wait."""
        binary = shutil.which(CONTROLLER_MANAGER, path=os.path.dirname(self.assets.api_server))
        if binary is None:
            raise RehearsalError(
                f"{CONTROLLER_MANAGER} is not beside {self.assets.api_server}; conda-forge's kubernetes-server has both"
            )
        config = self.box.write("manager.kubeconfig", self.kubeconfig(self._manager_token))
        return self.box.spawn(
            [binary, f"--kubeconfig={config}", "--secure-port=0", "--use-service-account-credentials", *flags]
        )

    def stop(self) -> None:
        self.client.close()
        if self.server:
            self.box.stop(self.server)

    @property
    def has_exited(self) -> bool:
        return self.server is None or self.server.poll() is not None

    def is_ready(self) -> bool:
        return self.client.send("GET", "/readyz").ok

    def wait_for(self, condition: Callable[[], bool], what: str, seconds: float = START_SECONDS) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if self._etcd.poll() is not None:
                raise RehearsalError(f"etcd exited: {self.last_words('etcd')}")
            if self.has_exited:
                raise RehearsalError(f"kube-apiserver exited: {self.last_words()}")
            if time.monotonic() > deadline:
                raise RehearsalError(f"gave up after {seconds:g} s of waiting for {what}")
            time.sleep(0.03)

    def last_words(self, program: str = "kube-apiserver") -> str:
        lines = [line for line in self.box.read(f"{program}.log").splitlines() if line.strip()]
        fatal = [line for line in lines if line[0] == "F" and line[1:5].isdigit()]
        last = (fatal or lines or ["it printed nothing"])[-1]
        return (last.partition("] ")[2] or last)[:400]

    def audit_events(self) -> list[dict[str, Any]]:
        """The writes since the last start."""
        return [json.loads(line) for line in self.box.read("audit.log").split("\n")[:-1]]


@contextmanager
def control_plane(assets: Assets, flags: Sequence[str] = ()) -> Iterator[ControlPlane]:
    # A port that is bound but not listening refuses every call, and nothing else can take it.
    with sandbox() as box, loopback_socket() as dead:
        plane = ControlPlane(box, assets, dead.getsockname()[1])
        try:
            plane.start(flags)
            plane.wait_for(plane.is_ready, "the API server")
            yield plane
        finally:
            plane.client.close()
