"""A values file whose path does not name its chart is judged with it, or listed."""

import json

import pytest

from tests.support import (
    argo,
    binding,
    checked,
    kustomize,
    local_chart,
    need,
    obj,
    policy,
    switched_chart,
    text_of,
    verdicts,
    webhook,
    write,
)

TEMPLATE = "chart/templates/all.yaml"
ON = {"guard": True}


@pytest.fixture(autouse=True)
def chart():
    need("helm")
    switched_chart("chart", {"guard": False, "replicas": 1, "env": [], "volumes": []})


def outcome():
    report = checked()
    return verdicts(report), [entry.location.path for entry in report.unread]


@pytest.mark.parametrize(
    ("path", "cluster"),
    [
        ("envs/prod.yaml", "prod"),
        ("envs/east.yaml", "east"),
        ("envs/prod/values.yaml", "prod"),
        ("envs/prod/eu.yaml", "prod/eu"),
        ("values/east.yaml", "east"),
        ("values-prod.yaml", "prod"),
        ("deploy/production.yml", "production"),
        ("clusters/east/prod.values.yaml", "east/prod"),
        ("chart/.envs/values-prod.yaml", "prod"),
    ],
)
@pytest.mark.parametrize("more", [{}, {"global": {}, "outdated": 1}])
def test_values_that_switch_a_gate_on_are_judged(path, cluster, more):
    write(path, ON | more)
    assert outcome() == ([("error", "guard", TEMPLATE, cluster)], [])


@pytest.mark.parametrize(
    "path", ["envs/prod.json", "chart/prod.json", "chart/envs/prod.json", "deploy/values-prod.json", "values/prod.JSON"]
)
def test_values_may_be_json(path):
    write(path, json.dumps(ON))
    assert outcome() == ([("error", "guard", TEMPLATE, "prod")], [])


@pytest.mark.parametrize(
    "text",
    [
        '// exported\n{\n  "guard": true,\n  "env": {\n    "a": 1,\n    "b": 2,\n    "c": 3\n  }\n}',
        '{"guard": true, "re',
    ],
)
def test_json_values_that_do_not_parse_are_listed(text):
    write("envs/prod.json", text)
    assert outcome() == ([], ["envs/prod.json"])


def test_an_environments_values_need_not_name_the_key_that_the_gate_reads():
    write("chart/templates/_helpers.tpl", '{{ define "on" }}{{ if gt (int .Values.replicas) 1 }}1{{ end }}{{ end }}')
    write(TEMPLATE, '{{ if include "on" . }}\n' + text_of(policy(), binding()) + "{{ end }}")
    write("envs/prod.yaml", {"replicas": 2})
    assert outcome() == ([("error", "guard", TEMPLATE, "prod")], [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("deploy/east.yaml", "guard: true"),
        ("envs/prod.yaml", "guard: {{ on }} x"),
        ("envs/prod.yaml", "guard: [true"),
        ("envs/prod.yaml", "replicas: 1\nenv: []\noutdated: 1"),
        ("envs/prod.yaml.tpl", "guard: ${on}"),
        ("chart/prod.yaml", "guard: [true"),
        ("chart/values-prod.yaml.j2", "replicas: {{ count }}"),
        ("chart/values.yaml.in", "guard: @ON@"),
    ],
)
def test_what_may_be_values_and_is_not_rendered_is_listed(path, text):
    write(path, text)
    assert outcome() == ([], [path])


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".github/workflows/deploy-prod.yaml", {"name": "deploy", "on": "push", "env": {}, "jobs": {}}),
        ("compose-prod.yaml", {"version": "3", "services": {}, "volumes": {}}),
        ("group_vars/production.yaml", {"user": "deploy", "port": 22, "guard": True}),
        ("settings/other.yaml", {"replicas": 3}),
        ("envs/prod.yaml", {"global": {}}),
        ("test/envs/prod.yaml", ON),
        ("dashboards/overview.json", '{"guard": true}'),
        ("envs/prod.json", '[{"ParameterKey": "guard"}]'),
        ("chart/.fixtures/staging.yaml", ON),
    ],
)
def test_another_tools_file_is_left_alone(path, content):
    write(path, content)
    write("other.yaml", policy("other"), binding("other"))
    assert outcome() == ([("error", "other", "other.yaml")], [])


def test_a_file_goes_to_the_chart_that_has_most_of_its_keys():
    local_chart("web", "", {"replicas": 1})
    write("envs/prod.yaml", ON | {"replicas": 2})
    assert outcome() == ([("error", "guard", TEMPLATE, "prod")], [])


def test_a_file_that_fits_two_charts_is_listed():
    local_chart("web", "", {"guard": False})
    write("envs/prod.yaml", ON)
    assert outcome() == ([], ["envs/prod.yaml"])


def test_a_file_that_the_kustomization_beside_it_leaves_out_is_listed():
    write("envs/prod/old.yaml", ON)
    kustomize("envs/prod")
    assert outcome() == ([], ["envs/prod/old.yaml"])


def test_a_nearer_chart_takes_the_file():
    local_chart("services/web/chart", "", {"guard": False})
    write("services/web/envs/prod.yaml", ON)
    assert outcome() == ([], [])


def test_values_that_a_deployer_gives_to_another_chart_are_no_variant():
    local_chart("web", "")
    write("envs/prod.yaml", ON)
    write("web.yaml", argo("web", path="web", helm={"valueFiles": ["../envs/prod.yaml"]}))
    write("guard.yaml", argo("guard", path="chart"))
    assert outcome() == ([], [])


def test_a_deployers_own_file_is_no_variant():
    switched_chart("chart", {"guard": False, "namespace": "apps"})
    write("chart/templates/hook.yaml", "{{/* .Values.namespace */}}\n" + text_of(webhook(failurePolicy="Ignore")))
    write("envs/prod/fleet.yaml", {"namespace": "apps", "helm": {"chart": "../../chart"}})
    assert "prod/fleet" not in [cluster.name for cluster in checked().clusters]


def test_a_gate_below_a_key_that_the_chart_lacks_stays_listed():
    write("envs/prod.yaml", {"guard": False, "extraObjects": [policy("inner"), binding("inner")]})
    assert {entry.location.path for entry in checked().unread if entry.shows_gate} == {"envs/prod.yaml"}


def test_values_may_have_a_kind():
    write("chart/values-prod.yaml", ON | {"apiVersion": "apps/v1", "kind": "Deployment"})
    write("chart/values-map.yaml", obj("v1", "ConfigMap", "settings") | ON)
    assert outcome() == ([("error", "guard", TEMPLATE, "prod")], [])


@pytest.mark.parametrize(("repository", "is_own"), [("", True), ("https://charts.example.com", False)])
def test_a_dependency_has_variants_unless_it_is_a_copy(repository, is_own):
    dependencies = [{"name": "guard", "version": "1.0.0", "repository": repository}]
    write("app/Chart.yaml", {"apiVersion": "v2", "name": "app", "version": "1.0.0", "dependencies": dependencies})
    switched_chart("app/charts/guard", {"guard": False})
    write("app/charts/guard/values-prod.yaml", ON)
    assert outcome() == ([("error", "guard", "app/charts/guard/templates/all.yaml", "prod")] * is_own, [])
