"""A source that is known in part, and the same source on its own, are never in one cluster."""

import pytest

from tests.support import backend, checked, kustomize, local_chart, need, not_in, release, text_of, webhook, write
from tests.test_applicationsets import application_set

IN_PART = "(with sources known in part)"


def operator(name, *exempt):
    """Its webhook denies the pods of all namespaces but these."""
    return webhook(name, namespaceSelector=not_in("kube-system", *exempt)), *backend(name)


def chart_that_exempts(namespace):
    need("helm")
    text = text_of(*operator("NAME", "EXEMPT")).replace("NAME.example.com", "hook.example.com")
    local_chart("charts/hook", text.replace("NAME", "'{{ .Release.Name }}'").replace("EXEMPT", f"'{namespace}'"))


def deploy_by_generator():
    application_set([{"plugin": {}}], {"path": "charts/hook"}, "in-cluster", name="guard")


def deploy_from_registry():
    write("release.yaml", release("1.0.0", "hook", {"releaseName": "guard"}))


def findings():
    return [(own.severity, own.gate.name, *own.clusters) for own in checked().findings]


@pytest.mark.parametrize("deploy", [deploy_by_generator, deploy_from_registry])
def test_two_forms_of_a_chart_do_not_block_each_other(deploy):
    chart_that_exempts("{{ .Release.Name }}")
    deploy()
    assert findings() == []
    assert [cluster.name for cluster in checked().clusters] == [IN_PART]


@pytest.mark.parametrize("deploy", [deploy_by_generator, deploy_from_registry])
@pytest.mark.parametrize(("exempt", "error"), [("hook", ("guard", IN_PART)), ("guard", ("hook",))])
def test_each_form_is_judged(deploy, exempt, error):
    chart_that_exempts(exempt)
    deploy()
    assert findings() == [("error", *error)]


def test_the_tentative_form_meets_the_other_gates_of_its_cluster():
    chart_that_exempts("{{ .Release.Name }}")
    write("other.yaml", *operator("other", "other", "hook"))
    deploy_by_generator()
    assert [(own.rule, own.clusters) for own in checked().findings] == [("admission-cycle", (IN_PART,))]


def test_a_kustomization_that_is_applied_as_it_is_needs_no_second_cluster():
    need("kustomize")
    write("policies/all.yaml", *operator("hook"))
    kustomize("policies", "all.yaml")
    application_set([{"plugin": {}}], {"path": "policies"}, "in-cluster")
    assert findings() == [("error", "hook")]
