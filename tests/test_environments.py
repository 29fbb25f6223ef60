"""Charts whose values differ from one environment to the next."""

from pathlib import Path

import pytest

from tests.support import (
    argo,
    binding,
    checked,
    cli,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    text_of,
    verdicts,
    write,
)

TEMPLATE = "charts/guard/templates/policy.yaml:10"
ON = "guard:\n  enabled: true\n"


@pytest.fixture(autouse=True)
def guard():
    need("helm")
    chart(
        "charts/guard",
        "guard: {enabled: false}\n",
        "{{- if .Values.guard.enabled }}\n",
        policy(),
        binding(),
        "{{ end }}",
    )


def chart(folder, values, head, *rest):
    write(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": Path(folder).name, "version": "1.0.0"})
    write(f"{folder}/values.yaml", values)
    write(f"{folder}/templates/policy.yaml", head + text_of(*rest))


def summary(report):
    return [(f.severity, str(f.location), f.clusters, list(map(str, f.switched_on_by))) for f in report.findings]


@pytest.mark.parametrize(
    "path",
    [
        "charts/guard/values-prod.yaml",
        "charts/guard/prod.values.yaml",
        "charts/guard/envs/prod.yaml",
        "charts/guard/envs/prod/values.yaml",
        "envs/prod/guard/values.yaml",
        "values/prod/guard.yaml",
    ],
)
def test_a_values_file_that_no_deployer_claims_is_a_variant(path):
    write(path, ON)
    write("charts/guard/values-staging.yaml", "guard: {enabled: false}\n")
    report = checked()
    assert (summary(report), report.unread) == ([("error", TEMPLATE, ("prod",), [f"{path}:2"])], ())


def test_the_values_of_a_charts_own_tests_fail_no_run():
    write("charts/guard/ci/all-values.yaml", ON)
    report = checked()
    assert (report.exit_code(strict=True), [e.location.path for e in report.not_applied]) == (
        0,
        ["charts/guard/ci/all-values.yaml", "charts/guard/templates/policy.yaml"],
    )


def umbrella(folder, link):
    dependency = {"name": "guard", "version": "1.0.0", "repository": f"file://{link}"}
    write(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": "all", "version": "1.0.0", "dependencies": [dependency]})


def test_a_chart_that_another_links_keeps_its_variants():
    umbrella("charts/all", "../guard")
    write("charts/guard/values-prod.yaml", ON)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE.removesuffix(":10"), "prod")]


def test_a_deployer_of_the_linking_chart_does_not_apply_those_variants():
    umbrella("charts/all", "../guard")
    write("charts/guard/values-prod.yaml", ON)
    write("app.yaml", argo("all", path="charts/all"))
    assert verdicts(checked()) == [("warning", "guard", TEMPLATE.removesuffix(":10"), "prod (not applied)")]


def test_a_dependency_in_its_parent_has_variants_only_for_environments():
    umbrella(".", "charts/guard")
    write("charts/guard/values-all.yaml", ON)
    assert verdicts(checked()) == []
    write("charts/guard/values-prod.yaml", ON)
    assert [finding.clusters for finding in checked().findings] == [("prod",)]


def test_variants_of_one_name_are_one_cluster():
    chart("charts/bind", "bind: false\n", "{{- if .Values.bind }}\n", binding("other"), "{{ end }}")
    write("charts/bind/values-prod.yaml", "bind: true\n")
    write("charts/guard/values-prod.yaml", "guard: {enabled: false}\n")
    write("policies/other.yaml", policy("other"))
    assert [(f.gate.name, f.clusters) for f in checked().findings] == [("other", ("prod",))]


def test_a_variant_that_the_deployers_pass_over_gives_only_a_warning():
    write("charts/guard/values-old.yaml", ON)
    write("charts/guard/values-prod.yaml", "guard: {enabled: false}\n")
    write("apps/guard.yaml", argo("guard", path="charts/guard", helm={"valueFiles": ["values-prod.yaml"]}))
    assert summary(checked()) == [("warning", TEMPLATE, ("old (not applied)",), ["charts/guard/values-old.yaml:2"])]


