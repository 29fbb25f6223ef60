"""A plugin of kustomize is not run, and what its config names counts as applied."""

import pytest

from tests.charts import TEMPLATE, chart
from tests.support import (
    argo,
    binding,
    checked,
    deployer_of_another_folder,
    flux,
    kustomize,
    need,
    obj,
    policy,
    verdicts,
    write,
)


@pytest.fixture(autouse=True)
def _renderers():
    need("kustomize", "helm")


def generate_policies(path):
    write("policies/generator.yaml", obj("plugins.example.com/v1", "Bundle", "all", inputs=[{"path": path}]))
    kustomize("policies", generators=["generator.yaml"])


def gates():
    return [own[:3] for own in verdicts(checked())]


@pytest.mark.parametrize(
    "deployer", [None, argo("policies", path="policies"), flux("policies", "./policies", targetNamespace="own")]
)
@pytest.mark.parametrize(
    ("named", "path"),
    [("gate.yaml", "policies/gate.yaml"), ("input/", "policies/input/gate.yaml"), ("../shared", "shared/gate.yaml")],
)
def test_the_manifests_of_a_plugin_give_errors(deployer, named, path):
    write(path, policy(), binding())
    generate_policies(named)
    if deployer:
        write("sync.yaml", deployer)
    assert gates() == [("error", "guard", path)]
    assert [entry.location.path for entry in checked().unread] == ["policies/generator.yaml"]


@pytest.mark.parametrize(("path", "expected"), [("policies/gate.yaml", []), ("policies/old/gate.yaml", ["warning"])])
def test_what_the_config_does_not_name_is_not_applied(path, expected):
    write(path, policy(), binding())
    write("policies/map.yaml", obj("v1", "ConfigMap", "map"))
    generate_policies("map.yaml")
    write("sync.yaml", argo("policies", path="policies"))
    assert [severity for severity, _, _ in gates()] == expected


@pytest.mark.parametrize(
    ("of_all", "of_file", "severity"),
    [
        ({}, {}, "error"),
        ({}, {"complianceType": "mustnothave"}, "warning"),
        ({"complianceType": "mustnothave"}, {}, "warning"),
        ({"complianceType": "mustnothave"}, {"complianceType": "mustonlyhave"}, "error"),
    ],
)
def test_a_policy_gen_template_applies_the_files_in_source_crs_that_it_does_not_remove(of_all, of_file, severity):
    for name in ("named", "other"):
        write(f"policies/source-crs/guards/{name}.yaml", policy(name), binding(name))
    spec = {"sourceFiles": [{"fileName": "guards/named.yaml", "policyName": "config", **of_file}], **of_all}
    write("policies/common.yaml", obj("ran.openshift.io/v1", "PolicyGenTemplate", "common", spec=spec))
    kustomize("policies", generators=["common.yaml"])
    write("sync.yaml", argo("policies", path="policies"))
    assert gates() == [
        (severity, "named", "policies/source-crs/guards/named.yaml"),
        ("warning", "other", "policies/source-crs/guards/other.yaml"),
    ]


def test_a_plugin_that_no_deployer_reaches_applies_nothing():
    write("policies/gate.yaml", policy(), binding())
    generate_policies("gate.yaml")
    deployer_of_another_folder()
    assert gates() == [("warning", "guard", "policies/gate.yaml")]


def test_the_chart_of_a_plugin_in_a_base_gives_errors():
    chart("Fail")
    write("base/chart.yaml", obj("khelm.mgoltzsche.github.com/v2", "ChartRenderer", "own", chart="../charts/guard"))
    kustomize("base", generators=["chart.yaml"])
    kustomize("app", "../base")
    write("sync.yaml", argo("app", path="app"))
    assert gates() == [("error", "guard", TEMPLATE)]


def test_a_script_may_run_the_plugin_beside_the_deployers():
    write("shared/gate.yaml", policy(), binding())
    generate_policies("../shared")
    deployer_of_another_folder()
    write("deploy.sh", "kustomize build --enable-alpha-plugins policies | oc apply -f -\n")
    assert gates() == [("error", "guard", "shared/gate.yaml")]
