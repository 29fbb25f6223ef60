"""A chart that the repository publishes, and deploys from the registry."""

import pytest

from tests.support import (
    argo,
    checked,
    cli,
    depends,
    flux,
    kustomize,
    local_chart,
    need,
    policy,
    release,
    switched_chart,
    verdicts,
    write,
)

TEMPLATE = "charts/guard/templates/all.yaml"


@pytest.fixture(autouse=True)
def _chart():
    need("helm")
    switched_chart("charts/guard")


def deploy(version, cluster="prod", spec=None, **values):
    write(f"clusters/{cluster}/sync.yaml", flux("apps", f"./apps/{cluster}"))
    write(f"apps/{cluster}/guard.yaml", release(version, "guard", spec, **values))


@pytest.mark.parametrize(
    ("version", "severity"), [("1.0.0", "error"), ("v1.0.0", "error"), ("0.9.0", "warning"), (">=1", "warning")]
)
def test_inline_values_switch_a_gate_on(version, severity):
    deploy(version, guard=True)
    deploy(version, "dev", guard=False)
    report = checked()
    assert verdicts(report) == [(severity, "guard", TEMPLATE, "prod")]
    assert {entry.reason for entry in report.unread} == {
        "the chart guard is remote, and may install webhooks or policies"
    }


def test_an_application():
    source = {"repoURL": "registry.example.com/charts", "chart": "guard", "targetRevision": "1.0.0"}
    write("app.yaml", argo("guard", **source, helm={"parameters": [{"name": "guard", "value": "true"}]}))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_a_dependency():
    depends("charts/platform", name="guard", version="1.0.0", repository="oci://registry.example.com/charts")
    write("charts/platform/values.yaml", {"guard": {"guard": True}})
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_a_helmfile():
    need("helmfile")
    write("helmfile.yaml", {"releases": [{"name": "guard", "chart": "ours/guard", "values": [{"guard": True}]}]})
    assert verdicts(checked()) == [("warning", "guard", TEMPLATE)]


def test_a_kustomization():
    need("kustomize")
    chart = {"name": "guard", "version": "1.0.0", "repo": "https://charts.example.com", "valuesInline": {"guard": True}}
    kustomize("clusters/prod", helmCharts=[chart])
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


def test_overlays_that_patch_the_values_of_one_release_are_told_apart():
    need("kustomize")
    write("base/guard.yaml", release("1.0.0", "guard", guard=False))
    kustomize("base", "guard.yaml")
    on = {"target": {"kind": "HelmRelease"}, "patch": "- {op: replace, path: /spec/values/guard, value: true}"}
    kustomize("clusters/dev", "../../base")
    kustomize("clusters/prod", "../../base", patches=[on])
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


def test_the_patches_of_the_release_count():
    need("kustomize")
    opening = "- {op: add, path: /spec/failurePolicy, value: Ignore}"
    patches = [{"target": {"kind": policy()["kind"]}, "patch": opening}]
    deploy("1.0.0", spec={"postRenderers": [{"kustomize": {"patches": patches}}]}, guard=True)
    assert verdicts(checked()) == []


def test_the_release_does_not_stand_for_the_chart():
    write("charts/guard/values.yaml", {"guard": True})
    write("release.yaml", release("1.0.0", "guard", guard=False))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_of_several_local_versions_the_deployed_one_counts():
    local_chart("old/guard", "")
    write("old/guard/Chart.yaml", {"apiVersion": "v2", "name": "guard", "version": "0.9.0"})
    deploy("1.0.0", guard=True)
    deploy("0.9.0", "dev", guard=True)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


def test_a_wrapper_does_not_stand_in_for_the_chart_that_it_wraps():
    depends("charts/guard", name="guard", version="1.0.0", repository="https://charts.example.com")
    write("charts/guard/values.yaml", {"guard": {}})
    deploy("1.0.0", guard=True)
    assert verdicts(checked()) == []


def test_charts_that_depend_on_each_other():
    switched_chart("charts/other")
    depends("charts/guard", name="other", version="1.0.0", repository="https://charts.example.com")
    depends("charts/other", name="guard", version="1.0.0", repository="https://charts.example.com")
    deploy("1.0.0", guard=True)
    assert ("error", "guard", TEMPLATE, "prod") in verdicts(checked())


def test_fix_ends_the_error():
    deploy("1.0.0", guard=True)
    cli("fix", "--write")
    assert "error" not in {finding.severity for finding in checked().findings}
