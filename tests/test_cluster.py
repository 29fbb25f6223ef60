"""`--cluster` and `dump`, against a stand-in kubectl. tests/test_live.py uses the real one."""

import json
from pathlib import Path

import pytest

import vaplint
from tests.support import binding, cli, crd, install_fake, obj, policy, report_json, workload, write
from vaplint.engines.inputs import engine_inputs
from vaplint.sources.slim import slim

KUBECTL = """
import json, sys
open("calls", "a").write(" ".join(sys.argv[1:]) + "\\n")
if "version" in sys.argv:
    sys.exit(print(json.dumps({"serverVersion": {"gitVersion": "v1.35.2+k0s"}})))
resource = sys.argv[sys.argv.index("get") + 1].split(".")[0]
if resource == "nodes":
    sys.exit("Error from server (Forbidden): nodes is forbidden")
print(json.dumps({"items": json.load(open("cluster")).get(resource, [])}))
"""


@pytest.fixture(autouse=True)
def cluster(monkeypatch):
    install_fake("kubectl", KUBECTL, monkeypatch)
    app = workload("app", "shop")
    app["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "PASSWORD", "value": "hunter2"}]
    app["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": "hunter2"}
    objects = {
        "validatingadmissionpolicies": [policy(), policy("s", paramKind={"apiVersion": "v1", "kind": "Secret"})],
        "validatingadmissionpolicybindings": [binding(), binding("s")],
        "deployments": [app],
    }
    write("cluster", json.dumps(objects))


def test_an_audit_only_lists_and_says_what_was_forbidden():
    report = report_json("--cluster", "--context=prod")
    assert [(finding["gate"]["name"], finding["outcome"]) for finding in report["findings"]] == [("guard", "deadlock")]
    assert "k0s" in {entry["profile"] for entry in report["findings"][0]["blocked"]}
    assert "nodes could not be listed" in report["unread"][0]["reason"]
    calls = [line.split() for line in Path("calls").read_text().splitlines()]
    assert {(call[1], call[2]) for call in calls} == {("--context=prod", "version"), ("--context=prod", "get")}
    assert "secret" not in Path("calls").read_text()


def test_a_live_finding_names_the_object_and_no_line():
    output = cli("check", "--cluster").stdout
    assert "--> ValidatingAdmissionPolicy" in output
    assert "<cluster>:" not in output


def test_a_saved_dump_gives_the_same_findings_and_holds_no_secret():
    assert cli("dump", "-o", "saved.yaml").exit_code == 0
    assert "hunter2" not in Path("saved.yaml").read_text()
    saved, live = ([f["message"] for f in report_json(source)["findings"]] for source in ("saved.yaml", "--cluster"))
    assert saved == live != []


def test_without_the_flag_no_cluster_is_touched():
    write("a.yaml", policy(), binding())
    assert cli("check", "a.yaml").exit_code == 1
    assert not Path("calls").exists()


def test_an_unreachable_cluster_is_no_pass(monkeypatch):
    install_fake("kubectl", "raise SystemExit('The connection was refused')", monkeypatch)
    result = cli("check", "--cluster")
    assert (result.exit_code, "refused" in result.stderr) == (2, True)


def test_a_folder_dump_is_one_cluster_whatever_its_folders_are_called():
    objects = {
        "cluster-scoped-resources/policies/guard": policy(),
        "cluster-scoped-resources/bindings/guard": binding(),
        "cluster-scoped-resources/crds/a": crd("A"),
        "cluster-scoped-resources/crds/b": crd("B"),
        "namespaces/prod/namespace": obj("v1", "Namespace", "prod"),
        "namespaces/staging/namespace": obj("v1", "Namespace", "staging"),
    }
    for path, item in objects.items():
        item["metadata"]["uid"] = path
        write(f"gathered/{path}.yaml", item)
    (finding,) = vaplint.check("gathered").findings
    assert (finding.outcome, finding.clusters) == ("deadlock", ())


# This stand-in answers discovery, does not serve mutating policies, and forbids what the file `forbidden` names.
RESTRICTED = """
import json, sys
GROUP = "admissionregistration.k8s.io"
SERVED = ["ValidatingAdmissionPolicy", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"]
answers = {
    "/apis": {"groups": [{"name": GROUP, "versions": [{"groupVersion": GROUP + "/v1"}]}]},
    f"/apis/{GROUP}/v1": {"resources": [{"kind": kind} for kind in [*SERVED, SERVED[0] + "Binding"]]},
}
if "version" in sys.argv:
    print(json.dumps({"serverVersion": {"gitVersion": "v1.34.3"}}))
elif "--raw" in sys.argv:
    print(json.dumps(answers[sys.argv[-1]]))
elif sys.argv[3].startswith(("mutatingadmission", *open("forbidden").read().split())):
    sys.exit("error: no")
else:
    print(json.dumps({"items": []}))
"""


@pytest.mark.parametrize(
    ("forbidden", "code", "unread"),
    [
        ("", 0, []),
        ("mutatingwebhook", 0, ["mutatingwebhookconfigurations"]),
        ("validatingwebhook mutatingwebhook", 0, ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"]),
        (
            "validatingadmissionpolicies validatingwebhook mutatingwebhook",
            2,
            ["mutatingwebhookconfigurations", "validatingadmissionpolicies", "validatingwebhookconfigurations"],
        ),
    ],
)
def test_a_run_fails_only_when_no_served_kind_of_gate_is_listed(monkeypatch, forbidden, code, unread):
    install_fake("kubectl", RESTRICTED, monkeypatch)
    write("forbidden", forbidden)
    cli("dump", "-o", "saved.yaml")
    report = vaplint.check("saved.yaml")
    assert [entry.reason.partition(".")[0] for entry in report.unread if not entry.broken] == unread
    assert (report.exit_code(), cli("check", "--cluster").exit_code) == (code, code)


@pytest.mark.parametrize(("kind", "code"), [("MutatingAdmissionPolicy", 2), ("MutatingWebhookConfiguration", 0)])
def test_an_older_dump_does_not_count_a_kind_that_may_not_be_served(kind, code):
    unread = [{"resource": "validatingadmissionpolicies.admissionregistration.k8s.io", "reason": "forbidden"}]
    record = {"apiVersion": "vaplint.io/v1", "kind": "VaplintDump", "complete": ["Namespace", kind], "unread": unread}
    write("saved.yaml", record, obj("v1", "Namespace", "default"))
    assert vaplint.check("saved.yaml").exit_code() == code


def test_a_cluster_info_dump_is_listed_as_not_read():
    for name, kind in (("nodes", "Node"), ("default/replication-controllers", "ReplicationController")):
        write(f"info/{name}.json", json.dumps({"kind": f"{kind}List", "apiVersion": "v1", "items": None}))
    services = {"kind": "ServiceList", "apiVersion": "v1", "items": [{"metadata": {"name": "kubernetes"}}]}
    write("info/default/services.json", json.dumps(services))
    (entry,) = vaplint.check("info").unread
    assert (entry.location.path, "kubectl cluster-info dump" in entry.reason) == ("info", True)


def test_a_dump_keeps_of_a_nodes_arguments_only_what_a_profile_looks_for():
    node = obj("v1", "Node", "a")
    arguments = '["server","--profile","cis","--token","hunter2"]'
    node["metadata"]["annotations"] = {"rke2.io/node-args": arguments, "other": "cis"}
    assert slim(node, ())["metadata"]["annotations"] == {"rke2.io/node-args": '"--profile","cis', "other": ""}


@pytest.mark.parametrize(
    ("image", "kept"),
    [
        ("openpolicyagent/gatekeeper:v3.22.0", ["--operation", "audit", "--default-create-vap-for-templates=false"]),
        ("ghcr.io/kyverno/kyverno:v1.15.0", ["--autoUpdateWebhooks=false"]),
        ("example/app", None),
    ],
)
def test_a_dump_keeps_only_the_arguments_that_an_engine_reads(image, kept):
    deployment = workload("a", "a", image, args=["--password=hunter2", *(kept or ["--operation"])])
    assert slim(deployment, engine_inputs())["spec"]["template"]["spec"]["containers"][0].get("args") == kept
