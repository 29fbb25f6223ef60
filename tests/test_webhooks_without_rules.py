"""A webhook whose controller writes its rules at run time cannot be judged from a repository."""

from pathlib import Path

import pytest

from tests.support import checked, cli, exported, kustomize, need, webhook, write


def without(*keys, **entry):
    configuration = webhook(**entry)
    configuration["webhooks"] = [{k: v for k, v in configuration["webhooks"][0].items() if k not in keys}]
    return configuration


@pytest.mark.parametrize("entry", [{}, {"failurePolicy": "Fail"}, {"kind": "Mutating"}])
def test_one_that_fails_closed_is_listed_and_fails_a_strict_run(entry):
    write("a.yaml", without("rules", **entry))
    (unread,) = checked().unread
    assert unread.reason == "hook fails closed and has no rules, which its controller may add at run time"
    assert "name: hook.example.com" in Path("a.yaml").read_text().splitlines()[unread.location.line - 1]
    assert (cli("check").exit_code, cli("check", "--strict").exit_code) == (0, 2)


@pytest.mark.parametrize(
    "configuration",
    [
        without("rules", failurePolicy="Ignore"),
        exported(without("rules")),
        without("rules", "sideEffects", "admissionReviewVersions"),
        without("rules", "clientConfig"),
    ],
    ids=["fails open", "from a cluster", "a patch of its Service", "a patch of other fields"],
)
def test_any_other_is_not_listed(configuration):
    write("a.yaml", configuration)
    assert not checked().unread


def test_one_that_a_patch_gives_its_rules_is_judged():
    need("kustomize")
    write("app/hook.yaml", without("rules"))
    write("app/rules.yaml", without("clientConfig"))
    kustomize("app", "hook.yaml", patches=[{"path": "rules.yaml"}])
    report = checked()
    assert (report.gates, report.unread) == (1, ())


def test_a_configuration_with_no_name_is_called_by_its_kind():
    write("a.yaml", without("rules") | {"metadata": {}})
    assert checked().unread[0].reason.startswith("this ValidatingWebhookConfiguration fails closed")
