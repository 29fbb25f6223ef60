"""Gatekeeper from its operator, and from a chart in a git repository."""

from pathlib import Path

import pytest

from tests.support import argo, checked, cli, constraint, found, obj, template, write

HOOK = "validation.gatekeeper.sh"


def resource(name="gatekeeper", **spec):
    return obj("operator.gatekeeper.sh/v1alpha1", "Gatekeeper", name, spec={"mutatingWebhook": "Disabled", **spec})


def errors():
    return [finding for finding in checked().findings if finding.severity == "error"]


def test_finding_and_fix_are_at_the_resource():
    write("a.yaml", resource(webhook={"failurePolicy": "Fail"}))
    (finding,) = (finding for finding in errors() if finding.rule == "webhook-blocks-boot")
    assert finding.gate.webhook == HOOK
    assert "failurePolicy: Fail" in Path("a.yaml").read_text().splitlines()[finding.location.line - 1]
    cli("fix", "--write", "--strategy", "ignore", ".")
    assert "failurePolicy: Ignore" in Path("a.yaml").read_text()
    assert not errors()


@pytest.mark.parametrize(
    "harmless",
    [
        resource(),
        resource("other", webhook={"failurePolicy": "Fail"}),
        resource(validatingWebhook="Disabled", webhook={"failurePolicy": "Fail"}),
        resource(webhook={"failurePolicy": "Fail", "operations": ["CONNECT"]}),
    ],
)
def test_resource_that_blocks_nothing(harmless):
    write("a.yaml", harmless)
    assert not errors()


def test_generation_is_turned_off_in_the_resource():
    write("a.yaml", resource(), template(), constraint())
    assert [finding.gate.name for finding in errors()] == ["gatekeeper-noroot"]
    cli("fix", "--write", "--strategy", "flag", ".")
    assert "containerArguments" in Path("a.yaml").read_text()
    assert not errors()


def test_channel_gives_the_version():
    spec = {"name": "gatekeeper-operator-product", "channel": "3.17"}
    write(
        "a.yaml",
        resource(),
        template(),
        constraint(),
        obj("operators.coreos.com/v1alpha1", "Subscription", "s", spec=spec),
    )
    assert not errors()


@pytest.mark.parametrize(
    ("revision", "generates"),
    [("v3.22.0", True), ("3.22.0-bb.1", True), ("3.19.1-bb.0", False), ("release-3.19", False)],
)
def test_argo_chart_from_git(revision, generates):
    url = "https://git.example.com/packages/gatekeeper.git"
    write("a.yaml", argo("g", repoURL=url, path="chart", targetRevision=revision), template(), constraint())
    assert found(checked(), "param-crd-at-boot") == ({"gatekeeper-noroot": "error"} if generates else {})
