"""The values files that a chart reads for other charts are no variants of it."""

import pytest

from tests.support import (
    argo,
    behind,
    checked,
    depends,
    local_chart,
    need,
    switched_chart,
    text_of,
    verdicts,
    write,
)

TEMPLATE = "guard/templates/all.yaml"
NAME = "tempo-values-%s.yaml"


@pytest.fixture(autouse=True)
def helm():
    need("helm")


def reads(name, values):
    """Lets the chart `guard` read a file for its environment, and writes the one for `prod`."""
    write("guard/templates/other.yaml", f'{{{{- $_ := .Files.Get (printf "{name}" .Release.Name) -}}}}')
    write(f"guard/{name % 'prod'}", values)


@pytest.mark.parametrize("name", [NAME, "apps/%s/values.yaml", "files/values-%s.yaml"])
def test_such_a_file_names_no_cluster(name):
    switched_chart("guard", {"guard": True})
    reads(name, {"replicas": 2})
    report = checked()
    assert (verdicts(report), report.unread, report.not_applied) == ([("error", "guard", TEMPLATE)], (), ())


def test_such_a_file_is_applied_with_its_chart():
    switched_chart("guard", {"guard": True})
    reads(NAME, {"replicas": 2})
    write("apps/guard.yaml", argo("guard", path="guard"))
    report = checked()
    assert (verdicts(report), report.unread, report.not_applied) == ([("error", "guard", TEMPLATE)], (), ())


def test_the_chart_that_gets_the_values_is_judged_with_them():
    switched_chart("guard", {"guard": False})
    application = text_of(argo("guard", path="guard", helm={"values": "VALUES"}))
    action = '{{ .Files.Get (printf "guard-values-%s.yaml" .Values.environment) | quote }}'
    local_chart("apps", application.replace("VALUES", action), {"environment": "prod"})
    write("apps/guard-values-prod.yaml", {"guard": True})
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


@pytest.mark.parametrize(
    ("condition", "values"),
    [
        (".Values.guard", {"guard": True}),
        ('index .Values "guard"', {"guard": True}),
        ('eq (tpl .Values.switch .) "true"', {"guard": True}),
        ('include "library.switch" .', {"guard": True}),
        ("(.Values.global).guard", {"global": {"guard": True}}),
    ],
)
def test_a_file_with_a_key_that_the_chart_may_take_stays_a_variant(condition, values):
    defaults = {"switch": "{{ .Values.guard }}"} if "tpl" in condition else None
    local_chart("guard", behind(condition), defaults)
    if "library" in condition:
        write("library/Chart.yaml", {"apiVersion": "v2", "name": "library", "version": "1.0.0", "type": "library"})
        write("library/templates/_all.tpl", '{{ define "library.switch" }}{{ if .Values.guard }}on{{ end }}{{ end }}')
        depends("guard", name="library", version="1.0.0", repository="file://../library")
    reads(NAME, values)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "tempo-prod")]


def test_a_file_that_helm_ignores_stays_a_variant():
    switched_chart("guard", {"guard": True})
    reads(NAME, {"replicas": 2})
    write("guard/.helmignore", "tempo-*")
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "tempo-prod")]


@pytest.mark.parametrize("name", ["values-%s.yaml", "%s-values.yaml"])
def test_a_file_that_is_named_like_the_charts_own_stays_a_variant(name):
    switched_chart("guard", {"guard": True})
    reads(name, {"replicas": 2})
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]
