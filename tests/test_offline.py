"""Without --allow-network no renderer opens a connection. No proxy guards loopback, so a listener there sees any."""

import json
import socketserver
import threading
from pathlib import Path

import pytest

import vaplint
from tests.charts import chart_files, errors, helm_release, packed, parent
from tests.support import binding, need, obj, policy, text_of, write


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


@pytest.fixture
def listener():
    """Yields a URL on loopback, and the list of the connections that it gets."""
    connections = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda _, address, __: connections.append(address)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/file.yaml", connections
        server.shutdown()


PATCH = obj("builtin", "PatchTransformer", "p", path="URL")
ROUTES = {
    "transformer-file": {"transformers": ["plugins/patch.yaml"]},
    "transformer-inline": {"transformers": [text_of(PATCH)]},
    "transformer-folder": {"transformers": ["plugins"]},
    "transformer-url": {"transformers": ["URL"]},
    "replacement": {
        "transformers": [text_of(obj("builtin", "ReplacementTransformer", "r", replacements=[{"Path": "URL"}]))]
    },
    "generator-plugin": {"generators": [text_of(obj("builtin", "ConfigMapGenerator", "g", files=["URL"]))]},
    "files": {"configMapGenerator": [{"name": "g", "files": ["key=URL"]}]},
    "envs": {"secretGenerator": [{"name": "g", "Envs": ["URL"]}]},
    "openapi": {"openapi": {"path": "URL"}},
    "crds": {"crds": ["URL"]},
    "configurations": {"configurations": ["URL"]},
    "capitalised": {"Bases": ["URL"]},
}


def kustomization(fields, url):
    write("clusters/prod/policy.yaml", policy(), binding())
    write("clusters/prod/plugins/patch.yaml", text_of(PATCH).replace("URL", url))
    write("clusters/prod/plugins/kustomization.yaml", {"resources": ["patch.yaml"]})
    write("clusters/prod/kustomization.yaml", json.dumps({"resources": ["policy.yaml"], **fields}).replace("URL", url))


@pytest.mark.parametrize("route", ROUTES)
def test_kustomize_fetches_nothing(route, listener):
    url, connections = listener
    kustomization(ROUTES[route], url)
    assert errors() == [("guard", "clusters/prod/policy.yaml", "prod")]
    assert connections == []


def test_kustomize_fetches_when_it_is_allowed(listener):
    url, connections = listener
    kustomization(ROUTES["transformer-file"], url)
    vaplint.check(".", vaplint.Options(allow_network=True))
    assert connections


def test_helm_fetches_no_schema_for_a_packaged_subchart(listener):
    url, connections = listener
    parent({"name": "guard", "version": "1.0.0"})
    Path("charts/top/charts").mkdir()
    files = chart_files("Fail") | {"values.schema.json": json.dumps({"$ref": url})}
    Path("charts/top/charts/guard-1.0.0.tgz").write_bytes(packed(files))
    write("clusters/prod/sync.yaml", helm_release("./charts/top"))
    assert errors() == [("guard", "clusters/prod/sync.yaml", "prod")]
    assert connections == []
