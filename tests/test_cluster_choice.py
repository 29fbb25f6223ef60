"""Which clusters a repository has, what each gets, and how far doubt reaches."""

import pytest

from tests.support import (
    argo,
    binding,
    checked,
    commit_all,
    flux,
    git,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    text_of,
    verdicts,
    write,
)

FROM_SECRET = [{"kind": "Secret", "name": "absent"}]


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm", "git")


def part(folder, *objects):
    write(f"{folder}/all.yaml", *(objects or [obj("v1", "ConfigMap", "a")]))
    kustomize(folder, "all.yaml")


def hazard(name="guard"):
    return policy(name), binding(name)


def test_overlays_of_one_name_do_not_overwrite_each_other():
    for app in ("first", "second"):
        part(f"apps/{app}/base")
        for site in ("east", "west"):
            folder = f"apps/{app}/production/{site}"
            write(f"{folder}/own.yaml", *(hazard(app) if site == "east" else [obj("v1", "ConfigMap", "b")]))
            kustomize(folder, "../../base", "own.yaml")
    assert verdicts(checked()) == [
        ("error", app, f"apps/{app}/production/east/own.yaml", "production/east") for app in ("first", "second")
    ]


@pytest.mark.parametrize("count", [8, 9])
def test_the_number_of_overlays_changes_no_verdict(count):
    write("policies/guard.yaml", policy())
    for number in range(1, count):
        part(f"overlays/site{number}")
    part("overlays/site0", binding())
    assert verdicts(checked()) == [("error", "guard", "policies/guard.yaml", "site0")]


@pytest.mark.parametrize("folder", ["test/suite/allow_non_prod", "vendor/tool/overlays/sample"])
def test_a_fixture_or_a_vendored_overlay_is_no_cluster(folder):
    part("infra", *hazard())
    write("clusters/edge/sync.yaml", flux("infra", "./infra"))
    kustomize(folder, "../" * (folder.count("/") + 1) + "infra")
    report = checked()
    assert verdicts(report) == [("error", "guard", "infra/all.yaml", "edge")]
    assert [cluster.name for cluster in report.clusters] == ["edge"]


def test_what_no_deployer_applies_is_a_warning_unless_an_unfollowed_one_may():
    part("infra")
    part("extra", *hazard())
    write("clusters/edge/sync.yaml", flux("infra", "./infra"))
    report = checked()
    assert verdicts(report) == [("warning", "guard", "extra/all.yaml", "extra (not applied)")]
    assert [entry.location.path for entry in report.not_applied] == ["extra/all.yaml"]
    write(
        "clusters/edge/root.yaml", obj("configsync.gke.io/v1beta1", "RootSync", "all", spec={"git": {"dir": "extra"}})
    )
    report = checked()
    assert (verdicts(report), report.not_applied) == ([("error", "guard", "extra/all.yaml", "extra")], ())


def test_the_config_entry_of_a_destination_wins_over_that_of_its_hub():
    part("infra", *hazard())
    write("hub/apps.yaml", *(argo(name, {"name": name}, path="infra") for name in ("east", "west")))
    write("east/a.yaml", obj("v1", "ConfigMap", "a"))
    versions = {"hub": "1.32", "east": "1.34"}
    clusters = [{"name": name, "paths": [name], "kubernetes_version": version} for name, version in versions.items()]
    write(".vaplint.yaml", {"version": 1, "clusters": clusters})
    report = checked()
    assert {c.name: c.kubernetes_version for c in report.clusters} == {"east": "1.34", "west": "1.32"}


def test_a_git_worktree_knows_the_remotes_of_its_checkout(monkeypatch):
    part("main/infra", *hazard())
    other = argo("b", {"name": "west"}, path="infra", repoURL="https://example.com/other.git")
    write("main/apps.yaml", argo("a", {"name": "east"}, path="infra"), other)
    monkeypatch.chdir("main")
    commit_all("https://example.com/fleet.git")
    git("worktree", "add", "../tree")
    monkeypatch.chdir("../tree")
    assert verdicts(checked()) == [("error", "guard", "infra/all.yaml", "east")]