def test_an_app_of_apps_is_followed_through_a_chart_of_releases():
    release = text_of(local_release("charts/guard", values={"guard": {"enabled": "SWITCH"}})).replace(
        "SWITCH", "{{ .Values.strict }}"
    )
    chart("charts/releases", "strict: false\n", "", release)
    application = argo("releases", path="charts/releases", helm={"valueFiles": ["values-ENV.yaml"]})
    chart("root", "env: dev\n", "", text_of(application).replace("ENV", "{{ .Values.env }}"))
    write("root/values-prod.yaml", "env: prod\n")
    write("charts/releases/values-dev.yaml", "strict: false\n")
    write("charts/releases/values-prod.yaml", "strict: true\n")
    (finding,) = checked().findings
    assert (finding.severity, str(finding.location), finding.clusters) == ("error", TEMPLATE, ("prod",))
    assert [link.deployer.split()[:2] for link in finding.chain] == [
        ["chart", "root"],
        ["Argo", "CD"],
        ["Flux", "HelmRelease"],
    ]
    assert "root/values-prod.yaml" in cli("check").stdout


def test_the_config_names_a_clusters_charts():
    namespaced = obj("v1", "ConfigMap", "{{ .Release.Name }}.{{ .Release.Namespace }}")
    chart(
        "charts/named",
        "{}\n",
        '{{- if eq .Release.Name .Release.Namespace "x" }}\n',
        policy("n"),
        binding("n"),
        "{{ end }}",
        namespaced,
    )
    write("on.yaml", ON)
    write("off.yaml", "guard: {enabled: false}\n")
    clusters = [
        {"name": "a", "charts": [{"path": "charts/guard", "values": ["off.yaml", "on.yaml"]}]},
        {"name": "b", "charts": [{"path": "charts/guard", "values": ["on.yaml", "off.yaml"]}]},
        {"name": "c", "charts": [{"path": "charts/named", "release": "edge", "namespace": "edge"}]},
    ]
    write(".vaplint.yaml", {"version": 1, "clusters": clusters})
    assert [(gate, names) for _, gate, _, *names in verdicts(checked())] == [("guard", ["a"]), ("n", ["c"])]


def test_a_missing_values_file_in_the_config_is_named():
    write(
        ".vaplint.yaml",
        {"version": 1, "clusters": [{"name": "a", "charts": [{"path": "charts/guard", "values": ["x"]}]}]},
    )
    result = cli("check")
    assert (result.exit_code, result.stderr) == (2, "vaplint: .vaplint.yaml:6: x does not exist\n")


def test_fix_changes_the_value_in_the_file_that_sets_it():
    text = text_of(policy(failurePolicy="MODE"), binding()).replace("MODE", "{{ .Values.mode }}")
    chart("charts/guard", "mode: Ignore\n", "", text)
    write("charts/guard/values-prod.yaml", "mode: Fail\n")
    write("apps/guard.yaml", argo("guard", path="charts/guard", helm={"valueFiles": ["values-prod.yaml"]}))
    assert cli("fix", "--write", "--strategy", "ignore").exit_code == 0
    assert Path("charts/guard/values-prod.yaml").read_text() == "mode: Ignore\n"


@pytest.mark.parametrize("above", ["home/dev", "clusters/east", "work"])
@pytest.mark.parametrize("named", [".", "Chart.yaml"])
def test_the_folders_above_the_input_name_no_cluster_for_a_chart_at_its_top(above, named, monkeypatch):
    need("helm")
    local_chart(f"{above}/guard", text_of(policy(), binding()))
    monkeypatch.chdir(f"{above}/guard")
    assert verdicts(checked(named)) == [("error", "guard", "templates/all.yaml")]
