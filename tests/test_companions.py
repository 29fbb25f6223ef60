"""Syntax errors in the objects that change what a deployer applies."""

import pytest

from tests.support import checked, cli, obj, text_of, write

OCM = "policy.open-cluster-management.io/v1"
CLUSTER = obj("v1", "Secret", "prod", "argocd", {"argocd.argoproj.io/secret-type": "cluster"})
COMPANIONS = [
    obj("helm.cattle.io/v1", "HelmChartConfig", "gatekeeper"),
    obj("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "apps"),
    obj("fluxcd.controlplane.io/v1", "ResourceSetInputProvider", "tenant"),
    obj(OCM, "PlacementBinding", "enforce"),
    obj(OCM, "PolicySet", "all"),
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


@pytest.mark.parametrize("item", [obj("v1", "Secret", "token"), obj("example.com/v1", "PolicySet", "all")])
def test_a_namesake_that_does_not_parse_is_unrelated(item):
    assert unread_with(item, "spec: [\n") == []


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
@pytest.mark.parametrize("value", ["hunter2: x: y", "*hunter2", "!hunter2 x", '"hunter2\\q"', "@hunter2"])
def test_the_fault_of_a_secret_shows_none_of_its_data(form, value):
    write("a.yaml", text_of(CLUSTER) + f"stringData:\n  config: {value}\n", obj("v1", "Namespace", "apps"))
    assert "hunter2" not in cli("check", "--format", form).output