def test_unknown_values_weaken_only_the_findings_of_their_own_chart():
    part("infra", *hazard())
    text = text_of(policy("unsure", failurePolicy="MODE"), binding("unsure")).replace("MODE", "{{ .Values.mode }}")
    local_chart("charts/unsure", text, {"mode": "Fail"})
    write("clusters/a/sync.yaml", flux("infra", "./infra"), local_release("charts/unsure", valuesFrom=FROM_SECRET))
    assert verdicts(checked()) == [
        ("error", "guard", "infra/all.yaml", "a"),
        ("warning", "unsure", "charts/unsure/templates/all.yaml", "a"),
    ]


def test_a_chart_with_no_gate_that_does_not_render_changes_no_verdict():
    part("infra", *hazard())
    local_chart("charts/shop", text_of(obj("v1", "Service", "NAME")).replace("NAME", '{{ required "a" .Values.a }}'))
    write("clusters/a/sync.yaml", flux("infra", "./infra"), local_release("charts/shop"))
    report = checked()
    assert (verdicts(report), report.exit_code()) == ([("error", "guard", "infra/all.yaml", "a")], 1)


def test_a_patch_that_turns_an_object_into_a_gate_is_rendered():
    drafts = [item | {"apiVersion": "example.com/v1", "kind": f"Draft{n}"} for n, item in enumerate(hazard())]
    write("app/all.yaml", *drafts)
    patches = [
        {
            "target": {"kind": f"Draft{number}"},
            "patch": text_of(
                [{"op": "replace", "path": f"/{key}", "value": item[key]} for key in ("apiVersion", "kind")]
            ),
        }
        for number, item in enumerate(hazard())
    ]
    kustomize("app", "all.yaml", patches=patches)
    ((severity, gate, path, *_),) = verdicts(checked())
    assert (severity, gate, path.partition("/")[0]) == ("error", "guard", "app")


def test_a_chart_whose_kind_is_computed_is_rendered():
    text = text_of(*hazard()).replace("ValidatingAdmissionPolicy", '{{ print "Validating" "Admission" "Policy" }}')
    local_chart("charts/guard", text.replace("admissionregistration", '{{ print "admission" "registration" }}'))
    assert verdicts(checked()) == [("error", "guard", "charts/guard/templates/all.yaml")]


def test_a_vendored_overlay_names_no_cluster_without_a_deployer():
    write("infra/policy.yaml", policy(), binding())
    kustomize("infra", "policy.yaml")
    kustomize("overlays/prod", "../../infra")
    kustomize("vendor/overlays/sample", "../../../infra")
    assert [f.clusters for f in checked().findings] == [("prod", "vendor/overlays/sample")]


@pytest.mark.parametrize(("folder", "code"), [("hack/templates/app", 0), ("overlays/prod", 2)])
def test_a_kustomization_that_is_only_a_template_may_name_missing_files(folder, code):
    write("policies/policy.yaml", policy(failurePolicy="Ignore"), binding())
    kustomize(folder, "../base")
    report = checked()
    assert (report.exit_code(), [entry.reason for entry in report.unread]) == (code, ["../base does not exist"])


def test_a_finding_says_so_when_the_unnamed_cluster_shares_it_with_named_ones():
    write("guard/all.yaml", *hazard())
    write("apps.yaml", argo("here", path="guard"), argo("there", {"name": "prod"}, path="guard"))
    report = checked()
    assert verdicts(report) == [("error", "guard", "guard/all.yaml", "prod")]
    assert "the unnamed cluster is affected too; `vaplint inventory` shows what it gets" in report.findings[0].notes
    assert [link.deployer for link in report.findings[0].chain] == ["Argo CD Application argocd/there"]


@pytest.mark.parametrize("destinations", [[None], [{"name": "prod"}, {"name": "staging"}]], ids=["unnamed", "named"])
def test_a_finding_does_not_mention_the_unnamed_cluster_otherwise(destinations):
    write("guard/all.yaml", *hazard())
    write("apps.yaml", *(argo(f"app-{number}", own, path="guard") for number, own in enumerate(destinations)))
    [finding] = checked().findings
    assert not any("unnamed" in note for note in finding.notes)
