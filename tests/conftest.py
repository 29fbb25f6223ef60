import os

import pytest
from hypothesis import HealthCheck, settings

from tests.servers import Server
from vaplint.rehearse.assets import find_assets
from vaplint.rehearse.control_plane import control_plane

settings.register_profile(
    "quick", derandomize=True, max_examples=120, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", parent=settings.get_profile("quick"), derandomize=False, max_examples=1000)
settings.load_profile(os.environ.get("VAPLINT_TEST_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    """No test sees the downloads of the user or of another test."""
    monkeypatch.setenv("XDG_CACHE_HOME", f"{tmp_path}-cache")


@pytest.fixture
def server():
    own = Server()
    yield own
    own.stop()


@pytest.fixture
def plane(monkeypatch):
    """A real control plane, with the real kubectl pointed at it."""
    with control_plane(find_assets()) as running:
        monkeypatch.setenv("KUBECONFIG", running.box.write("kubeconfig", running.kubeconfig(running.token)))
        monkeypatch.setenv("KUBECACHEDIR", running.box.path("cache"))
        yield running
