"""What ships: the data in `rules/`, the wheel, the pre-commit hook and the action."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import vaplint
from tests.support import ROOT, SAMPLES, binding, kustomize, local_chart, need, policy, release, text_of, write
from vaplint.boot.profiles import built_in_profile
from vaplint.checks import CHECKS
from vaplint.parse import load_data
from vaplint.settings.data import distribution_ids, rule_ids

RULES = ROOT / "rules"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def run(*command, check=True, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=check, **options)


def git(folder, *arguments):
    run("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments)


@pytest.fixture
def source():
    """A git repository of what is shipped, as it is now."""
    need("git")
    for name in ("vaplint", "rules"):
        shutil.copytree(ROOT / name, f"source/{name}", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", "action.yml", "environment.yml"):
        shutil.copy(ROOT / name, "source")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "source"]):
        git("source", *arguments)
    return Path("source").absolute()


def need_package_index():
    if not os.environ.get("VAPLINT_NO_SKIPS"):
        pytest.skip("it installs packages; .ci/run runs it")


@pytest.mark.parametrize("path", sorted(RULES.rglob("*.yaml")), ids=lambda path: path.stem)
def test_data_is_valid_against_its_schema(path):
    # The files of a folder share one schema.
    schema = path.with_suffix(".schema.json") if path.parent == RULES else next(path.parent.glob("*.schema.json"))
    Draft202012Validator(json.loads(schema.read_text())).validate(load_data(path.read_text()))


@pytest.mark.parametrize("name", ["kubernetes", *distribution_ids()])
def test_each_built_in_request_names_its_effect_and_source(name):
    assert all(entry["effect"] and entry["source"] for entry in built_in_profile(name)["requests"])


def test_every_rule_is_described():
    assert [module.RULE for module in CHECKS] == rule_ids()


def test_the_package_list_and_version_are_current():
    folders = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "vaplint").rglob("__init__.py")}
    assert set(PROJECT["tool"]["setuptools"]["packages"]) == folders | {"vaplint.rules"}
    assert PROJECT["project"]["version"] == vaplint.__version__


def test_a_wheel_works_outside_the_checkout(source):
    need_package_index()
    run(sys.executable, "-m", "build", "--outdir", "dist", source)
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", *Path("dist").glob("*.whl"))
    sample = SAMPLES / "k0s-restart" / "broken"
    assert "etcdmembers" in run("env/bin/vaplint", "check", sample, check=False).stdout
    assert "<svg" in run("env/bin/vaplint", "graph", "--format=html", sample).stdout


def test_pre_commit_judges_the_whole_repository(source):
    need_package_index()
    write("repo/policy.yaml", policy())
    write("repo/release.yaml", release("1.0.0", "shop"))
    for arguments in (["init"], ["add", "."], ["commit", "-m", "policy"]):
        git("repo", *arguments)
    hooks = {"repo": str(source), "rev": run("git", "-C", source, "rev-parse", "HEAD").stdout.strip()}
    write("hooks.yaml", {"repos": [hooks | {"hooks": [{"id": "vaplint"}]}]})
    command = sys.executable, "-m", "pre_commit", "run", "--config", Path("hooks.yaml").absolute()
    assert "incomplete, since 1 input was not read" in run(*command, cwd="repo").stdout
    write("repo/binding.yaml", binding())
    git("repo", "add", ".")
    result = run(*command, cwd="repo", check=False)
    assert result.returncode == 1
    assert "policy.yaml:9" in result.stdout


def test_the_conda_hook_brings_its_own_renderers(source):
    need_package_index()
    need("micromamba")
    # Only a rendering shows either fault: one policy is closed by a patch, and the other by a chart's value.
    write("repo/app/a.yaml", policy(failurePolicy="Ignore"), binding())
    patch = json.dumps([{"op": "replace", "path": "/spec/failurePolicy", "value": "Fail"}])
    kustomize("repo/app", "a.yaml", patches=[{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": patch}])
    templated = text_of(policy("charted", failurePolicy="MODE"), binding("charted"))
    local_chart("repo/chart", templated.replace("MODE", "{{ .Values.mode }}"), {"mode": "Fail"})
    for arguments in (["init"], ["add", "."]):
        git("repo", *arguments)
    programs = {path.name: path for folder in reversed(os.get_exec_path()) for path in Path(folder).glob("*")}
    Path("bin").mkdir()
    for name in programs.keys() - {"kustomize", "kubectl", "helm"}:
        Path("bin", name).symlink_to(programs[name])
    environment = {"PATH": os.path.abspath("bin"), "PRE_COMMIT_USE_MICROMAMBA": "1"}
    command = sys.executable, "-m", "pre_commit", "try-repo", source, "vaplint-conda"
    output = run(*command, cwd="repo", env=os.environ | environment, check=False).stdout
    assert "(2 policies); judged 2 gates in 1 cluster\n" in output, output


def test_the_workflow_passes_actionlint():
    need("actionlint")
    assert run("actionlint", ROOT / ".github/workflows/ci.yml", check=False).returncode == 0


@pytest.mark.parametrize(("given", "code"), [("fail-on", 0), ("fail-at", 1)])
def test_actionlint_knows_the_action(source, given, code):
    need("actionlint")
    steps = [{"uses": "./", "with": {given: "warning"}}]
    write(
        source / ".github/workflows/lint.yml",
        {"on": "push", "jobs": {"lint": {"runs-on": "ubuntu-latest", "steps": steps}}},
    )
    assert run("actionlint", cwd=source, check=False).returncode == code


def test_the_actions_script_annotates_and_writes_sarif():
    write("my repo/a.yaml", policy(), binding())
    Path("temp").mkdir()
    Path("temp/vaplint").symlink_to(sys.prefix)
    script = load_data((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    inputs = {
        "RUNNER_TEMP": "temp",
        "TARGET": "my repo",
        "FAIL_ON": "error",
        "ARGS": "--distribution k0s\n--kubernetes-version 1.31\n",
        "SARIF": "out.sarif",
    }
    result = run("bash", "-ec", script, env=os.environ | inputs, check=False)
    assert (result.returncode, result.stdout.startswith("::error file=my repo/a.yaml,line=9")) == (1, True)
    assert "is assumed" not in result.stdout
    assert json.loads(Path("out.sarif").read_text())["runs"][0]["results"]
