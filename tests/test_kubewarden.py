from pathlib import Path

import pytest

from tests.support import checked, cli, dump, lint, not_in, obj, release, rule, webhook, workload, write
from vaplint.engines.kubewarden import ENGINE
from vaplint.sources.slim import slim

NAME = "clusterwide-pods"
SPARED = not_in("kube-system")


def policy(kind="ClusterAdmissionPolicy", namespace="", **spec):
    own = {"module": "registry://example/policy:v1", "rules": [rule("pods", "")], **spec}
    return obj("policies.kubewarden.io/v1", kind, "pods", namespace, spec=own)


def controller(namespace):
    return workload("admission", namespace, "mirror.example/kubewarden/kubewarden-controller:v1.30.0")


def registered(name=NAME, **entry):
    client = {"service": {"name": "policy-server-default", "namespace": "kubewarden"}}
    configuration = webhook(name, clientConfig=client, **entry)
    configuration["webhooks"][0]["name"] = f"{name}.kubewarden.admission"
    return configuration


def errors(report):
    return {finding.gate.name for finding in report.findings if finding.severity == "error"}


CASES = {
    "pods everywhere": ([policy()], {NAME}),
    "monitor mode": ([policy(mode="monitor")], {NAME}),
    "a group": ([policy("ClusterAdmissionPolicyGroup")], {"clusterwide-group-pods"}),
    "fails open": ([policy(failurePolicy="Ignore")], set()),
    "kube-system excluded": ([policy(namespaceSelector=SPARED)], set()),
    "its own namespace too": ([policy(namespaceSelector=SPARED, allowInsideAdmissionControllerNamespace=True)], {NAME}),
    "a false condition": ([policy(matchConditions=[{"name": "never", "expression": "false"}])], set()),
    "installed in kube-system": ([policy(), controller("kube-system")], set()),
    "released in kube-system": (
        [policy(), release("5.0.0", "kubewarden-controller", {"targetNamespace": "kube-system"})],
        set(),
    ),
    "an application's namespace": ([policy("AdmissionPolicy", "shop", rules=[rule()])], set()),
    "the policy server's namespace": ([policy("AdmissionPolicy", "kubewarden")], {"namespaced-kubewarden-pods"}),
    "a group there": ([policy("AdmissionPolicyGroup", "kubewarden")], {"namespaced-group-kubewarden-pods"}),
    "the registered form is safe": ([policy(), registered(failurePolicy="Ignore")], set()),
    "the registered form is not": ([policy(failurePolicy="Ignore"), registered()], {NAME}),
    "the newer name": ([policy(), registered("kw.cap.pods")], {"kw.cap.pods"}),
}


@pytest.mark.parametrize(("objects", "expected"), CASES.values(), ids=CASES)
def test_verdict(objects, expected):
    report = lint(*objects)
    assert (errors(report), report.gates, list(report.unread)) == (expected, 1, [])


@pytest.mark.parametrize("others", [[], [dump(registered())]])
def test_a_finding_points_at_the_policy(others):
    write("policy.yaml", policy())
    write("other.yaml", controller("kubewarden"), *others)
    assert {(f.gate.name, f.location.path) for f in checked().findings} == {(NAME, "policy.yaml")}


def test_a_mutating_policy_is_a_mutating_webhook():
    assert {f.gate.kind for f in lint(policy(mutating=True)).findings} == {"MutatingWebhookConfiguration"}


def test_a_bad_field_and_a_chart_without_policies_are_reported():
    assert "failurePolicy" in lint(policy(failurePolicy="Open")).unread[0].reason
    assert "none of those is in the input" in lint(release("5.0.0", "kubewarden-controller")).unread[0].reason


def test_fix_edits_the_policy():
    write("policy.yaml", policy())
    cli("fix", "--write", "policy.yaml")
    assert "kube-system" in Path("policy.yaml").read_text()
    assert not errors(checked())


def test_recover_stops_the_controller():
    write("input.yaml", policy(), controller("policies"))
    assert "deployment/admission" in cli("recover", "input.yaml").stdout


def test_a_dump_keeps_the_policy():
    assert slim(policy(), [ENGINE.inputs()]) == policy()
