from pathlib import Path

import pytest

from tests.support import checked, cli, dump, lint, not_in, obj, rule, webhook, workload, write
from vaplint.engines.capsule import ENGINE
from vaplint.sources.slim import slim

HOOK = "pods.projectcapsule.dev"
CLIENT = {"service": {"name": "capsule-webhook-service", "namespace": "capsule-system"}}
LEASES = [rule("leases", "coordination.k8s.io")]


def configuration(name="default", section="validating", spec=None, **entry):
    own = {"name": HOOK, "path": "/pods", "rules": [rule("pods", "")], **entry}
    admission = {section: {"name": "dynamic", "client": CLIENT, "webhooks": [own]}}
    return obj(
        "capsule.clastix.io/v1beta2", "CapsuleConfiguration", name, spec={"admission": admission, **(spec or {})}
    )


def controller(*args):
    return workload("tenants", "capsule-system", "ghcr.io/projectcapsule/capsule:v0.13.9", args=list(args))


def registered(**entry):
    written = webhook("dynamic", clientConfig=CLIENT, **entry)
    written["webhooks"][0]["name"] = HOOK
    return written


def for_administrator(name):
    return configuration(
        rules=LEASES, opts={"administrators": True}, spec={"administrators": [{"kind": "User", "name": name}]}
    )


def errors(report):
    return {finding.gate.webhook for finding in report.findings if finding.severity == "error"}


BEFORE_0_13 = obj("capsule.clastix.io/v1beta2", "CapsuleConfiguration", "default", spec={"userGroups": ["tenants"]})
CASES = {
    "pods everywhere": ([configuration()], True),
    "mutating": ([configuration(section="mutating")], True),
    "fails open": ([configuration(failurePolicy="Ignore")], False),
    "system namespaces excluded": ([configuration(namespaceSelector=not_in("kube-system", "capsule-system"))], False),
    "users include every service account": ([configuration(opts={"capsuleUsers": True})], True),
    "an administrator alone": ([for_administrator("alice")], False),
    "the controller manager as one": ([for_administrator("system:kube-controller-manager")], True),
    "conditions replace the options": (
        [configuration(opts={"administrators": True}, matchConditions=[{"name": "all", "expression": "true"}])],
        True,
    ),
    "a configuration that is not read": ([BEFORE_0_13, configuration("other")], False),
    "the flag names it": ([BEFORE_0_13, configuration("other"), controller("--configuration-name=other")], True),
    "the registered form is safe": ([configuration(), registered(failurePolicy="Ignore")], False),
    "the registered form is not": ([configuration(failurePolicy="Ignore"), registered()], True),
}


@pytest.mark.parametrize(("objects", "fails"), CASES.values(), ids=CASES)
def test_verdict(objects, fails):
    report = lint(*objects)
    assert (errors(report), report.gates, list(report.unread)) == ({HOOK} if fails else set(), 1, [])


@pytest.mark.parametrize("others", [[], [dump(registered())]])
def test_a_finding_points_at_the_configuration(others):
    write("capsule.yaml", configuration())
    write("other.yaml", controller(), *others)
    assert {(f.gate.webhook, f.location.path) for f in checked().findings} == {(HOOK, "capsule.yaml")}


def test_a_bad_field_is_reported():
    assert "timeoutSeconds" in lint(configuration(timeoutSeconds="soon")).unread[0].reason


def test_fix_edits_the_entry_and_keeps_the_condition_on_users():
    write("capsule.yaml", configuration(opts={"capsuleUsers": True}))
    cli("fix", "--write", "capsule.yaml")
    assert not errors(checked())
    assert "matchConditions" not in Path("capsule.yaml").read_text()


def test_recover_stops_the_controller():
    write("input.yaml", configuration(), controller())
    assert "deployment/tenants" in cli("recover", "input.yaml").stdout


def test_a_dump_keeps_the_configuration():
    assert slim(configuration(), [ENGINE.inputs()]) == configuration()
