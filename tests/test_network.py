"""--allow-network, with the real helm and git against servers on loopback and repositories on disk."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.charts import FAIL, TO_FAIL, chart_files, helm_release, parent
from tests.servers import basic
from tests.support import (
    binding,
    checked,
    cli,
    constraint,
    flux,
    git,
    kustomize,
    need,
    obj,
    policy,
    release,
    template,
    text_of,
    verdicts,
    write,
)

SYNC = "repo/clusters/prod/sync.yaml"
ERROR = [("error", "guard", SYNC, "prod")]
KINDS = pytest.mark.parametrize("kind", ["url", "registry"])


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    need("helm", "kustomize", "git")
    for name in [name for name in os.environ if name.startswith("HELM_")]:
        monkeypatch.delenv(name)
    for name in ("HELM_CONFIG_HOME", "HELM_DATA_HOME", "DOCKER_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))


def cache():
    return Path(os.environ["XDG_CACHE_HOME"], "vaplint")


def source(kind, name, **spec):
    return obj("source.toolkit.fluxcd.io/v1", kind, name, "flux-system", spec=spec)


def deploy(url, version="1.0.0", *others, chart="guard", spec=None, **values):
    own = release(version, chart, spec, **values)
    write(SYNC, source("HelmRepository", chart, url=url), own, *others)


def online():
    return checked("repo", allow_network=True)


def failures(report):
    return [(e.location.path, e.broken) for e in report.unread if "was not pulled" in e.reason]


def publish_commit(message="files"):
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", message]):
        git("-C", "other", *arguments)
    return Path("other").absolute().as_uri()


@KINDS
def test_a_chart_is_pulled_once_and_then_used_offline(server, kind):
    server.publish(chart_files())
    deploy(getattr(server, kind), **FAIL)
    assert (verdicts(checked("repo")), server.requests, cache().exists()) == ([], [], False)
    report = online()
    assert (verdicts(report), report.unread) == (ERROR, ())
    server.stop()
    assert checked("repo") == online() == report
    assert "-cache" not in cli("check", "repo", "--format", "json").stdout
    assert all(path.stat().st_mode & 0o077 == 0 for path in (cache(), *cache().rglob("*")))
    deploy(getattr(server, kind))
    assert verdicts(checked("repo")) == []


@KINDS
def test_a_range_is_resolved_again_only_with_the_flag(server, kind):
    server.publish(chart_files("Ignore"))
    server.publish(chart_files("Ignore"), "2.0.0")
    deploy(getattr(server, kind), "1.x")
    assert verdicts(online()) == []
    server.publish(chart_files("Fail"), "1.1.0")
    server.requests.clear()
    assert (verdicts(checked("repo")), server.requests) == ([], [])
    assert verdicts(online()) == ERROR
    assert "version 1.1.0, to which 1.x resolved" in cli("check", "repo", "--format", "json").stdout
    server.stop()
    stale = online()
    assert (verdicts(stale), failures(stale)) == (ERROR, [(SYNC, False)])


@KINDS
@pytest.mark.parametrize("fault", ["version", "cut"])
def test_a_failed_pull_is_listed_and_the_rest_is_judged(server, kind, fault):
    archive = server.publish(chart_files("Fail"))
    server.cut = {archive} if fault == "cut" else set()
    deploy(getattr(server, kind), "1.0.0" if fault == "cut" else "9.0.0", policy("own"), binding("own"))
    report = online()
    assert (verdicts(report), failures(report)) == ([("error", "own", SYNC, "prod")], [(SYNC, False)])
    assert not list(cache().glob("*/*"))


def test_a_damaged_archive_is_neither_kept_nor_used(server):
    archive = server.publish(chart_files("Fail"))
    server.files["/guard-1.0.0.tgz"] = archive[:-4]
    deploy(server.url)
    assert failures(online()) == [(SYNC, False)]
    server.files["/guard-1.0.0.tgz"] = archive
    assert verdicts(online()) == ERROR
    next(cache().glob("contents/*")).write_bytes(b"")
    assert [entry.advice for entry in checked("repo").unread] == ["pass --allow-network"]
    assert verdicts(online()) == ERROR


@KINDS
def test_the_credentials_of_helm_are_used(server, kind):
    server.publish(chart_files("Fail"))
    server.password = "first-password"
    add = ["helm", "repo", "add", "mine", server.url, "--username=me", "--password=first-password"]
    subprocess.run(add, check=True, capture_output=True)
    write("settings/registry/config.json", json.dumps({"auths": {server.host: {"auth": basic("first-password")}}}))
    deploy(getattr(server, kind))
    server.password = "another"
    refused = online()
    assert (verdicts(refused), failures(refused)) == ([], [(SYNC, False)])
    server.password = "first-password"
    assert verdicts(online()) == ERROR


def test_a_password_in_a_url_is_neither_printed_nor_kept(server):
    server.publish(chart_files("Fail"))
    deploy(f"http://me:hunter2@{server.host}")
    server.password = "another"
    assert failures(report := online())
    assert "hunter2" not in str(report.unread)
    server.password = "hunter2"
    assert verdicts(online()) == ERROR
    assert not [p for p in cache().rglob("*") if "hunter2" in p.name or (p.is_file() and b"hunter2" in p.read_bytes())]


def test_a_finding_is_at_the_release_or_its_value(server):
    server.publish(chart_files())
    deploy(server.url, **FAIL)
    (finding,) = online().findings
    assert Path(SYNC).read_text().splitlines()[finding.location.line - 1].strip() in ("mode: Fail", "version: 1.0.0")


def test_post_renderers_reach_a_pulled_chart(server):
    server.publish(chart_files())
    deploy(server.url, spec={"postRenderers": [{"kustomize": {"patches": [TO_FAIL]}}]})
    assert verdicts(online()) == ERROR


def test_an_archive_url(server):
    server.publish(chart_files("Fail"))
    del server.files["/index.yaml"]
    write(SYNC, obj("helm.cattle.io/v1", "HelmChart", "guard", spec={"chart": f"{server.url}/guard-1.0.0.tgz"}))
    assert verdicts(online()) == ERROR


def test_patches_reach_the_chart_of_a_kustomization(server):
    server.publish(chart_files())
    charts = [{"name": "guard", "repo": server.url, "version": "1.0.0"}]
    kustomize("repo/clusters/prod", helmCharts=charts, patches=[TO_FAIL])
    assert verdicts(online()) == [("error", "guard", "repo/clusters/prod/kustomization.yaml", "prod")]


def test_the_dependencies_of_an_umbrella_chart(server):
    server.publish(chart_files())
    server.publish({"templates/policy.yaml": ""}, "1.1.0")
    server.publish({"templates/_name.tpl": '{{ define "lib.name" }}settings{{ end }}'}, name="lib", type="library")
    parent(
        {"name": "guard", "version": "1.x", "repository": server.url},
        {"name": "lib", "version": "1.0.0", "repository": server.registry},
    )
    write("charts/top/Chart.lock", {"dependencies": [{"name": "guard", "version": "1.0.0"}]})
    write(
        "charts/top/templates/own.yaml",
        'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ include "lib.name" . }} }',
    )
    write("clusters/prod/sync.yaml", helm_release("./charts/top", values={"guard": FAIL}))
    report = checked(allow_network=True)
    assert ([(f.severity, f.gate.name, *f.clusters) for f in report.findings], report.unread) == (
        [("error", "guard", "prod")],
        (),
    )
    assert report.findings[0].location.path in ("charts/top/Chart.yaml", "clusters/prod/sync.yaml")
    server.stop()
    assert checked() == report


def test_the_model_stands_in_for_a_chart_that_was_not_pulled(server):
    deploy(server.url, "3.22.0", template(), constraint(), chart="gatekeeper")
    report = online()
    assert verdicts(report) == verdicts(checked("repo")) != []
    assert failures(report) == [(SYNC, False)]


def test_a_base_follows_its_branch_only_with_the_flag():
    write("other/base/policy.yaml", policy(failurePolicy="Ignore"), binding())
    kustomize("other/base", "policy.yaml")
    kustomize("other/top", "../base")
    kustomize("repo/clusters/prod", f"{publish_commit()}//top?ref=main")
    assert (verdicts(report := online()), report.unread) == ([], ())
    kustomize("other/top", "../base", patches=[TO_FAIL])
    publish_commit()
    assert verdicts(checked("repo")) == []
    assert verdicts(report := online()) == [("error", "guard", "repo/clusters/prod/kustomization.yaml", "prod")]
    Path("other").rename("gone")
    assert checked("repo") == report
    assert "-cache" not in cli("check", "repo", "--format", "json").stdout


def test_a_pulled_base_reads_no_file_of_this_machine():
    write("private.yaml", policy(), binding())
    kustomize("other", str(Path("private.yaml").absolute()))
    kustomize("repo", publish_commit())
    report = online()
    assert (verdicts(report), [e.location.path for e in report.unread]) == ([], ["repo/kustomization.yaml"])


@pytest.mark.parametrize("cut", [False, True])
def test_a_remote_file(server, cut):
    server.files["/all.yaml"] = text_of(policy(), binding()).encode()
    server.cut = set(server.files.values()) if cut else set()
    kustomize("repo/clusters/prod", f"{server.url}/all.yaml")
    report, path = online(), "repo/clusters/prod/kustomization.yaml"
    assert (verdicts(report), failures(report)) == (
        ([], [(path, False)]) if cut else ([("error", "guard", path, "prod")], [])
    )


@pytest.mark.parametrize("ref", [{"branch": "main"}, {"tag": "v1.2.0"}, {"semver": "^1.0.0"}])
def test_a_path_of_another_repository(ref):
    write("other/policies/all.yaml", policy(failurePolicy="Ignore"), binding())
    url = publish_commit()
    git("-C", "other", "tag", "v1.2.0")
    write(SYNC, source("GitRepository", "other", url=url, ref=ref), flux("p", "./policies", "other", patches=[TO_FAIL]))
    assert verdicts(online()) == ERROR


def test_fix_says_which_object_of_a_pulled_chart_to_change(server):
    server.publish(chart_files("Fail"))
    deploy(server.url)
    online()
    assert f"of the ValidatingAdmissionPolicy guard, which the chart at {SYNC}:" in cli("fix", "repo").stderr
