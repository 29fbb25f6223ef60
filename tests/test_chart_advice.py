"""Advice for the webhooks of charts that are judged by their values names only what can be done and would help."""

from pathlib import Path

import yaml

from tests.support import checked, cli, release, webhook, write

VAULT, SLOW = "vault.hashicorp.com", "webhook-timeouts-add-up"


def advice(rule):
    return {f.gate.webhook: f.remedies for f in checked().findings if f.rule == rule}


def slow(seconds):
    return webhook("other", kind="Mutating", failurePolicy="Ignore", timeoutSeconds=seconds)


def test_the_timeout_of_a_catalog_chart_is_lowered_by_its_value():
    write("vault.yaml", release("0.30.0", "vault"), slow(4))
    (only,) = advice(SLOW)[VAULT]
    assert "spec.values.injector.webhook.timeoutSeconds" in only
    assert cli("fix", "--write").exit_code == 0
    values = next(yaml.safe_load_all(Path("vault.yaml").read_text()))["spec"]["values"]
    assert (values, advice(SLOW)) == ({"injector": {"webhook": {"timeoutSeconds": 3}}}, {})


def test_a_webhook_that_cannot_be_quicker_points_at_the_others():
    write("all.yaml", release("3.17.0"), slow(30))
    expected = ("lower the timeouts of the other webhooks until the wait is under that limit",)
    assert advice(SLOW)["mutation.gatekeeper.sh"] == expected


def test_a_slow_webhook_without_such_a_value_is_not_told_to_fail_open():
    write("all.yaml", release("0.12.0", "vault"), slow(30))
    (only,) = advice(SLOW)[VAULT]
    assert only.startswith("lower its timeout until the wait is under that limit; vaplint knows no setting")


def test_a_webhook_that_a_controller_registers_has_no_field_to_edit():
    write("all.yaml", release("1.11.0", "longhorn"))
    (only,) = advice("webhook-blocks-boot")["validator.longhorn.io"]
    assert only.startswith("try another version of the chart longhorn; its controller registers the webhook")
    result = cli("fix")
    assert result.exit_code == 1
    assert f"the input has no place for an edit; by hand, {only}" in result.stderr


def test_an_edit_by_hand_names_the_object_that_the_chart_makes():
    write("all.yaml", release("0.13.9", "capsule"))
    assert "of the CapsuleConfiguration default, which the chart at all.yaml:" in cli("fix").stderr
