"""Values that reach a gate in a roundabout way are found like those that its template names."""

import subprocess

import pytest

from tests.support import behind, binding, checked, local_chart, need, policy, switched_chart, text_of, verdicts, write

GATE = text_of(policy(), binding())
OFF = {"guard": False, "replicas": 1}


@pytest.fixture(autouse=True)
def helm():
    need("helm")


def parent_of_guard(values, **dependency):
    switched_chart("chart/charts/guard", {"guard": "condition" in dependency or "tags" in dependency})
    listed = [{"name": "guard", "version": "1.0.0", **dependency}]
    write("chart/Chart.yaml", {"apiVersion": "v2", "name": "chart", "version": "1.0.0", "dependencies": listed})
    write("chart/values.yaml", values | {"replicas": 1})


def assert_found(values):
    """The real helm shows that the values switch the gate on. Their file is judged or listed, by its name."""
    write("deploy/east.yaml", values)
    for arguments, is_on in (([], False), (["--values", "deploy/east.yaml"], True)):
        printed = subprocess.run(["helm", "template", "chart", *arguments], capture_output=True, check=True).stdout
        assert (b"AdmissionPolicy" in printed) == is_on
    write("values/east.yaml", values)
    report = checked()
    assert [entry.location.path for entry in report.unread] == ["deploy/east.yaml"]
    assert [(severity, gate, *clusters) for severity, gate, _, *clusters in verdicts(report)] == [
        ("error", "guard", "east")
    ]


@pytest.mark.parametrize(
    "template",
    [
        behind('include "on" .'),
        behind('index .Values "guard"'),
        behind('index . "Values" "guard"'),
        behind("(.Values).guard"),
        "{{ $values := .Values }}" + behind("$values.guard"),
    ],
)
def test_a_template_that_does_not_name_the_key(template):
    local_chart("chart", template, OFF)
    write("chart/templates/_helpers.tpl", '{{ define "on" }}{{ if .Values.guard }}1{{ end }}{{ end }}')
    assert_found({"guard": True})


def test_a_gate_in_a_helper():
    local_chart("chart", behind(".Values.guard", '{{ include "gate" . }}\n'), OFF)
    write("chart/templates/_gate.tpl", f'{{{{ define "gate" }}}}\n{GATE}{{{{ end }}}}')
    assert_found({"guard": True})


def test_a_gate_in_a_data_file():
    local_chart("chart", behind(".Values.guard", '{{ .Files.Get "files/gate.yaml" }}\n'), OFF)
    write("chart/files/gate.yaml", GATE)
    assert_found({"guard": True})


def test_a_gate_in_the_default_values():
    listed = "{{ range .Values.objects }}\n---\n{{ toYaml . }}\n{{ end }}\n"
    local_chart("chart", behind(".Values.guard", listed), OFF | {"objects": [policy(), binding()]})
    assert_found({"guard": True})


def test_a_global_value():
    local_chart("chart", behind(".Values.global.guard"), {"global": {"guard": False}})
    assert_found({"global": {"guard": True}})


@pytest.mark.parametrize(
    ("dependency", "defaults", "values"),
    [
        ({}, {}, {"guard": {"guard": True}}),
        ({"alias": "policies"}, {}, {"policies": {"guard": True}}),
        ({"condition": "unset.enabled,extras.guard"}, {"extras": {"guard": False}}, {"extras": {"guard": True}}),
        ({"tags": ["policies"]}, {"tags": {"policies": False}}, {"tags": {"policies": True}}),
    ],
)
def test_a_gate_in_a_dependency(dependency, defaults, values):
    parent_of_guard(defaults, **dependency)
    assert_found(values)


def test_values_for_a_remote_dependency_that_an_engine_knows_are_listed():
    listed = [{"name": "gatekeeper", "version": "3.22.0", "repository": "https://example.com/charts"}]
    write("chart/Chart.yaml", {"apiVersion": "v2", "name": "chart", "version": "1.0.0", "dependencies": listed})
    write("deploy/east.yaml", {"gatekeeper": {"validatingWebhookFailurePolicy": "Fail"}})
    assert "deploy/east.yaml" in [entry.location.path for entry in checked().unread]


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("deploy/east.yaml", {"replicas": 2}),
        ("envs/prod.yaml", {"global": {"scrape_interval": "15s"}}),
        ("deploy/.fixtures.yaml", {"guard": {"guard": True}}),
    ],
)
def test_other_keys_and_the_values_of_tests_are_left_alone(path, values):
    parent_of_guard({})
    write(path, values)
    report = checked()
    assert (report.findings, report.unread) == ((), ())
