"""What stands in a chart's folder, and is not rendered with it, is not hidden by the chart."""

import json
from pathlib import Path

import pytest

from tests.support import (
    argo,
    backend,
    binding,
    checked,
    cli,
    local_chart,
    need,
    policy,
    switched_chart,
    text_of,
    verdicts,
    webhook,
    write,
)

TEMPLATE = "guard/templates/all.yaml"
ON = {"guard": True}


@pytest.fixture(autouse=True)
def helm():
    need("helm")


@pytest.mark.parametrize(("path", "rule"), [("values-prod.yaml", "values-*.yaml"), ("envs/prod.yaml", "envs/")])
def test_a_values_file_in_helmignore_is_a_variant(path, rule):
    switched_chart("guard", {"guard": False})
    write(f"guard/{path}", ON)
    write("guard/.helmignore", rule)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


@pytest.mark.parametrize("path", ["guard/values-prod.json", "guard/values-prod.YAML", "envs/prod/guard.yaml"])
def test_other_names_of_a_variant(path):
    switched_chart("guard", {"guard": False})
    write(path, json.dumps(ON))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


@pytest.mark.parametrize("path", ["guard/dashboards/prod.json", "guard/values-schema.json", "settings/guard.yaml"])
def test_data_with_a_key_of_the_chart_is_no_variant(path):
    switched_chart("guard", {"guard": False})
    write(path, json.dumps(ON))
    assert verdicts(checked()) == []


def test_a_variant_may_set_only_a_key_that_has_no_default():
    switched_chart("guard", {"other": 1})
    write("guard/prod.yaml", ON)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


@pytest.mark.parametrize(
    ("action", "clusters"), [("/* See prod.yaml. */", ["prod"]), ('$_ := .Files.Get "prod.yaml"', [])]
)
def test_a_file_that_a_template_names_is_data_only_if_the_chart_reads_files(action, clusters):
    switched_chart("guard", {"guard": False})
    write("guard/templates/other.yaml", f"{{{{- {action} -}}}}")
    write("guard/prod.yaml", ON)
    assert [own[3] for own in verdicts(checked())] == clusters


@pytest.mark.parametrize("path", ["unittests/values-defaults_test.yaml", "ci/all-values.yaml", "values.schema.yaml"])
def test_what_helmignore_lists_for_tests_and_editors_is_no_variant(path):
    switched_chart("guard", {"guard": False})
    write(f"guard/{path}", ON)
    write("guard/.helmignore", path)
    report = checked()
    assert (report.findings, report.unread) == ((), ())
    assert [own.location.path for own in report.not_applied] == [TEMPLATE]


def test_an_older_baseline_still_accepts_a_finding_in_the_cluster_of_such_a_variant():
    switched_chart("guard", {"guard": False})
    write("other.yaml", policy("other"), binding("other"))
    cli("check", "--write-baseline", "new.json")
    write("old.json", json.dumps(json.loads(Path("new.json").read_text()) | {"version": 3}))
    write("guard/values-prod.yaml", {"guard": False})
    assert verdicts(checked(baseline="old.json")) == [("error", "other", "other.yaml", "prod")]
    write("guard/.helmignore", "values-*.yaml")
    assert verdicts(checked(baseline="old.json")) == []
    assert verdicts(checked(baseline="new.json")) == [("error", "other", "other.yaml", "prod")]
    write("envs/east/guard.yaml", {"guard": False})
    write("guard/values-west.json", '{"guard": false}')
    assert verdicts(checked(baseline="old.json")) == []


def test_an_application_beside_its_chart_is_followed():
    switched_chart("guard", {"guard": False})
    write("guard/application.yaml", argo("guard", path="guard", helm={"valuesObject": ON}))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_such_an_application_hides_neither_its_chart_nor_the_rest():
    switched_chart("guard", ON)
    write("guard/application.yaml", argo("guard", path="guard", helm={"valuesObject": {"guard": False}}))
    write("other.yaml", policy("other"), binding("other"))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE), ("error", "other", "other.yaml")]


