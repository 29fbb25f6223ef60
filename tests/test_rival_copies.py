"""Two webhook configurations of one name cannot be in a cluster together, and so form no cycle."""

from pathlib import Path

import pytest

from tests.support import (
    backend,
    binding,
    checked,
    cli,
    local_chart,
    need,
    not_in,
    policy,
    text_of,
    verdicts,
    webhook,
    write,
)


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


IGNORE = "# vaplint: ignore param-crd-at-boot this one is only a draft\n"


@pytest.mark.parametrize(("quiet", "other"), ["ab", "ba"])
def test_a_suppression_covers_only_its_own_copy(quiet, other):
    write(f"{quiet}.yaml", IGNORE + text_of(policy()))
    write(f"{other}.yaml", policy())
    write("binding.yaml", binding())
    report = checked()
    assert (verdicts(report), report.notices) == ([("error", "guard", f"{other}.yaml")], ())
    write(f"{other}.yaml", IGNORE + text_of(policy()))
    report = checked()
    assert (verdicts(report), len(report.suppressed), report.notices) == ([], 1, ())


@pytest.mark.parametrize("objects", [(policy(), binding()), (webhook(), *backend())], ids=["policy", "webhook"])
def test_fix_changes_each_copy(objects):
    for name in "ab":
        write(f"{name}.yaml", *objects)
    result = cli("fix", "--write", "--distribution=kubernetes")
    assert (result.exit_code, verdicts(checked(distributions=("kubernetes",)))) == (0, []), result.output
    assert Path("a.yaml").read_text() == Path("b.yaml").read_text() != text_of(*objects)


@pytest.mark.parametrize(("second", "is_too_slow"), [("hook", False), ("other", True)])
def test_the_timeouts_of_two_copies_do_not_add_up(second, is_too_slow):
    for folder, name in (("chart", "hook"), ("config", second)):
        write(f"{folder}/all.yaml", webhook(name, kind="Mutating", failurePolicy="Ignore", timeoutSeconds=20))
    rules = {finding.rule for finding in checked(distributions=("kubernetes",)).findings}
    assert ("webhook-timeouts-add-up" in rules) == is_too_slow


@pytest.mark.parametrize("folder", ["a", "z"])
def test_a_copy_of_a_policy_that_is_in_doubt_leaves_the_other_certain(folder):
    need("helm")
    local_chart(folder, '{{ if .Capabilities.APIVersions.Has "example.com/v1" }}\n' + text_of(policy()) + "{{ end }}")
    local_chart("guard", text_of(policy(), binding()))
    assert verdicts(checked()) == [("error", "guard", "guard/templates/all.yaml")]
