"""Repositories as they are, rendered by the real kustomize and helm."""

import shutil
import subprocess
from pathlib import Path

import pytest

import vaplint
from tests.support import (
    argo,
    binding,
    checked,
    cli,
    constraint,
    flux,
    install_fake,
    kustomize,
    need,
    obj,
    policy,
    release,
    template,
    text_of,
    webhook,
    write,
)

IGNORE = {
    "target": {"kind": "ValidatingAdmissionPolicy"},
    "patch": "- {op: add, path: /spec/failurePolicy, value: Ignore}",
}
LIBRARY = "https://github.com/open-policy-agent/gatekeeper-library"
PRIVILEGED = "K8sPSPPrivilegedContainer"
NO_VAP = {
    "target": {"kind": "ConstraintTemplate", "name": PRIVILEGED.lower()},
    "patch": "- {op: add, path: /spec/targets/0/code/0/source/generateVAP, value: false}",
}


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


def base():
    write("base/policy.yaml", policy(), binding())
    kustomize("base", "policy.yaml")


def errors(*paths, **options):
    report = checked(paths or ".", **options)
    assert not [entry for entry in report.unread if entry.broken]
    return [(str(f.location), *f.clusters) for f in report.findings if f.severity == "error"]


def chart(folder="charts/guard"):
    write(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": "guard", "version": "1.0.0"})
    write(f"{folder}/values.yaml", "mode: Fail # or Ignore\n")
    text = text_of(policy(failurePolicy="MODE"), binding()).replace("MODE", "{{ .Values.mode }}")
    write(f"{folder}/templates/policy.yaml", "{{- if true }}\n" + text + "{{- end }}\n")


def test_a_patch_clears_only_its_own_overlay_and_a_shared_finding_is_shown_once():
    base()
    kustomize("overlays/prod", "../../base", patches=[IGNORE])
    kustomize("overlays/staging", "../../base")
    kustomize("overlays/qa", "../../base")
    assert errors() == [("base/policy.yaml:9", "qa", "staging")]
    assert errors("overlays/prod") == []


def test_a_patch_can_create_the_hazard_through_a_component():
    write("base/policy.yaml", policy(failurePolicy="Ignore"), binding())
    kustomize("base", "policy.yaml")
    write("strict/patch.yaml", obj(policy()["apiVersion"], policy()["kind"], "guard", spec={"failurePolicy": "Fail"}))
    write(
        "strict/kustomization.yaml",
        {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "patches": [{"path": "patch.yaml"}]},
    )
    kustomize("east", "../base", components=["../strict"])
    kustomize("west", "../base")
    assert errors() == [("base/policy.yaml:9", "east")]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("clusters/a", "clusters/b", False),
        ("east", "west", True),
        ("apps/a/overlays/prod", "apps/b/overlays/prod", True),
        ("policies/a", "infra/b", True),
    ],
)
def test_a_binding_binds_only_in_its_own_cluster(first, second, joined):
    for folder, item in ((first, policy()), (second, binding())):
        write(f"{folder}/object.yaml", item)
        kustomize(folder, "object.yaml")
    assert bool(errors()) == joined
    assert ["another cluster" in notice.message for notice in checked().notices] == [True] * (not joined)


def test_the_config_names_clusters():
    write("east/a.yaml", policy())
    write("west/a.yaml", binding())
    write("other/a.yaml", obj("v1", "ConfigMap", "a"))
    assert errors()
    write(".vaplint.yaml", {"version": 1, "clusters": [{"name": name, "paths": [name]} for name in ("east", "west")]})
    assert errors() == []
    write(".vaplint.yaml", {"version": 1, "clusters": [{"name": "both", "paths": ["east", "west"]}]})
    assert errors() == [("east/a.yaml:9", "both")]


def test_flux_paths_patches_and_variables():
    write("base/policy.yaml", policy(failurePolicy="${MODE:=Fail}"), binding())
    from_map = {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}
    write("hop/next.yaml", flux("next", "./base", postBuild={"substitute": {"OTHER": "x"}}))
    write("clusters/default/sync.yaml", flux("hop", "./hop"), flux("self", "./clusters/default"))
    write("clusters/patched/sync.yaml", flux("a", "./base", patches=[IGNORE]))
    write(
        "clusters/mapped/sync.yaml",
        flux("a", "./base", postBuild=from_map),
        obj("v1", "ConfigMap", "vars", data={"MODE": "Ignore"}),
    )
    write("clusters/unknown/sync.yaml", flux("a", "./base", postBuild=from_map))
    found = {(finding.severity, *finding.clusters) for finding in checked().findings}
    assert found == {("error", "default"), ("warning", "unknown")}


def test_argo_applications_by_destination():
    base()
    chart()
    write("lenient.yaml", "mode: Ignore\n")
    write(
        "argo/apps.yaml",
        argo("a", {"name": "one"}, path="base"),
        argo("b", {"name": "two"}, path="base", kustomize={"patches": [IGNORE]}),
        argo("c", {"name": "three"}, path="charts/guard", helm={"valueFiles": ["../../lenient.yaml"]}),
        argo("d", {"name": "four"}, path="charts/guard"),
    )
    assert errors() == [("base/policy.yaml:9", "one"), ("charts/guard/templates/policy.yaml:10", "four")]


