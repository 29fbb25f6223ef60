"""A report states what it assumed about the namespace of a webhook's own pods."""

import pytest

from tests.support import backend, checked, local_chart, need, obj, rule, text_of, webhook, write

OPT_OUT = {"matchExpressions": [{"key": "inject", "operator": "NotIn", "values": ["disabled"]}]}
OPT_IN = {"matchLabels": {"inject": "enabled"}}
NO_LABELS = "namespace hook is assumed to have no custom labels (set namespace_labels)"
IN_DEFAULT = "the chart of Service hook is assumed to be installed in default (set its namespace in the config)"


def report_with(**config):
    exempt = {name: {"inject": "disabled"} for name in ("kube-system", "mesh")}
    write(".vaplint.yaml", {"version": 1, "distributions": ["kubeadm"], "namespace_labels": exempt, **config})
    return checked()


@pytest.mark.parametrize(("selector", "exit_code"), [(OPT_OUT, 1), (OPT_IN, 0)])
def test_a_verdict_that_rests_on_the_labels_of_the_backends_namespace_says_so(selector, exit_code):
    write("hook.yaml", webhook(namespaceSelector=selector), *backend())
    report = report_with()
    assert (report.exit_code(), NO_LABELS in report.assumptions) == (exit_code, True)


@pytest.mark.parametrize(
    "objects",
    [
        [webhook(namespaceSelector=OPT_OUT), obj("v1", "Namespace", "hook")],
        [webhook(namespaceSelector=OPT_OUT, failurePolicy="Ignore")],
        [webhook(namespaceSelector=OPT_OUT, rules=[rule("widgets", "example.com")])],
        [webhook()],
    ],
)
def test_labels_that_are_known_or_decide_nothing_are_not_mentioned(objects):
    write("hook.yaml", *objects, *backend())
    assert not any("labels" in text for text in report_with().assumptions)


def chart_with(**entry):
    need("helm")
    text = text_of(webhook(**entry), *backend())
    local_chart("hook", text.replace("namespace: hook", "namespace: {{ .Release.Namespace }}"))


def test_a_verdict_that_rests_on_the_namespace_of_a_chart_says_so():
    chart_with(namespaceSelector=OPT_OUT)
    report = report_with()
    assert (report.exit_code(), IN_DEFAULT in report.assumptions) == (1, True)


@pytest.mark.parametrize(("namespace", "exit_code"), [("mesh", 0), ("default", 1)])
def test_the_config_replaces_that_assumption(namespace, exit_code):
    chart_with(namespaceSelector=OPT_OUT)
    cluster = {"name": "prod", "charts": [{"path": "hook", "namespace": namespace}]}
    report = report_with(clusters=[cluster])
    assert (report.exit_code(), IN_DEFAULT in report.assumptions) == (exit_code, False)


def test_the_namespace_of_a_chart_is_not_mentioned_where_any_gives_the_same_verdict():
    chart_with()
    report = report_with()
    assert (report.exit_code(), IN_DEFAULT in report.assumptions) == (1, False)
