"""What a rehearsal does without a real server. tests/test_live.py has the rest."""

from pathlib import Path

from tests.support import SAMPLES, cli, install_fake, process
from vaplint.boot.profiles import boot_request, built_in_profile
from vaplint.rehearse.output import as_text
from vaplint.rehearse.results import Rehearsal, Trial
from vaplint.rehearse.sender import Reply

SAMPLE = SAMPLES / "k0s-restart" / "broken"


def test_missing_binaries_say_how_to_get_them():
    result = cli("rehearse", "--assets=.", SAMPLE)
    assert result.exit_code == 2
    assert "setup-envtest" in result.stderr
    assert "conda-forge" in result.stderr


def test_a_failed_start_leaves_nothing_behind(monkeypatch):
    install_fake("etcd", "import time\ntime.sleep(600)", monkeypatch)
    script = "import sys\nsys.exit(print('Kubernetes v1.34.0') if '--version' in sys.argv else 'unknown flag')"
    install_fake("kube-apiserver", script, monkeypatch)
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("temporary").absolute()))
    result = process("rehearse", "--assets=fake-bin", SAMPLE)
    assert (result.returncode, list(Path("temporary").iterdir())) == (2, [])
    assert b"kube-apiserver exited: unknown flag" in result.stderr


def test_a_disagreement_is_called_a_vaplint_bug():
    request = boot_request(built_in_profile("kubernetes")["requests"][0], "kubernetes")
    for predicted, is_bug in (("admitted", True), ("possible", False), ("denied", False)):
        rehearsal = Rehearsal("", "1.34", (Trial(request, predicted, Reply("denied", "no"), critical=True),))
        assert ("vaplint bug" in as_text([rehearsal]), rehearsal.exit_code()) == (is_bug, 1)
