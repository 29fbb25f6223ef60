"""A command that patches a gate is listed as not read, unless the patch cannot make the gate deny more."""

import json

import pytest

from tests.support import cli, job_running, local_chart, need, obj, text_of, unread, write

WEBHOOK = "kubectl patch validatingwebhookconfiguration guard"
BINDING = "kubectl patch ValidatingAdmissionPolicyBinding/guard"
POLICY = "oc patch --type merge validatingadmissionpolicies guard"
GET = "kubectl get mutatingwebhookconfiguration guard -o json"
HIDDEN = "this command patches a gate, and vaplint does not see how"
CLOSES = "it sets a failurePolicy to Fail, and vaplint does not see what applies it"


@pytest.fixture(autouse=True)
def an_object():
    write("settings.yaml", obj("v1", "ConfigMap", "settings"))


def step(path, value):
    return [{"op": "replace", "path": path, "value": value}]


def of_webhook(**fields):
    return {"webhooks": [{"name": "guard.example.com", **fields}]}


QUOTINGS = {
    "one line": lambda patch: f"-p '{json.dumps(patch)}'",
    "many lines": lambda patch: f"\\\n  --patch='{json.dumps(patch, indent=2)}'",
    "next line": lambda patch: f"-p '\n{json.dumps(patch)}\n'",
    "double quotes": lambda patch: '-p "{}"'.format(json.dumps(patch, indent=2).replace('"', '\\"')),
}
PATCHES = [
    (WEBHOOK, step("/webhooks/0/failurePolicy", "Fail"), "failurePolicy"),
    (WEBHOOK, [{"op": "remove", "path": "/webhooks/0/failurePolicy"}], "failurePolicy"),
    (WEBHOOK, [{"value": "Fail", "path": "/webhooks/0/failurePolicy"}, {"value": "Ignore"}], "failurePolicy"),
    (WEBHOOK, [{"op": "remove", "path": "/webhooks/0/namespaceSelector"}], "namespaceSelector"),
    (WEBHOOK, step("/webhooks/0/rules/0/resources", ["*"]), "rules"),
    (WEBHOOK, of_webhook(rules=[{"operations": ["*"]}]), "operations"),
    (WEBHOOK, of_webhook(objectSelector=None), "objectSelector"),
    (WEBHOOK, of_webhook(matchConditions=[]), "matchConditions"),
    (WEBHOOK, step("/webhooks/0/clientConfig/service/name", "other"), "clientConfig"),
    (POLICY, {"spec": {"paramKind": {"kind": "Limit"}}}, "paramKind"),
    (POLICY, {"spec": {"matchConstraints": {"excludeResourceRules": None}}}, "matchConstraints"),
    (BINDING, {"spec": {"matchResources": None}}, "matchResources"),
    (BINDING, {"spec": {"validationActions": ["Audit", "Deny"]}}, "validationActions"),
    ('kubectl patch "$name"', step("/webhooks/0/failurePolicy", "Fail"), "failurePolicy"),
    ("kubectl get $KIND -o name | xargs kubectl patch", of_webhook(namespaceSelector=None), "namespaceSelector"),
    ("kubectl patch clusterpolicy guard", step("/spec/failurePolicy", "Fail"), "failurePolicy"),
    ('kubectl patch "$name"', step("/webhooks/0/clientConfig/caBundle", "$CA"), None),
    (BINDING, step("/spec/validationActions", ["Warn", "Audit"]), None),
    (WEBHOOK, step("/webhooks/0/failurePolicy", "Ignore"), None),
    (WEBHOOK, step("/webhooks/0/clientConfig/caBundle", "$CA"), None),
    (WEBHOOK, of_webhook(clientConfig={"caBundle": "$CA"}, timeoutSeconds=5), None),
    (WEBHOOK, {"metadata": {"annotations": {"example.com/rules": "none"}}}, None),
    ("kubectl patch networkpolicy guard", {"spec": {"ingress": [{"namespaceSelector": {}}]}}, None),
]


