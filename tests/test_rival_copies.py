"""Two webhook configurations of one name cannot be in a cluster together, and so form no cycle."""

import pytest

from tests.support import backend, checked, not_in, verdicts, webhook, write


def install(namespace, name="hook", excluded=None, kinds=("Validating",)):
    """Writes a webhook that spares its own backend, and denies the pods of any other."""
    fields = {
        "clientConfig": {"service": {"name": namespace, "namespace": namespace}},
        "namespaceSelector": not_in("kube-system", excluded or namespace),
    }
    write(f"{namespace}/all.yaml", *(webhook(name, kind=kind, **fields) for kind in kinds), *backend(namespace))


def cycles():
    report = checked(distributions=("kubernetes",))
    return [(f.severity, f.gate.name, f.location.path) for f in report.findings if f.rule == "admission-cycle"]


@pytest.mark.parametrize("kinds", [["Validating"], ["Mutating", "Validating"]])
def test_two_ways_to_install_one_webhook_do_not_block_each_other(kinds):
    install("chart", kinds=kinds)
    install("config", kinds=kinds)
    assert verdicts(checked(distributions=("kubernetes",))) == []


def test_webhooks_of_two_names_do():
    install("chart")
    install("config", "other")
    assert cycles() == [("error", "hook", "chart/all.yaml")]


def test_a_copy_still_blocks_its_own_backend():
    install("chart")
    install("config", excluded="elsewhere")
    assert cycles() == [("error", "hook", "config/all.yaml")]


def test_a_copy_still_blocks_a_backend_that_another_webhook_calls_too():
    install("chart")
    install("config")
    selector = {"namespaceSelector": not_in("kube-system", "config")}
    write(
        "other.yaml", webhook("other", clientConfig={"service": {"name": "config", "namespace": "config"}}, **selector)
    )
    assert [severity for severity, *_ in cycles()] == ["error"]
