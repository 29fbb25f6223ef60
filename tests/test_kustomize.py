"""The fields of a kustomization that change what is built."""

import pytest

import vaplint
from tests.charts import FAIL, IGNORE, TEMPLATE, TO_FAIL, chart, errors
from tests.support import binding, checked, kustomize, need, obj, policy, write

TOP = "clusters/prod/kustomization.yaml"
HOME = {"chartHome": "../../charts"}
IN_CHART = [("guard", TEMPLATE, "prod")]


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


@pytest.mark.parametrize(
    ("fields", "more"),
    [
        ({"valuesFile": "fail.yaml", "valuesMerge": "merge", "valuesInline": IGNORE}, {}),
        ({"valuesInline": IGNORE, "additionalValuesFiles": ["fail.yaml"]}, {}),
        ({"ValuesInline": FAIL}, {"helmGlobals": {"charthome": "../../charts"}}),
        ({}, {"patches": [TO_FAIL]}),
    ],
    ids=["merge", "additional-files", "letter-case", "patch"],
)
def test_an_inflated_chart_gets_its_values_and_patches(fields, more):
    chart()
    write("clusters/prod/fail.yaml", FAIL)
    write(TOP, {"helmGlobals": HOME, "helmCharts": [{"name": "guard", **fields}], **more})
    assert errors() == IN_CHART


def test_a_pulled_chart_is_found_in_the_folder_of_its_version():
    chart(folder="charts/guard-1.0.0/guard")
    entry = {"name": "guard", "version": "1.0.0", "repo": "https://charts.invalid", "valuesInline": FAIL}
    write(TOP, {"helmGlobals": HOME, "helmCharts": [entry]})
    assert errors() == [("guard", "charts/guard-1.0.0/guard/templates/policy.yaml", "prod")]


def test_a_generator_inflates_a_chart():
    chart()
    write(
        "clusters/prod/g.yaml",
        obj("builtin", "HelmChartInflationGenerator", "g", valuesInline=FAIL, **HOME) | {"name": "guard"},
    )
    write(TOP, {"generators": ["g.yaml"]})
    assert errors() == IN_CHART


@pytest.mark.parametrize("fields", [{"Patches": [TO_FAIL]}, {"transformers": ["strict"]}])
def test_a_patch_counts_under_a_capitalised_key_and_in_a_folder_of_transformers(fields):
    write("clusters/prod/policy.yaml", policy(failurePolicy="Ignore"), binding())
    if "transformers" in fields:
        write("clusters/prod/strict/kustomization.yaml", {"resources": ["patch.yaml"]})
        write("clusters/prod/strict/patch.yaml", obj("builtin", "PatchTransformer", "strict", **TO_FAIL))
    write(TOP, {"Resources": ["policy.yaml"], **fields})
    assert errors() == [("guard", "clusters/prod/policy.yaml", "prod")]


@pytest.mark.parametrize("name", ["policy.yml", "external-secrets-webhook.yaml"])
def test_a_missing_resource_is_broken(name):
    write("clusters/prod/policy.yaml", policy(), binding())
    write(TOP, {"resources": [name]})
    broken = [(entry.location.path, entry.reason) for entry in vaplint.check(".").unread if entry.broken]
    assert broken == [(TOP, f"{name} does not exist")]


@pytest.mark.parametrize("key", ["resources", "components", "patchesStrategicMerge"])
@pytest.mark.parametrize("name", ["${{ values.name }}.yaml", "{{ cookiecutter.name }}.yaml", "../${ENV}"])
def test_a_name_with_a_placeholder_is_not_read_and_the_rest_is_judged(key, name):
    write("clusters/prod/policy.yaml", policy(), binding())
    write(TOP, {key: [name], "bases": ["policy.yaml"]})
    report = vaplint.check(".")
    listed = [(entry.location.path, entry.reason, entry.broken) for entry in report.unread]
    assert listed == [(TOP, f"{name} has a placeholder", False)]
    assert [(f.gate.name, f.location.path, *f.clusters) for f in report.findings] == [
        ("guard", "clusters/prod/policy.yaml", "prod")
    ]


def test_a_missing_file_that_a_build_writes_is_not_read_and_the_rest_is_judged():
    name = "bases/guard.clusterserviceversion.yaml"
    write("clusters/prod/policy.yaml", policy(), binding())
    write(TOP, {"resources": [name, "policy.yaml"]})
    report = vaplint.check(".")
    listed = [(entry.location.path, entry.reason, entry.broken) for entry in report.unread]
    assert listed == [(TOP, f"{name} is not in this checkout", False)]
    assert {(f.gate.name, f.location.path, *f.clusters) for f in report.findings} == {
        ("guard", "clusters/prod/policy.yaml", "prod")
    }


def test_a_target_with_one_of_gos_character_classes_leaves_an_unbuilt_gate_in_doubt():
    need("kustomize")
    write("app/all.yaml", policy(), binding())
    failing = {"target": {"kind": "[[:alpha:]]+Policy"}, "patch": "- {op: remove, path: /absent/0}"}
    kustomize("app", "all.yaml", patches=[failing])
    assert [finding.severity for finding in checked().findings] == ["warning"]