@pytest.mark.parametrize("quoting", QUOTINGS)
@pytest.mark.parametrize(("command", "patch", "field"), PATCHES)
def test_a_patch_is_listed_by_the_field_that_it_changes(command, patch, field, quoting):
    write("install.sh", f"set -e\n{command} {QUOTINGS[quoting](patch)}\necho 'The objectSelector stays.'\n")
    assert unread() == ([("install.sh:2", f"this command patches a gate's {field}")] if field else [])


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ("jq '.webhooks |= map(del(.namespaceSelector))' | kubectl apply -f -", "namespaceSelector"),
        ("""jq '.webhooks[0].rules[0].resources = ["*"]' | kubectl replace -f -""", "rules"),
        ("jq '.webhooks[].clientConfig.caBundle = $ca' | kubectl apply -f -", None),
        ("jq '.webhooks[].namespaceSelector'", None),
    ],
)
@pytest.mark.parametrize("place", ["install.sh:1", "job.yaml:6", "hook/templates/all.yaml:6"])
def test_a_gate_may_be_edited_in_a_pipe(edit, field, place):
    job = job_running(f"{GET} | {edit}")
    if place.startswith("hook"):
        need("helm")
        local_chart("hook", job)
    elif place.startswith("job"):
        write("job.yaml", job)
    else:
        write("install.sh", f"{GET} | {edit}\nhelm install a shop/shop\n")
    assert unread() == ([(place, f"this command patches a gate's {field}")] if field else [])


@pytest.mark.parametrize("option", ['-p "$PATCH"', '--patch "$(cat made.json)"', "--patch-file made.json"])
@pytest.mark.parametrize(
    ("patches", "is_listed"),
    [
        ([], True),
        ([of_webhook(namespaceSelector=None)], True),
        ([of_webhook(clientConfig={"caBundle": "a"}), step("/webhooks/0/failurePolicy", "Fail")], True),
        ([of_webhook(clientConfig={"caBundle": "a"})], False),
        ([of_webhook(failurePolicy="Ignore")], False),
    ],
)
def test_a_patch_outside_its_command_is_listed_unless_the_script_shows_it_harmless(option, patches, is_listed):
    write("install.sh", f"PATCH='{json.dumps(patches)}'; echo $PATCH > made.json\n{WEBHOOK} {option}\n")
    assert unread() == [("install.sh:2", HIDDEN)] * is_listed


def test_a_script_says_nothing_of_a_patch_that_the_repository_keeps():
    write("widen.json", json.dumps([{"op": "remove", "path": "/webhooks/0/namespaceSelector"}]))
    write("install.sh", f"{WEBHOOK} -p '{json.dumps(of_webhook(timeoutSeconds=5))}'\n{WEBHOOK} --patch-file widen.json")
    assert unread() == [("install.sh:2", HIDDEN)]


@pytest.mark.parametrize(
    "text",
    [
        f"{WEBHOOK} -p '\n{json.dumps(of_webhook(failurePolicy='Fail'))}'",
        f"{WEBHOOK} --patch-file /dev/stdin <<END\n{json.dumps(of_webhook(failurePolicy='Fail'))}\nEND",
        f"""set -e\n{GET} | jq '.webhooks[].failurePolicy = "Fail"' | kubectl apply -f -""",
    ],
)
def test_a_baseline_that_accepts_the_setting_accepts_its_patch(text):
    write("install.sh", text)
    accepted = [{"path": "install.sh", "reason": CLOSES, "shows_gate": True}]
    write(".vaplint-baseline.json", json.dumps({"version": 11, "findings": [], "unread": accepted}))
    assert unread() == [("install.sh:2", CLOSES)]
    assert cli("check", "--strict", "--baseline", ".vaplint-baseline.json").exit_code == 0


def test_a_job_may_have_the_kind_in_a_variable():
    patch = json.dumps(step("/webhooks/0/failurePolicy", "Fail"))
    write("job.yaml", job_running(f"kubectl patch $GATE -p '{patch}'"))
    assert unread() == [("job.yaml:6", "this command patches a gate's failurePolicy")]


def job_with_role(arguments):
    role = obj("rbac.authorization.k8s.io/v1", "ClusterRole", "patch")
    role["rules"] = [{"resources": ["validatingwebhookconfigurations"], "verbs": ["get", "patch", "update"]}]
    return f"{text_of(obj('batch/v1', 'Job', 'patch'))}args:{arguments}\n---\n{text_of(role)}"


@pytest.mark.parametrize("is_in_chart", [False, True])
@pytest.mark.parametrize(
    ("patch", "reason"),
    [
        (f"'{json.dumps(of_webhook(namespaceSelector=None))}'", "this command patches a gate's namespaceSelector"),
        ("|\n  webhooks:\n  - {name: a, namespaceSelector: null}", HIDDEN),
        ("|\n  webhooks:\n  - {name: a, clientConfig: {caBundle: a}}", None),
        ("$(PATCH)", HIDDEN),
    ],
)
def test_a_job_may_run_the_patch(patch, reason, is_in_chart):
    text = job_with_role(f"\n- patch\n- validatingwebhookconfiguration/guard\n- -p\n- {patch}")
    if is_in_chart:
        need("helm")
        local_chart("hook", text)
    else:
        write("job.yaml", text)
    place = "hook/templates/all.yaml:6" if is_in_chart else "job.yaml:6"
    assert unread() == ([(place, reason)] if reason else [])
