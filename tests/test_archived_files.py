"""What is listed as not read in a chart's folder is also listed when that chart is packed or pulled."""

import json
from pathlib import Path

import pytest

from tests.charts import TO_FAIL, chart_files, helm_release, packed, parent
from tests.support import checked, job_running, kustomize, need, obj, release, verdicts, write

DEPENDENCY = "charts/top/charts/guard-1.0.0.tgz"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0a1b\nsize 12\n"
READS_DATA = '{{ if contains "kind" (.Files.Get "more.txt") }}{{ .Files.Get "more.txt" }}{{ end }}'


def hook(failure_policy):
    patch = json.dumps([{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": failure_policy}])
    return job_running(f"kubectl patch validatingwebhookconfiguration guard -p '{patch}'")


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    need("helm", "kustomize")
    monkeypatch.setenv("HELM_CONFIG_HOME", str(tmp_path / "settings"))


def store(path, files):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(packed(files))


def as_dependency(files, server):
    parent({"name": "guard", "version": "1.0.0"})
    store(DEPENDENCY, files)
    return DEPENDENCY


def in_a_kustomization(files, server):
    write("charts/top/values.yaml", {"unused": True})
    kustomize(".", helmCharts=[{"name": "top", "releaseName": "top"}])
    return as_dependency(files, server)


def as_archive(files, server):
    store("guard-1.0.0.tgz", files)
    write("sync.yaml", helm_release("./guard-1.0.0.tgz"))
    return "guard-1.0.0.tgz"


def with_patches(files, server):
    as_archive(files, server)
    write("sync.yaml", helm_release("./guard-1.0.0.tgz", postRenderers=[{"kustomize": {"patches": [TO_FAIL]}}]))
    return "guard-1.0.0.tgz"


def pulled(files, server):
    server.publish(files)
    source = obj("source.toolkit.fluxcd.io/v1", "HelmRepository", "guard", "flux-system", spec={"url": server.url})
    write("sync.yaml", source, release("1.0.0", "guard"))
    return "sync.yaml"


def as_pulled_dependency(files, server):
    server.publish(files)
    parent({"name": "guard", "version": "1.0.0", "repository": server.url})
    return "charts/top/Chart.yaml"


@pytest.mark.parametrize(
    "deploy", [as_dependency, in_a_kustomization, as_archive, with_patches, pulled, as_pulled_dependency]
)
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            {"templates/hook.yaml": hook("Fail")},
            "in templates/hook.yaml of the chart guard, this command patches a gate's failurePolicy",
        ),
        ({"templates/hook.yaml": hook("Ignore")}, None),
        (dict.fromkeys(["templates/NOTES.txt", "templates/tests/hook.yaml", "README.md"], hook("Fail")), None),
        (
            {"templates/more.yaml": READS_DATA.replace("kind", "never"), "more.txt": hook("Fail")},
            "in more.txt of the chart guard, this command patches a gate's failurePolicy",
        ),
        (
            {"values.yaml": hook("Fail")},
            "in values.yaml of the chart guard, this command patches a gate's failurePolicy",
        ),
        (
            {"templates/more.yaml": READS_DATA, "more.txt": POINTER},
            "more.txt of the chart guard was not read: it is a Git LFS pointer",
        ),
        *(
            (
                {
                    "templates/more.yaml": READS_DATA.replace("kind", "never").replace("more.txt", name),
                    name: hook("Fail"),
                },
                f"in {name} of the chart guard, this command patches a gate's failurePolicy",
            )
            for name in ("crds/run.txt", "files/crds/run.txt")
        ),
        ({"logo.png": POINTER}, None),
        (
            {"templates/hook.yaml": job_running("helm install kyverno kyverno/kyverno")},
            "in templates/hook.yaml of the chart guard, this helm command installs the chart kyverno, "
            "which may have webhooks or policies",
        ),
        ({"templates/_help.tpl": "{{/* helm install kyverno kyverno/kyverno */}}"}, None),
    ],
)
def test_a_hook_or_withheld_data(server, deploy, files, reason):
    path = deploy(chart_files("Fail") | files, server)
    report = checked(allow_network=True)
    assert [(entry.location.path, entry.reason) for entry in report.unread] == ([(path, reason)] if reason else [])
    assert [verdict[:2] for verdict in verdicts(report)] == [("error", "guard")]


def test_a_chart_that_is_not_rendered_is_searched_too(server):
    as_archive({"Chart.yaml": chart_files()["Chart.yaml"], "templates/hook.yaml": hook("Fail")}, server)
    assert [(entry.location.path, entry.shows_gate) for entry in checked().unread] == [("guard-1.0.0.tgz", True)]
