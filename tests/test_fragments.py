"""A patch or a test assertion neither erases a full object nor counts as a broken one."""

import pytest

import vaplint
from tests.support import ADMISSION, backend, binding, crd, lint, obj, policy, rule, webhook, workload, write

HOOK = webhook(rules=[rule("nodes")])
SERVICE, DEPLOYMENT = backend()
CASES = {
    "a Service's type": ([HOOK, SERVICE, DEPLOYMENT], obj("v1", "Service", "hook", "hook", spec={"type": "NodePort"})),
    "a Service's ports": ([HOOK, *backend()], obj("v1", "Service", "hook", "hook", spec={"ports": [{"port": 1}]})),
    "a Service's selector": ([HOOK, *backend()], obj("v1", "Service", "hook", "hook", spec={"selector": {"a": "b"}})),
    "a Service without a namespace": (
        [HOOK, obj("v1", "Service", "hook", spec=SERVICE["spec"]), DEPLOYMENT],
        obj("v1", "Service", "hook", "hook", spec={"ports": [{"port": 1}]}),
    ),
    "a Service that is not in the input": ([HOOK], obj("v1", "Service", "hook", "hook", spec={"type": "NodePort"})),
    "a workload's image": ([HOOK, *backend(hostNetwork=True)], workload("hook", "hook", "other")),
    "a CRD's versions": ([policy(), binding(), crd(versions=("v1", "v2"))], crd(versions=("v2",))),
}


def verdicts(*paths):
    return [(f.rule, f.severity, f.gate, f.location, f.message) for f in vaplint.check(list(paths)).findings]


@pytest.mark.parametrize("patch_file", ["a.yaml", "z.yaml"])
@pytest.mark.parametrize("name", CASES)
def test_a_patch_changes_no_verdict_in_either_order(name, patch_file):
    objects, patch = CASES[name]
    write("full.yaml", *objects)
    write(patch_file, patch)
    alone = verdicts("full.yaml")
    assert {(gate.name, location.path) for _, _, gate, location, _ in alone} == {
        (objects[0]["metadata"]["name"], "full.yaml")
    }
    assert verdicts(*sorted(["full.yaml", patch_file])) == alone


def test_a_chainsaw_assertion_is_listed_and_is_not_broken():
    assertion = obj(ADMISSION, "ValidatingWebhookConfiguration", "($name)", webhooks=[{"failurePolicy": "($policy)"}])
    report = lint(assertion)
    (entry,) = report.unread
    assert (report.exit_code(), report.findings, entry.location.line) == (0, (), 6)
