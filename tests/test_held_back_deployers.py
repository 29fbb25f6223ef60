"""An app of apps may make a deployer only on a condition that the input does not decide."""

import pytest

from tests.support import (
    argo,
    behind,
    binding,
    checked,
    crd,
    local_chart,
    local_release,
    need,
    policy,
    switched_chart,
    text_of,
    verdicts,
    write,
)

TEMPLATE = "apps/templates/all.yaml"
APPLICATION = text_of(argo("guard", path="guard", helm={"valuesObject": {"guard": True}}))
FOUND = [("error", "guard", "guard/templates/all.yaml")]


@pytest.fixture(autouse=True)
def guard():
    need("helm")
    switched_chart("guard", {"guard": False})


def deploy(template, *beside, **values):
    local_chart("apps", template, {"disabled": False})
    write("root.yaml", local_release("apps", values=values), *beside)
    return checked()


def application_behind(condition):
    return behind(condition, APPLICATION)


def listed(report):
    return [(entry.location.path, entry.reason) for entry in report.unread]


@pytest.mark.parametrize("api", ["argoproj.io/v1alpha1", "argoproj.io/v1alpha1/Application"])
def test_a_cluster_serves_the_api_of_its_own_deployers(api):
    local_chart("apps", application_behind(f'.Capabilities.APIVersions.Has "{api}"'))
    write("root.yaml", argo("apps", path="apps"))
    report = checked()
    assert (verdicts(report), report.unread) == (FOUND, ())


def test_a_deployer_that_only_an_upgrade_makes_is_followed():
    report = deploy(application_behind(".Release.IsUpgrade"))
    assert (verdicts(report), report.unread) == (FOUND, ())


def test_a_crd_in_the_input_decides():
    report = deploy(application_behind('.Capabilities.APIVersions.Has "policy.example.com/v1"'), crd())
    assert (verdicts(report), report.unread) == (FOUND, ())


@pytest.mark.parametrize(
    ("template", "question"),
    [
        (application_behind('.Capabilities.APIVersions.Has "cert-manager.io/v1"'), "whether an API is served"),
        (
            application_behind('.Capabilities.APIVersions.Has "argoproj.io/v1alpha1/Rollout"'),
            "whether an API is served",
        ),
        (application_behind('.Capabilities.APIVersions.Has (printf "%s/v1" "example.com")'), "a computed name"),
        (application_behind('lookup "v1" "Namespace" "" "policies"'), "`lookup`"),
        ('{{ $found := lookup "v1" "Namespace" "" "policies" }}' + application_behind("$found"), "`lookup`"),
    ],
)
def test_a_deployer_behind_a_question_to_the_cluster_is_listed(template, question):
    report = deploy(template)
    ((path, reason),) = listed(report)
    assert (verdicts(report), path, report.unread[0].shows_gate) == ([], TEMPLATE, False)
    assert reason.startswith("the deployer in this template may depend on") and question in reason


@pytest.mark.parametrize(
    "condition", ['lookup "v1" "Namespace" "" "a"', '.Capabilities.APIVersions.Has "a.example/v1"']
)
def test_a_helper_may_make_the_deployer(condition):
    write("apps/templates/_app.tpl", f'{{{{ define "app" }}}}\n{APPLICATION}{{{{ end }}}}')
    assert [path for path, _ in listed(deploy(behind(condition, '{{ include "app" . }}')))] == [TEMPLATE]


@pytest.mark.parametrize(
    "inner",
    [
        APPLICATION + '# {{ lookup "v1" "Secret" "argocd" "token" }}\n',
        application_behind('.Capabilities.APIVersions.Has "cert-manager.io/v1"'),
    ],
)
def test_a_deployer_that_its_values_switch_off_is_not_listed(inner):
    report = deploy(behind("not .Values.disabled", inner), disabled=True)
    assert (verdicts(report), report.unread) == ([], ())


def test_a_variable_that_switches_a_deployer_is_listed_and_leaves_the_charts_own_gate_certain():
    write("apps/templates/own.yaml", '# {{ include "title" . }}\n' + text_of(policy("own"), binding("own")))
    write("apps/templates/_helpers.tpl", '{{ define "title" }}own{{ end }}')
    local_chart("apps", application_behind("not .Values.disabled"), {"disabled": False})
    write("root.yaml", local_release("apps", values={"disabled": "${OFF}", "owner": "${OWNER}"}))
    report = checked()
    reason = "the chart value disabled may switch a deployer, and is a variable that is not in the input"
    assert listed(report) == [("root.yaml", reason)]
    assert verdicts(report) == [("error", "own", "apps/templates/own.yaml")]


def test_a_variable_that_switches_a_dependency_with_deployers_is_listed():
    local_chart("apps/charts/inner", APPLICATION)
    dependency = {"name": "inner", "version": "1.0.0", "condition": "enabled"}
    write("apps/Chart.yaml", {"apiVersion": "v2", "name": "apps", "version": "1.0.0", "dependencies": [dependency]})
    write("root.yaml", local_release("apps", values={"enabled": "${ON}"}))
    ((path, reason),) = listed(checked())
    assert path == "root.yaml" and "enabled may switch a deployer" in reason