def test_another_repository_is_not_followed():
    write(".git/config", '[remote "origin"]\n\turl = git@example.com:team/fleet.git\n')
    write("base/binding.yaml", obj("v1", "ConfigMap", "a"))
    write(
        "apps.yaml",
        argo("a", path="base"),
        argo("b", path="base", repoURL="https://user:hunter2@example.com/other.git"),
    )
    (entry,) = checked().unread
    assert "example.com/other.git" in entry.reason
    assert "hunter2" not in entry.reason


def test_a_local_chart_with_the_values_of_its_release():
    chart()
    assert len(errors()) == 1
    source = {"chart": "./charts/guard", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
    write("clusters/a/release.yaml", release(spec={"chart": {"spec": source}}, mode="Ignore"))
    assert errors() == []


@pytest.mark.parametrize(("version", "count"), [("3.19.0", 0), ("3.20.0", 1)])
@pytest.mark.parametrize("how", ["dependency", "helmCharts", "patch"])
def test_a_chart_bump_creates_the_hazard(how, version, count):
    write("policies.yaml", template(), constraint())
    entry = {"name": "gatekeeper", "version": version}
    if how == "dependency":
        write("wrapper/Chart.yaml", {"apiVersion": "v2", "name": "w", "version": "1.0.0", "dependencies": [entry]})
    elif how == "helmCharts":
        kustomize(".", "policies.yaml", helmCharts=[entry])
    else:
        write("release.yaml", release("3.10.0"))
        patch = f"- {{op: replace, path: /spec/chart/spec/version, value: {version}}}"
        kustomize(".", "policies.yaml", "release.yaml", patches=[{"target": {"kind": "HelmRelease"}, "patch": patch}])
    assert len(errors()) == count


@pytest.mark.parametrize(("patches", "count"), [([], 1), ([NO_VAP], 0)])
@pytest.mark.parametrize("through", ["kustomize", "flux"])
def test_patches_reach_the_remote_library(through, patches, count):
    write("constraint.yaml", constraint(PRIVILEGED))
    if through == "flux":
        write(
            "library.yaml",
            flux("l", "./library", "lib", patches=patches),
            obj("source.toolkit.fluxcd.io/v1", "GitRepository", "lib", spec={"url": LIBRARY}),
        )
    else:
        kustomize(".", f"{LIBRARY}/library?ref=master", "constraint.yaml", patches=patches)
    assert len(errors()) == count
    assert not checked().unread


def test_what_is_remote_is_listed_and_the_rest_is_judged():
    base()
    write("top/patch.yaml", obj("apps/v1", "Deployment", "remote", spec={"replicas": 2}))
    write("top/charts.yaml", release("1.0.0", "podinfo"), release("1.0.0", "istiod"))
    write("top/secret.yaml", obj("v1", "Secret", "s", data={"a": "ENC[AES256]"}, sops={"mac": "ENC[x]"}))
    resources = "https://example.invalid/base", "../base", "charts.yaml", "secret.yaml"
    kustomize(
        "top", *resources, patches=[{"path": "patch.yaml"}, IGNORE], secretGenerator=[{"name": "s", "envs": [".env"]}]
    )
    report = checked()
    assert report.findings == ()
    assert [entry.advice for entry in report.unread] == ["pass --allow-network"] * 3
    assert (cli("check").exit_code, cli("check", "--strict").exit_code) == (0, 2)


def test_a_remote_base_is_fetched_only_when_allowed():
    base()
    git = ["git", "-C", "base", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "base"]):
        subprocess.run([*git, *arguments], check=True)
    kustomize("repo", Path("base").absolute().as_uri())
    assert errors("repo") == []
    assert errors("repo", allow_network=True) == [("repo/kustomization.yaml:1",)]


def test_plugins_are_never_run():
    base()
    write("base/plugin.sh", f"#!/bin/sh\ntouch {Path('ran').absolute()}\ncat\n")
    Path("base/plugin.sh").chmod(0o755)
    config = obj("example.com/v1", "Plugin", "p")
    config["metadata"]["annotations"] = {"config.kubernetes.io/function": "exec: {path: ./plugin.sh}"}
    write("base/plugin.yaml", config)
    kustomize("base", "policy.yaml", transformers=["plugin.yaml"])
    assert errors()
    assert "plugin is not run" in checked().unread[0].reason
    assert not Path("ran").exists()


def test_only_what_can_matter_is_rendered(monkeypatch):
    counting = "import os, sys\nopen('calls', 'a').write('x' * ('build' in sys.argv))"
    script = f"{counting}\nos.execv({shutil.which('kustomize')!r}, sys.argv)"
    install_fake("kustomize", script, monkeypatch)
    base()
    for number in range(5):
        write(f"apps/{number}/app.yaml", obj("networking.k8s.io/v1", "Ingress", "a"))
        kustomize(f"apps/{number}", "app.yaml")
    assert vaplint.check().exit_code() == 1
    assert Path("calls").read_text() == "x"


