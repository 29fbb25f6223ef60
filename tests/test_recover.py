import json
import subprocess
from pathlib import Path

import pytest

from tests.support import SAMPLES, binding, cli, install_fake, policy, rule, webhook, write

LOG = r"""
k0s[812]: msg="ValidatingAdmissionPolicy 'gatekeeper-a' denied request: failed to configure policy"
err="ValidatingAdmissionPolicy 'b' with binding 'c' denied request: failed to configure binding: no params"
err="ValidatingAdmissionPolicy 'innocent' with binding 'c' denied request: replicas must be under 5"
err="policy \"m\" denied request: failed to configure policy: failed to find resource"
{"msg": "err=\"Internal error occurred: failed calling webhook \\\"hook.example.com\\\": connection refused\""}
Failed calling webhook, failing open lenient.example.com: failed calling webhook "lenient.example.com"
"""


def runbook(*arguments):
    return json.loads(cli("recover", "--format=json", *arguments).stdout)["runbooks"][0]


def test_only_the_gates_at_fault_are_opened_and_policies_first():
    write("a.yaml", webhook(rules=[rule("nodes")]), webhook("fine", [rule("ingresses")]), policy(), binding())
    policies, webhooks = runbook()["steps"][2]["commands"]
    assert "validatingadmissionpolicy/guard" in policies
    assert ('"hook.example.com"' in webhooks, "fine" in webhooks) == (True, False)


def test_the_check_sends_the_request_that_was_denied():
    write("a.yaml", webhook(rules=[rule("flowschemas")]))
    write("log.txt", 'leases.coordination.k8s.io "kube-scheduler" is forbidden: ' + LOG.splitlines()[1])
    assert "/flowschemas?dryRun=All" in "".join(runbook("a.yaml")["steps"][4]["commands"])
    assert "--as=system:kube-scheduler" in "".join(runbook("--log=log.txt")["steps"][4]["commands"])


def test_typographic_quotes_are_read():
    write("log.txt", LOG.replace("'b'", "\u2018b\u2019").replace('\\"m\\"', "\u201cm\u201d"))
    assert {"b", "m"} < {gate["name"] for gate in runbook("--log=log.txt")["gates"]}


def test_an_engine_is_stopped_in_the_namespace_of_its_service():
    write(
        "log.txt", 'failed calling webhook "validate.kyverno.svc-fail": Post "https://kyverno-svc.guard.svc:443/v": EOF'
    )
    assert (
        "--namespace=guard deployment/kyverno-admission-controller"
        in runbook("--log=log.txt")["steps"][1]["commands"][0]
    )


def test_a_static_gate_is_not_patched():
    write("log.txt", "ValidatingAdmissionPolicy 'a.static.k8s.io' denied request: failed to configure policy")
    step = runbook("--log=log.txt")["steps"][2]
    assert (step["commands"], "staticManifestsDir" in "".join(step["notes"])) == ([], True)


def test_what_would_put_the_gate_back_is_stopped_before_it_is_opened():
    text = cli("recover", SAMPLES / "k0s-restart" / "broken").stdout
    order = [
        "-o yaml",
        "kustomize-controller --replicas=0",
        "gatekeeper-audit --replicas=0",
        "# 3.",
        "spec.api.extraArgs",
        "replace -f",
    ]
    assert sorted(order, key=text.index) == order
    assert "Do not delete a ConstraintTemplate" in text


def test_a_managed_cluster_is_not_told_to_set_flags():
    write("a.yaml", policy(), binding())
    assert "--disable-admission-plugins" not in cli("recover", "--distribution=gke").stdout


def test_a_log_is_enough():
    write("log.txt", LOG)
    gates = {(gate["kind"][:3], gate["webhook"] or gate["name"]) for gate in runbook("--log=log.txt")["gates"]}
    assert gates == {("Val", "gatekeeper-a"), ("Val", "b"), ("Mut", "m"), ("", "hook.example.com")}
    text = cli("recover", "--log=log.txt").stdout
    assert "k0s kubectl" in text
    assert "gatekeeper-audit --replicas=0" in text


def test_a_log_that_names_no_gate_is_an_error():
    write("log.txt", "all is well\n")
    assert cli("recover", "--log=log.txt").exit_code == 2


@pytest.mark.parametrize(
    "name", ["a'; touch pwned; '", "$(touch pwned)", "a\ntouch pwned", "{file}{object}`touch pwned`"]
)
def test_names_reach_kubectl_as_one_word(name, monkeypatch):
    install_fake("kubectl", "import sys\nopen('calls', 'a').write(sys.argv[2] + '\\n')", monkeypatch)
    install_fake("sleep", "", monkeypatch)
    write("a.yaml", policy(name), binding(name), webhook(name, [rule("nodes")]))
    subprocess.run(["sh"], input=cli("recover", "a.yaml").stdout, text=True, check=True)
    assert not Path("pwned").exists()
    assert "validatingadmissionpolicy/" + name.replace("\n", "\\n") in Path("calls").read_text().splitlines()
