"""Jsonnet that an Argo CD Application applies."""

import json
import os
import threading
from pathlib import Path

import pytest

import vaplint
from tests.support import argo, binding, checked, commit_all, need, obj, policy, typed_list, verdicts, write
from vaplint.sources.deployers import jsonnet
from vaplint.sources.render import stage

GUARD = json.dumps([policy(), binding()], indent=2)


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    need("jsonnet")
    (tmp_path / "repo").mkdir()
    monkeypatch.chdir(tmp_path / "repo")


def judged(**settings):
    write("app.yaml", argo("guard", path="guard", directory={"jsonnet": settings}))
    commit_all("https://example.com/fleet.git")
    return checked()


def test_a_finding_points_at_the_field():
    write("guard/main.jsonnet", GUARD)
    (finding,) = judged().findings
    assert (finding.severity, finding.gate.name, finding.location.path) == ("error", "guard", "guard/main.jsonnet")
    assert finding.location.line > 5


@pytest.mark.parametrize("switch", ["true", "false"])
def test_variables_and_libraries_reach_every_file(switch):
    write("vendor/guard.libsonnet", GUARD)
    write("guard/a.jsonnet", "function(on) if on then (import 'guard.libsonnet')[0] else []")
    write("guard/b.jsonnet", "// import '/a'\nif std.extVar('e') == 'x' then (import '../vendor/guard.libsonnet')[1]")
    tlas = [{"name": "on", "value": switch, "code": True}]
    report = judged(libs=["vendor"], tlas=tlas, extVars=[{"name": "e", "value": "x"}])
    assert [own[:3] for own in verdicts(report)] == [("error", "guard", "guard/a.jsonnet")] * (switch == "true")


@pytest.mark.parametrize(
    ("key", "variable", "program"),
    [
        ("extVars", {"value": "$ARGOCD_APP_NAME"}, "if std.extVar('v') == 'guard'"),
        ("tlas", {"value": "in ${ARGOCD_APP_NAMESPACE}"}, "function(v) if v == 'in gatekeeper-system'"),
        ("tlas", {"value": "{$ARGOCD_APP_NAME: true}", "code": True}, "function(v) if v.guard"),
    ],
)
def test_the_build_environment_is_filled_into_variables(key, variable, program):
    write("guard/main.jsonnet", f"{program} then {GUARD} else []")
    report = judged(**{key: [{"name": "v", **variable}]})
    assert [own[:3] for own in verdicts(report)] == [("error", "guard", "guard/main.jsonnet")]


def test_a_file_in_a_subfolder_imports_from_the_applications_folder():
    write("guard/lib/guard.libsonnet", GUARD)
    write("guard/prod/main.jsonnet", "import 'lib/guard.libsonnet'")
    write("app.yaml", argo("guard", path="guard", directory={"recurse": True}))
    assert [own[:3] for own in verdicts(checked())] == [("error", "guard", "guard/prod/main.jsonnet")]


def test_the_items_of_a_typed_list_are_judged():
    write("guard/main.jsonnet", json.dumps([typed_list(policy()), typed_list(binding())], indent=2))
    assert [own[:3] for own in verdicts(judged())] == [("error", "guard", "guard/main.jsonnet")]


def test_a_failure_stays_with_its_file():
    write("guard/main.jsonnet", GUARD)
    write("guard/bad.jsonnet", "error 'no'")
    report = judged()
    assert [finding.gate.name for finding in report.findings] == ["guard"]
    assert [entry.location.path for entry in report.unread] == ["guard/bad.jsonnet"]


@pytest.mark.parametrize(
    "form", ["'{}'", "/* a */ @'{}'", "'../../out.json'", "'link.txt'", "'\\u002fout.json'", "'a/../../../out.json'"]
)
def test_an_import_from_outside_is_refused(form):
    write("../out.json", GUARD)
    write("guard/main.jsonnet", "local text = |||\n  it's\n|||;\nimport " + form.format(Path("../out.json").resolve()))
    os.symlink("../../out.json", "guard/link.txt")
    report = judged()
    assert not report.findings
    assert "guard/main.jsonnet:4" in [str(entry.location) for entry in report.unread]


def test_a_missing_tool_is_listed(monkeypatch):
    write("guard/main.jsonnet", GUARD)
    judged()
    monkeypatch.setenv("PATH", "")
    (entry,) = checked().unread
    assert entry.shows_gate
    assert "install jsonnet" in entry.advice


@pytest.fixture
def two_programs(monkeypatch):
    """Neither is evaluated until the other has started too."""
    both, run = threading.Barrier(2, timeout=60), stage._run

    def when_both_have_started(own):
        both.wait()
        return run(own)

    monkeypatch.setattr(stage, "_run", when_both_have_started)
    write("apps/guard/main.jsonnet", GUARD)
    write("apps/broken/main.jsonnet", "error 'no'")


def test_the_applications_of_a_set_are_evaluated_at_the_same_time(two_programs):
    application = argo("{{name}}", path="apps/{{name}}")
    spec = {"generators": [{"list": {"elements": [{"name": "broken"}, {"name": "guard"}]}}], "template": application}
    write("set.yaml", obj("argoproj.io/v1alpha1", "ApplicationSet", "apps", "argocd", spec=spec))
    commit_all("https://example.com/fleet.git")
    report = checked()
    assert verdicts(report) == [("error", "guard", "apps/guard/main.jsonnet")]
    assert [entry.location.path for entry in report.unread] == ["apps/broken/main.jsonnet"]


@pytest.mark.parametrize("other_file", ["clusters/prod/apps.yaml", "clusters/test/apps.yaml"])
def test_separate_applications_are_evaluated_at_the_same_time(two_programs, other_file):
    files = {"clusters/prod/apps.yaml": [argo("guard", path="apps/guard")]}
    files.setdefault(other_file, []).append(argo("broken", path="apps/broken"))
    for path, applications in files.items():
        write(path, *applications)
    commit_all("https://example.com/fleet.git")
    report = checked()
    assert verdicts(report) == [("error", "guard", "apps/guard/main.jsonnet", "prod")]
    assert [entry.location.path for entry in report.unread] == ["apps/broken/main.jsonnet"]


def test_an_application_that_two_clusters_wait_for_is_read_once(monkeypatch):
    readings, results = [], jsonnet._results
    monkeypatch.setattr(jsonnet, "_results", lambda *given: readings.append(None) or results(*given))
    write("guard/main.jsonnet", GUARD)
    write("shared/app.yaml", argo("guard", path="guard"))
    for cluster in ("prod", "test"):
        write(f"clusters/{cluster}/root.yaml", argo("root", path="shared"))
    commit_all("https://example.com/fleet.git")
    assert verdicts(vaplint.check()) == [("error", "guard", "guard/main.jsonnet", "prod", "test")]
    assert len(readings) == 1
