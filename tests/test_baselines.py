"""Stored baselines keep accepting what they recorded, and nothing worse."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, argo, binding, checked, cli, git, need, policy, verdicts, write

STORED = ROOT / "tests" / "stored"


def copy(folder):
    shutil.copytree(STORED / folder, ".", dirs_exist_ok=True)
    return json.loads(Path("baseline.json").read_text())


def is_accepted(baseline):
    Path("baseline.json").write_text(json.dumps(baseline))
    report = checked(baseline="baseline.json")
    assert report.findings or report.suppressed
    return not report.findings


@pytest.mark.parametrize("name", ["two-deployers", "fixture-folder", "not-applied"])
def test_only_version_1_follows_a_cluster_to_its_new_name(name):
    """Release 0ecd1fa wrote these baselines."""
    baseline = copy(f"v1/renamed/{name}")
    (finding,) = checked().findings
    assert {entry["cluster"] for entry in baseline["findings"]}.isdisjoint(finding.clusters or [""])
    assert (baseline["version"], is_accepted(baseline)) == (1, True)
    assert not is_accepted(baseline | {"version": 2})


@pytest.mark.parametrize("version", [2, 3, 8])
def test_a_stored_baseline_still_opens(version):
    baseline = copy(f"v{version}")
    assert (baseline["version"], is_accepted(baseline)) == (version, True)
    cli("check", "--write-baseline", "new.json")
    assert json.loads(Path("new.json").read_text())["version"] == 23


def test_only_an_older_baseline_lets_the_entry_of_a_test_accept_what_it_includes():
    """Release c46b0f4 wrote this baseline."""
    need("kustomize")
    baseline = copy("v3-example")
    assert {entry["cluster"] for entry in baseline["findings"]} == {"test/e2e"}
    assert (baseline["version"], is_accepted(baseline)) == (3, True)
    assert not is_accepted(baseline | {"version": 4})
    shutil.copytree("deploy", "other")
    assert not is_accepted(baseline)
    assert [finding.clusters for finding in checked(baseline="baseline.json").findings] == [("other",)]


def test_the_name_of_a_cluster_that_is_not_applied_does_not_count_the_others():
    """Release 77d48c5 wrote this baseline."""
    need("helm")
    baseline = copy("v4-numbered")
    assert {entry["cluster"] for entry in baseline["findings"]} == {"(not applied) (2)"}
    assert [finding.clusters for finding in checked().findings] == [("(not applied)",)]
    assert (baseline["version"], is_accepted(baseline)) == (4, True)
    assert not is_accepted(baseline | {"version": 5})


def test_only_an_older_baseline_accepts_a_charts_finding_in_the_cluster_of_values_near_it():
    """Release 77d48c5 wrote this baseline."""
    need("helm")
    baseline = copy("v4-environment")
    assert (baseline["version"], is_accepted(baseline)) == (4, True)
    assert not is_accepted(baseline | {"version": 5})
    shutil.copy("envs/prod.yaml", "chart/values-staging.yaml")
    assert not is_accepted(baseline)
    assert [finding.clusters for finding in checked(baseline="baseline.json").findings] == [("staging",)]


def test_an_older_baseline_accepts_a_charts_defaults_once_such_values_take_their_cluster():
    need("helm")
    baseline = copy("v4-environment")
    shutil.copytree(STORED / "v4-numbered" / "apps", "envs/prod")
    baseline["findings"][0]["cluster"] = "prod"
    assert is_accepted(baseline)
    assert not is_accepted(baseline | {"version": 5})


@pytest.mark.parametrize(
    ("path", "text", "is_new"),
    [
        ("envs/qa.json", '{"guard": true}', False),
        ("envs/common.yaml", "guard: true", False),
        ("envs/qa.yaml", "guard: true", True),
    ],
)
def test_a_baseline_of_version_5_accepts_its_finding_with_values_that_it_could_not_know(path, text, is_new):
    """Release ef488c0 wrote this baseline for the files of v4-environment."""
    need("helm")
    copy("v4-environment")
    baseline = copy("v5-environment")
    assert (baseline["version"], is_accepted(baseline)) == (5, True)
    Path(path).write_text(text)
    assert is_accepted(baseline) != is_new
    assert not is_accepted(baseline | {"version": 6})


def test_a_baseline_of_version_5_accepts_a_gate_on_the_requests_that_a_tests_distribution_hid():
    """Release ef488c0 wrote this baseline, and took the cluster for OpenShift."""
    baseline = copy("v5-fixture")
    recorded = {name for entry in baseline["findings"] for name in entry["blocked"]}
    today = {f"{b.request.profile}/{b.request.id}" for finding in checked().findings for b in finding.blocked}
    assert "kubernetes/scheduler-lease" in today - recorded
    assert (baseline["version"], is_accepted(baseline)) == (5, True)
    assert not is_accepted(baseline | {"version": 6})
    assert not is_accepted(baseline | {"findings": [entry | {"severity": "warning"} for entry in baseline["findings"]]})
    path = Path("deploy/guard.yaml")
    path.write_text(path.read_text().replace("[leases]", "[leases, nodes]"))
    assert not is_accepted(baseline)


def test_a_baseline_of_version_6_accepts_its_finding_outside_the_cluster_of_values_that_the_chart_hands_on():
    """Release 865f74e wrote this baseline."""
    need("helm")
    baseline = copy("v6-handed-on")
    assert {entry["cluster"] for entry in baseline["findings"]} == {"loki-prod", "tempo-prod"}
    assert (baseline["version"], is_accepted(baseline)) == (6, True)
    assert not is_accepted(baseline | {"version": 7})
    Path("chart/tempo-values-prod.yaml").unlink()
    Path("logs/loki-values-prod.yaml").unlink()
    assert not is_accepted(baseline)


def test_a_baseline_of_version_6_accepts_what_is_not_applied_under_the_name_that_such_values_gave_it():
    need("helm")
    baseline = copy("v6-handed-on")
    write("apps/chart.yaml", argo("chart", path="chart", helm={"valuesObject": {"guard": False}}))
    write("other/guard.yaml", policy(), binding())
    assert verdicts(checked()) == [("warning", "guard", "other/guard.yaml", "(not applied)")]
    baseline["findings"][0]["cluster"] = "tempo-prod (not applied)"
    assert is_accepted(baseline)
    assert not is_accepted(baseline | {"version": 7})


def test_a_baseline_of_version_7_accepts_its_finding_with_shared_values_that_only_a_deployer_reads():
    """Release 9694829 wrote this baseline."""
    need("helm")
    baseline = copy("v7-app-of-apps")
    assert verdicts(checked()) == [("error", "guard", "guard/templates/all.yaml", "prod", "prod (with shared values)")]
    assert (baseline["version"], is_accepted(baseline)) == (7, True)
    assert not is_accepted(baseline | {"version": 8})


@pytest.mark.parametrize(("path", "is_new"), [("values/east.yaml", False), ("envs/qa.yaml", True)])
def test_a_baseline_of_version_7_accepts_its_finding_with_values_that_it_could_not_know(path, is_new):
    need("helm")
    baseline = copy("v7-app-of-apps")
    Path("apps/values-common.yaml").unlink()
    write(path, {"enforce": True})
    assert is_accepted(baseline) != is_new
    assert not is_accepted(baseline | {"version": 8})


@pytest.mark.parametrize(
    ("name", "version", "path"),
    [
        ("v8-bundle", 8, "app/templates/all.yaml"),  # release 3aaf6b7 wrote this baseline
        ("v9-provider", 9, "overlays/guard/all.yaml"),  # release 4c4390c this one
        ("v10-terragrunt", 10, "modules/guard/all.yaml"),  # and release 6af0499 this one
    ],
    ids=["a bundle that is a chart", "a ResourceSet's provider", "a Terragrunt unit"],
)
def test_an_older_baseline_accepts_its_finding_in_the_cluster_of_a_deployer_that_it_could_not_follow(
    name, version, path
):
    need("helm")
    baseline = copy(name)
    assert verdicts(checked()) == [("error", "guard", path, "prod")]
    assert (baseline["version"], is_accepted(baseline)) == (version, True)
    assert not is_accepted(baseline | {"version": version + 1})


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("v11-script", 11),
        ("v12-hook", 12),
        ("v13-output", 13),
        ("v14-copy", 14),
        ("v15-argument", 15),
        ("v16-branch", 16),
        ("v17-make-options", 17),
    ],
)
def test_an_older_baseline_accepts_its_warning_in_the_cluster_to_which_a_script_applies_it(name, version):
    """Releases 38baee8, 680f2f6, b0697be, b771da0, b471231, 583b471 and 7ac3318 wrote these baselines."""
    baseline = copy(name)
    assert [entry["cluster"] for entry in baseline["findings"]] == ["prod (not applied)"]
    assert verdicts(checked()) == [("warning", "guard", "bootstrap/prod/all.yaml", "prod")]
    assert (baseline["version"], is_accepted(baseline)) == (version, True)
    assert not is_accepted(baseline | {"version": 18})


@pytest.mark.parametrize(
    ("name", "version", "paths"),
    [
        ("v12-steps", 12, ["closes.yml", "installs.yml"]),
        ("v13-rendered", 13, ["closes.sh"]),
        ("v14-handed-over", 14, ["closes.sh"]),
        ("v15-recipe", 15, ["Makefile"]),
        ("v16-shorthand", 16, ["up.sh"]),
    ],
)
def test_an_older_baseline_accepts_the_one_command_that_it_knew_by_a_setting_or_a_chart(name, version, paths):
    """Releases 680f2f6, b0697be, b771da0, b471231 and 583b471 wrote these baselines."""

    def not_accepted(version):
        Path("baseline.json").write_text(json.dumps(baseline | {"version": version}))
        return [entry.location.path for entry in checked(baseline="baseline.json").unread if not entry.accepted]

    baseline = copy(name)
    assert (baseline["version"], not_accepted(version), not_accepted(17)) == (version, [], paths)
    text = Path(paths[0]).read_text()
    Path(paths[0]).write_text(text + text.removeprefix("steps:"))
    assert not_accepted(version) == paths[:1]


@pytest.mark.parametrize(("name", "version"), [("v15-matrix", 15), ("v16-narrowed", 16)])
def test_an_older_baseline_accepts_a_finding_in_what_the_values_of_a_variable_leave_out(name, version):
    """Releases b471231 and 583b471 wrote these baselines."""
    baseline = copy(name)
    assert [entry["cluster"] for entry in baseline["findings"]] == ["prod"]
    assert verdicts(checked()) == [("warning", "guard", "bootstrap/prod/all.yaml", "prod (not applied)")]
    assert (baseline["version"], is_accepted(baseline)) == (version, True)
    assert not is_accepted(baseline | {"version": 18})


@pytest.mark.parametrize(
    ("name", "folder", "before", "after"),
    [
        ("v17-artifact", ".", "prod", "prod (not applied)"),
        ("v17-part", "apps", "prod (not applied)", "prod"),
        ("v17-top-chart", "dev/guard", "dev", ""),
    ],
)
def test_a_version_17_baseline_follows_a_warning_to_its_cluster(name, folder, before, after, monkeypatch):
    """Release 7ac3318 wrote these baselines."""
    need("helm")
    shutil.copytree(STORED / name, ".", dirs_exist_ok=True)
    git("init")
    monkeypatch.chdir(folder)
    baseline = json.loads(Path("baseline.json").read_text())
    assert [entry["cluster"] for entry in baseline["findings"]] == [before]
    assert [(finding.severity, "".join(finding.clusters)) for finding in checked().findings] == [("warning", after)]
    assert (baseline["version"], is_accepted(baseline)) == (17, True)
    assert not is_accepted(baseline | {"version": 18})


@pytest.mark.parametrize(
    ("name", "top", "named", "before", "after"),
    [
        ("v18-example-cluster", ".", ".", "(not applied)", "any registered cluster"),
        ("v18-above", "clusters/home/fleet", "argocd", "home", ""),
    ],
)
def test_a_version_18_baseline_follows_a_warning_to_its_cluster(name, top, named, before, after, monkeypatch):
    """Release 07cfba2 wrote these baselines."""
    shutil.copytree(STORED / name, ".", dirs_exist_ok=True)
    monkeypatch.chdir(top)
    git("init")
    baseline = json.loads(Path("baseline.json").read_text())
    assert (baseline["version"], [entry["cluster"] for entry in baseline["findings"]]) == (18, [before])
    assert [(own.severity, "".join(own.clusters)) for own in checked(named).findings] == [("warning", after)]
    assert not checked(named, baseline="baseline.json").findings
    Path("baseline.json").write_text(json.dumps(baseline | {"version": 19}))
    assert checked(named, baseline="baseline.json").findings


@pytest.mark.parametrize(
    ("name", "before", "after", "first_without"),
    [
        ("v19-chart-secret", "(not applied)", "any registered cluster", 20),
        ("v19-read-values", "east", "east/guard.edge", 21),
        ("v19-escaped-helmfile", "east", "prod", 20),
    ],
)
def test_a_version_19_baseline_follows_a_warning_to_its_cluster(name, before, after, first_without):
    """Release a68cdb2 wrote these baselines."""
    need("helm", "helmfile")
    baseline = copy(name)
    git("init")
    assert (baseline["version"], [entry["cluster"] for entry in baseline["findings"]]) == (19, [before])
    assert any(after in own.clusters for own in checked().findings)
    assert is_accepted(baseline)
    assert not is_accepted(baseline | {"version": first_without})


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [("v20-unknown-generator", "", "any registered cluster"), ("v20-published-chart", "(not applied)", "prod")],
)
def test_a_version_20_baseline_follows_a_warning_to_a_further_cluster(name, before, after):
    """Release 828f01b wrote these baselines."""
    need("helm")
    baseline = copy(name)
    assert (baseline["version"], [entry["cluster"] for entry in baseline["findings"]]) == (20, [before])
    assert any(after in own.clusters for own in checked().findings)
    assert is_accepted(baseline)
    assert not is_accepted(baseline | {"version": 21})


def test_a_version_21_baseline_follows_a_warning_to_the_cluster_of_a_plugin():
    """Release ccd33a8 wrote this baseline, with other words for the plugin."""
    need("helm")
    baseline = copy("v21-plugin")
    assert (baseline["version"], [entry["cluster"] for entry in baseline["findings"]]) == (21, ["edge (not applied)"])
    assert [own.clusters for own in checked().findings] == [("prod",)]
    assert [(entry.reason[:22], entry.accepted) for entry in checked(baseline="baseline.json").unread] == [
        ("this plugin is not run", True)
    ]
    assert is_accepted(baseline)
    assert not is_accepted(baseline | {"version": 22})


def test_a_version_22_baseline_follows_a_warning_to_the_cluster_of_a_policy_gen_template():
    """Release 6dfb7d2 wrote this baseline."""
    need("kustomize")
    baseline = copy("v22-source-crs")
    assert (baseline["version"], [entry["cluster"] for entry in baseline["findings"]]) == (22, ["(not applied)"])
    assert [own.clusters for own in checked().findings] == [()]
    assert is_accepted(baseline)
    assert not is_accepted(baseline | {"version": 23})


@pytest.mark.parametrize(("version", "is_covered"), [(21, True), (22, False)])
def test_a_version_21_baseline_accepts_what_its_policy_generator_leads_to(version, is_covered):
    """Release ccd33a8 wrote this baseline, when the plugin was only listed."""
    need("kustomize")
    baseline = copy("v21-generator")
    Path("baseline.json").write_text(json.dumps(baseline | {"version": version}))
    shutil.copytree("policies", "policies-new")
    write("policies/gate.jsonnet", json.dumps(policy()))
    assert {entry.location.path: entry.accepted for entry in checked(baseline="baseline.json").unread} == {
        "policies/subscription.yaml": is_covered,
        "policies/gate.jsonnet": False,
        "policies-new/subscription.yaml": False,
    }


@pytest.mark.parametrize(("version", "accepted"), [(19, [True, False]), (20, [False, False])])
def test_a_version_19_baseline_follows_one_unread_gate_from_its_template_to_its_values(version, accepted):
    """Release a68cdb2 wrote this baseline."""
    need("helm")
    baseline = copy("v19-moved-place")
    shutil.copytree("guard", "second")
    Path("baseline.json").write_text(json.dumps(baseline | {"version": version}))
    unread = checked(baseline="baseline.json").unread
    assert [own.location.path for own in unread] == ["guard/values.yaml", "second/values.yaml"]
    assert (baseline["version"], [own.accepted for own in unread]) == (19, accepted)


@pytest.mark.parametrize(("version", "accepted"), [(18, [True, True]), (19, [True, False])])
def test_an_older_baseline_accepts_each_object_of_a_template_that_it_counted_once(version, accepted):
    """Release 07cfba2 wrote this baseline."""
    need("helm")
    baseline = copy("v18-template")
    Path("baseline.json").write_text(json.dumps(baseline | {"version": version}))
    assert (baseline["version"], [own.accepted for own in checked(baseline="baseline.json").unread]) == (18, accepted)


@pytest.mark.parametrize(("version", "lines"), [(15, []), (16, [2, 3])])
def test_an_older_baseline_accepts_the_charts_that_an_accepted_playbook_installs(version, lines):
    """Release b471231 wrote this baseline."""
    baseline = copy("v15-ansible")
    Path("baseline.json").write_text(json.dumps(baseline | {"version": version}))
    new = [entry.location.line for entry in checked(baseline="baseline.json").unread if not entry.accepted]
    assert (baseline["version"], new) == (15, lines)


def test_a_stored_config_and_baseline_still_accept_their_unread_input():
    need("kustomize")
    shutil.copytree(STORED / "v3-unread", ".", dirs_exist_ok=True)
    report = checked()
    assert (report.strict, [entry.accepted for entry in report.unread]) == (True, [True, True])


def test_requests_that_came_later_leave_a_finding_accepted_and_a_wider_gate_does_not():
    """Release 0ecd1fa wrote this baseline."""
    baseline = copy("v1/more-requests")
    recorded = {name for entry in baseline["findings"] for name in entry["blocked"]}
    today = {f"{b.request.profile}/{b.request.id}" for finding in checked().findings for b in finding.blocked}
    assert today - recorded
    assert is_accepted(baseline)
    path = Path("gates.yaml")
    path.write_text(path.read_text().replace("[pods, leases]", "[pods, leases, nodes]"))
    assert not is_accepted(baseline)


@pytest.mark.parametrize("recorded", [{"severity": "warning"}, {"outcome": "window"}, {"cluster": "other"}])
def test_a_finding_that_is_worse_or_elsewhere_is_new(recorded):
    baseline = copy("v2")
    baseline["findings"][0] |= recorded
    assert not is_accepted(baseline)
