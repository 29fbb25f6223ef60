"""Syntax errors in what is no gate, and yet decides a verdict."""

import pytest

from tests.support import (
    OCM,
    argo,
    behind,
    checked,
    cli,
    local_chart,
    need,
    obj,
    switched_chart,
    text_of,
    unreached_hazard,
    webhook,
    workload,
    write,
)

CLUSTER = obj("v1", "Secret", "prod", "argocd", {"argocd.argoproj.io/secret-type": "cluster"})
COMPANIONS = [
    obj("helm.cattle.io/v1", "HelmChartConfig", "gatekeeper"),
    obj("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "apps"),
    obj("fluxcd.controlplane.io/v1", "ResourceSetInputProvider", "tenant"),
    obj(OCM, "PlacementBinding", "enforce"),
    obj(OCM, "PolicySet", "all"),
    obj("v1", "ConfigMap", "overrides", data={"values.yaml": "guard: true"}),
    CLUSTER,
]


def unread_with(item, fault):
    write("a.yaml", obj("v1", "Namespace", "apps"))
    write("b.yaml", text_of(item) + fault)
    return [(entry.location.path, entry.broken) for entry in checked().unread]


@pytest.mark.parametrize("item", COMPANIONS, ids=lambda item: item["kind"])
@pytest.mark.parametrize(("fault", "is_broken"), [("spec: [\n", True), ("{{ if .Values.on }}\nspec: {}\n", False)])
def test_one_that_does_not_parse_is_reported(item, fault, is_broken):
    assert unread_with(item, fault) == [("b.yaml", is_broken)]


@pytest.mark.parametrize(
    "item", [obj("v1", "Secret", "token"), obj("v1", "ConfigMap", "a"), obj("example.com/v1", "PolicySet", "all")]
)
def test_a_namesake_that_does_not_parse_is_unrelated(item):
    assert unread_with(item, "spec: [\n") == []


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
@pytest.mark.parametrize("value", ["hunter2: x: y", "*hunter2", "!hunter2 x", '"hunter2\\q"', "@hunter2"])
def test_the_fault_of_a_secret_shows_none_of_its_data(form, value):
    write("a.yaml", text_of(CLUSTER) + f"stringData:\n  config: {value}\n", obj("v1", "Namespace", "apps"))
    assert "hunter2" not in cli("check", "--format", form).output


def syntax_errors():
    return [(entry.location.path, entry.broken) for entry in checked().unread if "invalid YAML" in entry.reason]


@pytest.mark.parametrize(("image", "expected"), [("calico/node", [("b.yaml", True)]), ("example/logs", [])])
def test_the_pod_network_matters_to_a_webhook(image, expected):
    write("a.yaml", webhook())
    write("b.yaml", text_of(workload("agent", "kube-system", image, "DaemonSet")) + "@ [\n")
    assert syntax_errors() == expected


@pytest.mark.parametrize("has_other_deployer", [True, False])
def test_a_deployer_in_a_charts_folder_is_not_taken_for_its_data(has_other_deployer):
    need("helm")
    if has_other_deployer:
        unreached_hazard()
    switched_chart("chart")
    write("chart/app.yaml", text_of(argo("guard", path="chart")) + "@ [\n")
    assert syntax_errors() == [("chart/app.yaml", False)]


def test_the_values_that_switch_a_deployer_on_are_reported():
    need("helm")
    unreached_hazard()
    local_chart("apps", behind(".Values.guard", text_of(argo("guard", path="guard"))), {"guard": False})
    write("apps/values-prod.yaml", "guard: true\n@ [\n")
    assert syntax_errors() == [("apps/values-prod.yaml", False)]


@pytest.mark.parametrize("path", ["guard/strict.yaml", "guard/envs/prod/common.yaml", "envs/prod/guard.yaml"])
@pytest.mark.parametrize(("key", "is_values"), [("guard", True), ("unrelated", False)])
def test_a_file_is_told_for_a_charts_values_by_the_keys_in_its_text(path, key, is_values):
    need("helm")
    switched_chart("guard")
    write(path, f"{key}: true\n@ [\n")
    assert syntax_errors() == [(path, True)] * is_values


@pytest.mark.parametrize("path", ["guard/prod.yaml", "envs/prod.yaml", "guard/prod.json"])
@pytest.mark.parametrize(
    ("text", "is_values"),
    [
        ("{guard: true", True),
        ('# For production.\n{"name": {"a": "}", "b": 1, "c": 2}, "guard": true,, }', True),
        ("{unrelated: {guard: true}", False),
    ],
)
def test_a_mapping_in_braces_is_told_by_its_outer_keys(path, text, is_values):
    need("helm")
    switched_chart("guard")
    write(path, text)
    assert [entry.location.path for entry in checked().unread] == [path] * is_values


def test_a_helmfile_in_braces():
    need("helm")
    switched_chart("guard")
    write("prod.yaml", "{releases: [{name: guard, chart: ./guard, values: [{guard: true}]}")
    assert syntax_errors() == [("prod.yaml", False)]
