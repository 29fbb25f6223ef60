"""Measures on a real API server how long fail-open webhooks may hang before a write fails."""

import base64
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support import NAME, found, lint, obj, rule, webhook
from vaplint.rehearse.assets import find_assets
from vaplint.rehearse.client import Client
from vaplint.rehearse.control_plane import control_plane
from vaplint.settings.data import read_rules

pytestmark = [pytest.mark.live, pytest.mark.slow]
LIMIT = read_rules("profiles/kubernetes")["admission_limits"]["request"]
# The timeouts of the mutating and of the validating webhooks, and whether the pod is created.
TRIALS = {
    "mutating-under": ([10, 10, LIMIT - 21], [], True),
    "mutating-at": ([10, 10, LIMIT - 20], [], False),
    "mutating-over": ([10, 10, LIMIT - 19], [], False),
    "validating": ([], [30, 30, 30], True),
    "mixed-under": ([LIMIT - 26], [25, 25], True),
    "mixed-at": ([LIMIT - 25], [25, 25], False),
    "mixed-over": ([LIMIT - 24], [25, 25], False),
}


@contextmanager
def hanging_backend(plane):
    """Yields a clientConfig. The listener completes the TLS handshake, which has a shorter timeout of its own."""
    done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            done.wait()

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(plane.certificate, plane.box.path("apiserver.key"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.socket.listen(64)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            bundle = base64.b64encode(Path(plane.certificate).read_bytes()).decode()
            yield {"url": f"https://127.0.0.1:{server.server_port}/", "caBundle": bundle}
        finally:
            done.set()
            server.shutdown()


def configurations(trial, namespace, **entry):
    mutating, validating, _ = TRIALS[trial]
    own = {"failurePolicy": "Ignore", "namespaceSelector": {"matchLabels": {NAME: namespace}}, **entry}
    return [
        webhook(f"{trial}-{number}", [rule("pods", "", ["CREATE"])], kind, timeoutSeconds=seconds, **own)
        for kind, timeouts in (("Mutating", mutating), ("Validating", validating))
        for number, seconds in enumerate(timeouts)
    ]


def create_pod(plane, namespace):
    pod = obj("v1", "Pod", "probe", spec={"containers": [{"name": "main", "image": "example/app"}]})
    client, start = Client(plane.port, plane.certificate, plane.token), time.monotonic()
    answer = client.send("POST", f"/api/v1/namespaces/{namespace}/pods", pod)
    client.close()
    print(f"{namespace}: {answer.status} after {time.monotonic() - start:.1f} s {answer.message}")
    return answer.status


def test_a_pod_is_created_only_while_the_timeouts_stay_under_the_limit():
    with control_plane(find_assets()) as plane, hanging_backend(plane) as backend:
        for trial in TRIALS:
            assert plane.client.send("POST", "/api/v1/namespaces", obj("v1", "Namespace", trial)).ok
            for item in configurations(trial, trial, clientConfig=backend):
                answer = plane.client.send("POST", f"/apis/{item['apiVersion']}/{item['kind'].lower()}s", item)
                assert answer.ok, answer.message
        time.sleep(3)  # the server takes a moment to load new configurations
        with ThreadPoolExecutor(len(TRIALS)) as pool:
            statuses = list(pool.map(lambda trial: create_pod(plane, trial), TRIALS))
        stored = {pod["metadata"]["namespace"] for pod in plane.client.send("GET", "/api/v1/pods").body["items"]}
    assert statuses == [201 if created else 504 for _, _, created in TRIALS.values()]
    assert stored == {trial for trial, (_, _, created) in TRIALS.items() if created}
    for trial in TRIALS:
        assert bool(found(lint(*configurations(trial, "kube-system")), "webhook-timeouts-add-up")) != (trial in stored)