def test_an_application_in_a_charts_examples_fails_no_run():
    switched_chart("guard", {"guard": False})
    write("guard/examples/application.yaml", argo("guard", path="guard", helm={"valuesObject": ON}))
    report = checked()
    assert (report.findings, [own.location.path for own in report.not_applied]) == (
        (),
        ["guard/examples/application.yaml", TEMPLATE],
    )


def test_a_manifest_beside_a_deployed_chart_is_not_applied():
    local_chart("app", "")
    write("app/extra/all.yaml", policy(), binding())
    write("application.yaml", argo("app", path="app"))
    assert verdicts(checked()) == [("warning", "guard", "app/extra/all.yaml", "(not applied)")]


def test_a_manifest_that_the_chart_reads_is_judged_once():
    local_chart("app", '{{ .Files.Get "extra/all.yaml" }}')
    write("app/extra/all.yaml", policy(), binding())
    write("application.yaml", argo("app", path="app"))
    assert [own[:2] + own[3:] for own in verdicts(checked())] == [("error", "guard")]


def test_a_deployer_below_a_top_chart_that_applies_itself_is_followed():
    write("Chart.yaml", {"apiVersion": "v2", "name": "root", "version": "1.0.0"})
    write("templates/root.yaml", text_of(argo("root", path=".")))
    switched_chart("guard", {"guard": False})
    write("by-hand/application.yaml", argo("guard", path="guard", helm={"valuesObject": ON}))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_a_chart_in_the_folder_of_a_deployed_one_is_judged():
    need("helmfile")
    local_chart("app", "")
    switched_chart("app/guard", ON)
    write("helmfile.yaml", {"releases": [{"name": "app", "chart": "./app"}]})
    assert verdicts(checked()) == [("error", "guard", f"app/{TEMPLATE}")]


@pytest.mark.parametrize(
    ("template", "is_by_hand"),
    [
        ('{{ .Files.Get "files/a.txt" }}', True),
        ('{{ .Files.Get (printf "files/%s" .Release.Name) }}', True),
        ('{{ range $path, $_ := .Files.Glob "dashboards/*" }}{{ $.Files.Get $path }}{{ end }}', True),
        ('{{ if .Values.on }}{{ (.Files.Glob "dep*/**").AsConfig }}{{ end }}', False),
        ('{{ if .Values.on }}{{ .Files.Get "deploy/all.yaml" }}{{ end }}', False),
        ("{{ if .Values.on }}{{ .Files.Get .Values.name }}{{ end }}", True),
        ('{{ if .Values.on }}{{ .Files.Get (printf "%s/%s" "deploy" .Values.name) }}{{ end }}', False),
        ('{{ if .Values.on }}{{ (.Files.Glob "**.yaml").AsConfig }}{{ end }}', False),
        ('{{ if .Values.on }}{{ (.Files.Glob "**.{json,yaml}").AsConfig }}{{ end }}', False),
        ('{{ if .Values.on }}{{ (.Files.Glob "**/dashboards/*.json").AsConfig }}{{ end }}', True),
    ],
)
def test_a_manifest_beside_the_top_chart_is_applied_by_hand_unless_the_chart_may_read_it(template, is_by_hand):
    write("Chart.yaml", {"apiVersion": "v2", "name": "top", "version": "1.0.0"})
    write("templates/all.yaml", template)
    write("deploy/all.yaml", policy(), binding())
    assert verdicts(checked()) == ([("error", "guard", "deploy/all.yaml")] if is_by_hand else [])


def test_an_example_that_links_the_top_chart_leaves_its_neighbours_applied():
    write("Chart.yaml", {"apiVersion": "v2", "name": "top", "version": "1.0.0"})
    link = {"name": "top", "version": "1.0.0", "repository": "file://../.."}
    write(
        "examples/small/Chart.yaml", {"apiVersion": "v2", "name": "small", "version": "1.0.0", "dependencies": [link]}
    )
    write("deploy/all.yaml", policy(), binding())
    assert verdicts(checked()) == [("error", "guard", "deploy/all.yaml")]


