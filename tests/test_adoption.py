"""From `vaplint init` to a gate that fails on what is new."""

import json
import signal
from pathlib import Path

import pytest

from tests.support import binding, checked, cli, kustomize, need, policy, process, release, rule, write

BASELINE = ".vaplint-baseline.json"
REMOTE_BASE = "https://example.com/platform.git//base?ref=v1.2.0"


@pytest.fixture
def adopted():
    """A repository with one warning and one unknown chart, after `init`."""
    write("apps/shop.yaml", release("1.0.0", "shop"))
    write("policies/pods.yaml", policy("pods", [rule("pods")]), binding("pods"))
    assert cli("check", "--strict").exit_code == 2
    return cli("init")


def new_unread():
    return [entry.location.path for entry in checked().unread if not entry.accepted]


def test_init_accepts_todays_warnings_and_unread_input(adopted):
    assert adopted.exit_code == 0
    assert "accepts 1 warning and 1 unread input" in adopted.stdout
    assert "Not detected: the distribution" in adopted.stdout
    assert ".pre-commit-config.yaml" in adopted.stdout
    result = cli("check", "--fail-on=warning")
    assert (result.exit_code, "(none new)" in result.stdout) == (0, True)


def test_a_new_chart_fails_and_a_new_version_does_not(adopted):
    write("apps/shop.yaml", "# moved\n", release("2.1.0", "shop"))
    assert (cli("check").exit_code, new_unread()) == (0, [])
    write("apps/cart.yaml", release("1.0.0", "cart"))
    assert (cli("check").exit_code, new_unread()) == (2, ["apps/cart.yaml"])
    assert cli("check", "--no-strict").exit_code == 0


def test_a_new_hazard_fails_with_1(adopted):
    write("policies/leases.yaml", policy(), binding())
    (finding,) = checked().findings
    assert (finding.gate.name, finding.location.path, cli("check").exit_code) == ("guard", "policies/leases.yaml", 1)


def test_the_gate_holds_from_another_folder(adopted, monkeypatch):
    monkeypatch.chdir("apps")
    assert cli("check", "--fail-on=warning", "..").exit_code == 0


def test_a_remote_base_stays_accepted_at_a_new_revision_and_a_second_one_is_new():
    need("kustomize")
    write("app/a.yaml", policy("ingresses", [rule("ingresses")]), binding("ingresses"))
    kustomize("app", "a.yaml", REMOTE_BASE)
    cli("init")
    kustomize("app", "a.yaml", REMOTE_BASE.replace("v1.2.0", "v1.3.0"))
    assert cli("check").exit_code == 0
    kustomize("app", "a.yaml", REMOTE_BASE, REMOTE_BASE.replace("platform", "other"))
    assert cli("check").exit_code == 2


@pytest.mark.parametrize("folder", ["\N{ROCKET}", "\udcff"])
def test_a_baseline_opens_with_any_name_in_it_escaped(folder):
    need("kustomize")
    write("a.yaml", policy("ingresses", [rule("ingresses")]), binding("ingresses"))
    kustomize(folder, REMOTE_BASE)
    cli("init")
    assert new_unread() == []
    write(BASELINE, json.dumps(json.loads(Path(BASELINE).read_text(encoding="utf-8"))))
    assert (new_unread(), len(checked().unread)) == ([], 1)


def test_init_shows_errors_and_does_not_accept_them():
    write("a.yaml", policy(), binding())
    result = cli("init")
    assert (result.exit_code, "error[param-crd-at-boot]" in result.stdout) == (0, True)
    assert json.loads(Path(BASELINE).read_text())["findings"] == []
    assert cli("check").exit_code == 1


@pytest.mark.parametrize("name", [".vaplint.yaml", BASELINE])
def test_init_overwrites_nothing(name):
    write("a.yaml", policy(), binding())
    write(name, "version: 1\n")
    assert cli("init").exit_code == 2
    assert {path.name for path in Path().iterdir()} == {"a.yaml", name}
    assert Path(name).read_text() == "version: 1\n"


def test_init_writes_nothing_while_input_is_broken():
    write("a.yaml", policy(), "kind: ValidatingAdmissionPolicyBinding\nspec: [\n")
    assert cli("init").exit_code == 2
    assert [path.name for path in Path().iterdir()] == ["a.yaml"]


def test_a_missing_tool_is_never_accepted(monkeypatch):
    write("app/a.yaml", policy("ingresses", [rule("ingresses")]), binding("ingresses"))
    kustomize("app", "a.yaml", namePrefix="x-")
    monkeypatch.setenv("PATH", "")
    assert "Install the missing tools" in cli("init").stdout
    cli("check", "--write-baseline", BASELINE)
    result = cli("check")
    assert (result.exit_code, "install kustomize" in result.stdout) == (2, True)


def test_a_baseline_alone_leaves_the_exit_code_as_it_is():
    write("a.yaml", release("1.0.0", "shop"))
    cli("check", "--write-baseline", "baseline.json")
    write("b.yaml", release("1.0.0", "cart"))
    assert [cli("check", "--baseline=baseline.json", *flag).exit_code for flag in ([], ["--strict"])] == [0, 2]


@pytest.mark.parametrize(("arguments", "code"), [(["--help"], 0), (["check"], 1)])
def test_no_posix_signal_is_needed(arguments, code):
    write("a.yaml", policy(), binding())
    on_windows = {"SIGABRT", "SIGFPE", "SIGILL", "SIGINT", "SIGSEGV", "SIGTERM"}
    absent = sorted(set(signal.Signals.__members__) - on_windows)
    write("site/sitecustomize.py", f"import signal\nfor name in {absent}: delattr(signal, name)\n")
    result = process(*arguments, env={"PYTHONPATH": "site"})
    assert (result.returncode, result.stderr) == (code, b"")
