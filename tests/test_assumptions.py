"""A report states what it assumed about the namespace of a webhook's own pods."""

import pytest

from tests.support import (
    backend,
    checked,
    found,
    local_chart,
    need,
    not_in,
    obj,
    rule,
    text_of,
    webhook,
    workload,
    write,
)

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


def chart_with(*others, **entry):
    need("helm")
    text = text_of(webhook(**entry), *others, *backend())
    local_chart("hook", text.replace("namespace: hook", "namespace: {{ .Release.Namespace }}"))


def cycles_in(report):
    assert IN_DEFAULT in report.assumptions
    return [(f.severity, f.location.path) for f in report.findings if f.rule == "admission-cycle"]


@pytest.mark.parametrize("selector", [OPT_OUT, not_in("kube-system")])
def test_a_verdict_that_rests_on_the_namespace_of_a_chart_says_so(selector):
    chart_with(namespaceSelector=selector)
    report = report_with(namespace_labels={"kube-system": {"inject": "disabled"}, "shop": {"team": "a"}})
    assert cycles_in(report) == [("error", "hook/templates/all.yaml")]


@pytest.mark.parametrize("rules", [[rule("pods", "")], [rule("pods", ""), rule("endpointslices")]])
def test_a_chart_may_be_installed_in_a_namespace_that_the_input_exempts(rules):
    chart_with(namespaceSelector=OPT_OUT, rules=rules)
    exempt = {name: {"inject": "disabled"} for name in ("kube-system", "default", "mesh")}
    assert cycles_in(report_with(namespace_labels=exempt)) == []
    del exempt["default"]
    assert cycles_in(report_with(namespace_labels=exempt)) == [("warning", "hook/templates/all.yaml")]


def test_a_second_webhook_that_exempts_no_namespace_blocks_the_chart_wherever_it_is():
    second = webhook(kind="Mutating")
    chart_with(second, namespaceSelector=OPT_OUT)
    assert ("error", "hook/templates/all.yaml") in cycles_in(report_with())


def test_a_cycle_through_a_webhook_that_blocks_the_chart_wherever_it_is_stays_an_error():
    chart_with(namespaceSelector=OPT_OUT)
    write("other.yaml", webhook("other", namespaceSelector=not_in("kube-system", "other")), *backend("other"))
    assert [severity for severity, _ in cycles_in(report_with())] == ["error"]


def test_a_chart_that_exempts_its_own_namespace_by_helms_label_may_have_been_given_that_label():
    own = {"key": "name", "operator": "NotIn", "values": ["default"]}
    chart_with(namespaceSelector={"matchExpressions": [own, *not_in("kube-system")["matchExpressions"]]})
    assert cycles_in(report_with()) == [("warning", "hook/templates/all.yaml")]


def test_a_verdict_that_rests_on_the_labels_of_the_pod_networks_namespace_says_so():
    network = workload("cilium", "network", "quay.io/cilium/cilium:v1.16.0", "DaemonSet")
    exempt = obj("v1", "Namespace", "hook", labels={"inject": "disabled"})
    write("hook.yaml", webhook(namespaceSelector=OPT_OUT), *backend(), exempt, network)
    report = report_with()
    assert found(report, "admission-cycle") == {"hook.example.com": "error"}
    assert NO_LABELS.replace("hook", "network") in report.assumptions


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