def test_kubectl_stands_in_for_kustomize(monkeypatch):
    need("kubectl")
    base()
    kustomize("top", "../base", patches=[IGNORE])
    Path("bin").mkdir()
    Path("bin/kubectl").symlink_to(shutil.which("kubectl"))
    monkeypatch.setenv("PATH", str(Path("bin").absolute()))
    report = checked("top")
    assert (report.findings, report.unread, report.gates) == ((), (), 1)


def test_without_a_renderer_files_are_read_as_far_as_they_go(monkeypatch):
    monkeypatch.setenv("PATH", "")
    base()
    chart()
    kustomize("overlays/plain", "../../base")
    kustomize("overlays/patched", "../../base", patches=[IGNORE])
    report = checked()
    assert {(f.severity, *f.clusters) for f in report.findings} == {("error", "plain"), ("warning", "patched")}
    assert {entry.advice for entry in report.unread} == {"install kustomize or kubectl", "install helm"}


@pytest.mark.parametrize("fault", ["patch", "ring", "yaml"])
def test_a_kustomization_that_cannot_be_built_is_broken(fault):
    base()
    if fault == "yaml":
        write("base/kustomization.yaml", "resources: [\n")
    elif fault == "ring":
        kustomize("top", "../base")
        kustomize("base", "policy.yaml", "../top")
    else:
        kustomize("base", "policy.yaml", patches=[{**IGNORE, "patch": "- {op: remove, path: /absent}"}])
    assert checked().exit_code() == 2


def test_a_file_that_no_kustomization_lists_is_mentioned_and_not_judged():
    base()
    write("base/old.yaml", webhook())
    report = checked()
    assert (report.gates, [notice.location.path for notice in report.notices]) == (1, ["base/old.yaml"])


def test_gitignore_and_excludes():
    write("ok.yaml", obj("v1", "ConfigMap", "a"))
    write("out/policy.yaml", policy(), binding())
    write("examples/policy.yaml", policy("example"), binding("example"))
    write(".gitignore", "out/\n")
    assert errors() == [("examples/policy.yaml:9",)]
    write(".vaplint.yaml", {"version": 1, "exclude": ["/examples"]})
    assert errors() == []
    assert errors("out")


def test_a_suppression_comment_survives_rendering():
    write(
        "base/policy.yaml",
        "# vaplint: ignore param-crd-at-boot the CRD is built in here\n" + text_of(policy(), binding()),
    )
    kustomize("base", "policy.yaml", commonAnnotations={"a": "b"})
    report = checked()
    assert (len(report.suppressed), report.findings, report.notices) == (1, (), ())


def test_fix_patches_an_overlay_and_leaves_a_shared_base():
    base()
    before = Path("base/policy.yaml").read_text()
    kustomize("overlays/a", "../../base")
    kustomize("overlays/b", "../../base", patches=[IGNORE])
    assert cli("fix", "--write").exit_code == 0
    assert (errors(), Path("base/policy.yaml").read_text()) == ([], before)
    assert "namespaceSelector" in Path("overlays/a/kustomization.yaml").read_text()


def test_fix_patches_the_remote_library_where_flux_applies_it():
    write(
        "all.yaml",
        constraint(PRIVILEGED),
        flux("l", "./library", "lib"),
        obj("source.toolkit.fluxcd.io/v1", "GitRepository", "lib", spec={"url": LIBRARY}),
    )
    assert cli("fix", "--write").exit_code == 0
    assert errors() == []
    assert "/spec/targets/0/code/0/source/generateVAP" in Path("all.yaml").read_text()


@pytest.mark.parametrize(
    ("flags", "changed"), [(["--strategy", "ignore"], "values.yaml"), ([], "templates/policy.yaml")]
)
def test_fix_changes_a_charts_value_or_else_its_template(flags, changed):
    chart()
    result = cli("fix", "--write", *flags)
    assert (result.exit_code, errors()) == (0, [])
    assert [line for line in result.stdout.splitlines() if line.startswith("+++")] == [f"+++ b/charts/guard/{changed}"]


def test_a_patch_for_the_output_of_a_remote_chart_breaks_no_build():
    base()
    patch = text_of(obj("policy/v1", "PodDisruptionBudget", "from-the-chart", **{"$patch": "delete"}))
    kustomize("base", "policy.yaml", helmCharts=[{"name": "podinfo"}], patches=[{"patch": patch}])
    assert errors() == [("base/policy.yaml:9",)]


def test_what_is_common_meets_only_those_of_many_overlays_that_bind_it():
    write("policies/guard.yaml", policy())
    for number in range(10):
        write(f"overlays/site{number}/a.yaml", binding() if number == 3 else obj("v1", "ConfigMap", "a"))
        kustomize(f"overlays/site{number}", "a.yaml")
    assert errors() == [("policies/guard.yaml:9", "site3")]
