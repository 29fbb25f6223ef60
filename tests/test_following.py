"""Deployers and charts get the right answers about their cluster, even when those arrive late."""

import pytest

from tests.support import (
    binding,
    checked,
    crd,
    flux,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    release,
    text_of,
    verdicts,
    write,
)

SYNC = "clusters/prod/sync.yaml"
IN_CHART = [("error", "guard", "charts/guard/templates/all.yaml", "prod")]


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


def config_map(name, **data):
    return obj("v1", "ConfigMap", name, "flux-system", data=data)


def guard_chart(condition):
    local_chart("charts/guard", f"{{{{- if {condition} }}}}\n{text_of(policy(), binding())}{{{{- end }}}}\n")


def release_with_values_from(name):
    return local_release("charts/guard", valuesFrom=[{"kind": "ConfigMap", "name": name}])


def test_a_chart_learns_of_an_engine_that_another_chart_leads_to():
    guard_chart('not (.Capabilities.APIVersions.Has "templates.gatekeeper.sh/v1")')
    local_chart("charts/sync", text_of(flux("engine", "./engine")))
    # With a remote chart of its own, the cluster has already asked all that the engine's release asks.
    write(SYNC, local_release("charts/guard"), local_release("charts/sync"), release(chart="other"))
    write("engine/release.yaml", config_map("unrelated"))
    assert verdicts(checked()) == IN_CHART
    write("engine/release.yaml", release())
    assert [verdict for verdict in verdicts(checked()) if verdict[1] == "guard"] == []


def test_a_release_gets_the_values_that_another_chart_leads_to():
    guard_chart(".Values.guard")
    local_chart("charts/sync", text_of(flux("settings", "./settings")))
    write("settings/values.yaml", config_map("settings", **{"values.yaml": "guard: true"}))
    write(SYNC, release_with_values_from("settings"), local_release("charts/sync"), flux("apps", "./apps"))
    write("apps/unrelated.yaml", config_map("unrelated"))
    assert verdicts(checked()) == IN_CHART


def test_a_kustomization_that_was_passed_over_is_built_once_a_deployer_needs_its_kind():
    values = {"values.yaml": "validatingWebhookFailurePolicy: Fail"}
    write("settings/values.yaml", obj("v1", "ConfigMap", "settings", "gatekeeper-system", data=values))
    kustomize("settings", "values.yaml")
    write("later/sync.yaml", release(spec={"valuesFrom": [{"kind": "ConfigMap", "name": "settings"}]}))
    write(SYNC, flux("settings", "./settings"), flux("later", "./later"))
    errors = {(gate, cluster) for severity, gate, _, cluster in verdicts(checked()) if severity == "error"}
    assert errors == {("gatekeeper-validating-webhook-configuration", "prod")}


@pytest.mark.parametrize(
    ("negation", "served", "severity"),
    [("", True, "error"), ("", False, "warning"), ("not", True, None), ("not", False, "error")],
)
def test_a_chart_is_told_only_of_the_versions_that_a_crd_serves(negation, served, severity):
    guard_chart(f'{negation} (.Capabilities.APIVersions.Has "policy.example.com/v1beta1")')
    definition = crd(versions=("v1", "v1beta1"))
    definition["spec"]["versions"][1]["served"] = served
    write(SYNC, definition, local_release("charts/guard"))
    assert verdicts(checked()) == ([(severity, *IN_CHART[0][1:])] if severity else [])


@pytest.mark.parametrize(
    ("api", "severity"),
    [("v1", "error"), ("v2", "error"), ("v2/Quota", "error"), ("v2/Limit", "warning"), ("v3", "warning")],
)
def test_a_crd_that_only_mentions_an_api_neither_serves_it_nor_hides_the_one_that_does(api, severity):
    guard_chart(f'.Capabilities.APIVersions.Has "policy.example.com/{api}"')
    mention = crd("Note", "other.example.com", note="policy.example.com v1 v2 v3 Quota Limit")
    large = crd("Quota", versions=("v2",), note="Limit v3 " * 100)
    write("crds/all.yaml", mention, crd(), large)
    kustomize("crds", "all.yaml")
    write(SYNC, flux("crds", "./crds"), local_release("charts/guard"))
    assert verdicts(checked()) == [(severity, *IN_CHART[0][1:])]


@pytest.mark.parametrize("depth", [0, 2])
def test_a_deployer_gets_the_variables_that_it_leads_to_itself(depth):
    variables = {"postBuild": {"substituteFrom": [{"kind": "ConfigMap", "name": "settings", "optional": True}]}}
    write(SYNC, flux("root", "level-0", **variables))
    for level in range(depth):
        write(f"level-{level}/next.yaml", flux(f"level-{level + 1}", f"level-{level + 1}", **variables))
    write(f"level-{depth}/settings.yaml", config_map("settings", ON_FAILURE="Fail"))
    write(f"level-{depth}/guard.yaml", policy(failurePolicy="${ON_FAILURE:=Ignore}"), binding())
    report = checked()
    assert verdicts(report) == [("error", "guard", f"level-{depth}/guard.yaml", "prod")]
    assert not report.unread