READS_BY_VALUE = "{{ if .Values.on }}{{ .Files.Get .Values.name }}{{ end }}"


@pytest.mark.parametrize(
    ("name", "found"),
    [("extra/all.yaml", []), ("files/a.txt", [("warning", "guard", "app/extra/all.yaml", "(not applied)")])],
)
def test_a_chart_that_reads_a_computed_name_stands_only_for_the_files_that_its_values_name(name, found):
    local_chart("app", READS_BY_VALUE, {"name": name})
    write("app/extra/all.yaml", policy(), binding())
    assert verdicts(checked()) == found


def test_a_manifest_that_a_releases_values_name_is_judged_once():
    local_chart("app", READS_BY_VALUE)
    write("app/extra/all.yaml", policy(), binding())
    write("application.yaml", argo("app", path="app", helm={"valuesObject": {"on": True, "name": "extra/all.yaml"}}))
    assert [own[:2] + own[3:] for own in verdicts(checked())] == [("error", "guard")]


def test_a_manifest_that_a_chart_does_not_read_is_not_applied_though_it_reads_others():
    local_chart("app", '{{ .Files.Get "files/a.txt" }}')
    write("app/extra/all.yaml", policy(), binding())
    assert verdicts(checked()) == [("warning", "guard", "app/extra/all.yaml", "(not applied)")]


def test_a_charts_data_is_not_listed_for_the_sake_of_a_gate_that_is_not_applied():
    local_chart("app", '{{ tpl (.Files.Get "files/service.yaml") . }}')
    write("app/files/service.yaml", text_of(*backend()) + "{{- if .Values.more }}\nextra: 1\n{{- end }}\n")
    write("app/extra/all.yaml", webhook())
    report = checked()
    assert ({finding.clusters for finding in report.findings}, report.unread) == ({("(not applied)",)}, ())


@pytest.mark.parametrize("parent", [".", "app"])
@pytest.mark.parametrize(
    ("folder", "ignored"),
    [("charts/group/guard", ""), ("charts/_guard", ""), ("charts/guard", "charts/"), ("charts/guard", "guard")],
)
def test_a_chart_below_charts_that_helm_does_not_load_is_judged_on_its_own(parent, folder, ignored):
    write(f"{parent}/Chart.yaml", {"apiVersion": "v2", "name": "app", "version": "1.0.0"})
    write(f"{parent}/values.yaml", {"guard": {"guard": False}})
    write(f"{parent}/.helmignore", ignored)
    switched_chart(f"{parent}/{folder}", ON)
    assert verdicts(checked()) == [("error", "guard", str(Path(parent, folder, "templates/all.yaml")))]


def test_such_a_chart_is_not_applied_with_its_parent():
    local_chart("app", "")
    write("app/.helmignore", "charts/")
    switched_chart("app/charts/guard", ON)
    write("application.yaml", argo("app", path="app"))
    assert verdicts(checked()) == [("warning", "guard", f"app/charts/{TEMPLATE}", "(not applied)")]


def test_a_manifest_among_the_dependencies_is_judged():
    local_chart("app", "")
    write("app/charts/all.yaml", policy(), binding())
    assert verdicts(checked()) == [("error", "guard", "app/charts/all.yaml")]


def test_a_dependency_is_judged_only_with_its_parents_values():
    local_chart("app", "", {"guard": {"guard": False}})
    switched_chart("app/charts/guard", ON)
    write("app/charts/guard/ci/all-values.yaml", ON)
    write("app/.helmignore", "ci/")
    report = checked()
    assert (report.findings, report.unread) == ((), ())
    assert [own.location.path for own in report.not_applied] == ["app/charts/guard/templates/all.yaml"]
