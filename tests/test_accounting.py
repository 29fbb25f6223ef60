"""Each file that shows a gate is judged, not applied or not read, and `vaplint inventory` says which."""

import json

import pytest

from tests.support import (
    binding,
    checked,
    cli,
    flux,
    kustomize,
    local_chart,
    need,
    obj,
    policy,
    release,
    report_json,
    text_of,
    webhook,
    write,
)


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


def remote_chart():
    write("shop.yaml", release("1.0.0", "shop"))


def wrapped_gate():
    write("wrapped.yaml", obj("example.com/v1", "Bundle", "b", spec={"objects": [webhook()]}))


def unused_values():
    local_chart("charts/guard", text_of(policy(failurePolicy="Ignore"), binding()), {"mode": "Ignore"})
    write("values/prod.yaml", {"strictness": "Fail"})


def unfollowed_deployer():
    write("bundle.yaml", obj("fleet.cattle.io/v1alpha1", "GitRepo", "all", spec={"paths": ["extra"]}))


def jsonnet():
    write("hook.jsonnet", f"local hook = {json.dumps(webhook())};\nhook\n")


def deployer_in_jsonnet():
    write("root.jsonnet", f"local root = {json.dumps(flux('apps', './apps'))};\nroot\n")


UNREAD = {
    remote_chart: ("shop.yaml", False),
    wrapped_gate: ("wrapped.yaml", True),
    unused_values: ("values/prod.yaml", False),
    unfollowed_deployer: ("bundle.yaml", False),
    jsonnet: ("hook.jsonnet", True),
    deployer_in_jsonnet: ("root.jsonnet", False),
}


@pytest.mark.parametrize("source", UNREAD)
def test_what_is_not_read_is_listed_and_fails_only_a_strict_run(source):
    write("other.yaml", obj("v1", "ConfigMap", "a"))
    source()
    report = checked()
    assert [(entry.location.path, entry.shows_gate) for entry in report.unread] == [UNREAD[source]]
    assert (report.findings, report.exit_code(), report.exit_code(strict=True)) == ((), 0, 2)


def test_text_prints_what_shows_a_gate_and_counts_the_rest_while_json_has_all():
    for source in UNREAD:
        source()
    assert {(entry["path"], entry["shows_gate"]) for entry in report_json()["unread"]} == set(UNREAD.values())
    *full, count = [line for line in cli("check").stdout.splitlines() if line.startswith("not read: ")]
    assert {line.split(":")[1].strip() for line in full} == {path for path, shows in UNREAD.values() if shows}
    assert count.startswith("not read: 4 ")


def fleet():
    write("infra/policy.yaml", policy(), binding())
    write("infra/old.yaml", webhook())
    kustomize("infra", "policy.yaml")
    write("hop/next.yaml", flux("inner", "./infra"))
    write("clusters/edge/sync.yaml", flux("outer", "./hop"))
    jsonnet()


def test_a_file_that_is_left_out_is_not_applied():
    fleet()
    assert [(e["path"], e["reason"]) for e in report_json()["not_applied"]] == [
        ("infra/old.yaml", "no kustomization lists it")
    ]


def test_inventory_gives_each_cluster_and_the_chain_down_to_each_gate():
    fleet()
    flags = "--distribution", "k0s", "--kubernetes-version", "1.33"
    data = json.loads(cli("inventory", "--format", "json", *flags).stdout)
    (cluster,) = data["clusters"]
    assert (cluster["name"], cluster["distributions"], cluster["kubernetes_version"]) == ("edge", ["k0s"], "1.33")
    (gate,) = cluster["gates"]
    assert (gate["gate"]["name"], gate["location"]["path"]) == ("guard", "infra/policy.yaml")
    assert [step["path"] for step in gate["chain"] if "path" in step] == ["clusters/edge/sync.yaml", "hop/next.yaml"]
    states = {entry["path"]: entry["state"] for entry in data["files"]}
    assert (states["infra/policy.yaml"], states["infra/old.yaml"]) == ("judged", "not applied")
    result = cli("inventory", *flags)
    assert result.exit_code == 0
    assert result.stdout.startswith(
        "cluster edge (k0s; Kubernetes 1.33; 1 gate)\n  why: the deployers in clusters/edge"
    )
    parts = "policy guard: infra/", "outer", "inner", "not applied: infra/old.yaml", "not read: hook.jsonnet"
    positions = [result.stdout.index(part) for part in parts]
    assert positions == sorted(positions)


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("infra/policy.yaml", "judged\n  in cluster edge\n"),
        ("infra/old.yaml", "not applied: no kustomization lists it"),
        ("hook.jsonnet", "not read: it shows a gate"),
    ],
)
def test_why_says_where_a_file_went(path, answer):
    fleet()
    assert cli("inventory", "--why", path).stdout.startswith(f"{path}: {answer}")


def test_why_refuses_a_missing_file():
    fleet()
    assert cli("inventory", "--why", "absent.yaml").exit_code == 2


@pytest.mark.parametrize("kind", [">-\n  ValidatingAdmissionPolicy", '"\\u0056alidatingAdmissionPolicy"'])
def test_a_gate_whose_kind_only_a_parser_sees_is_accounted_for(kind):
    fleet()
    write("infra/old.yaml", text_of(policy("old")).replace("ValidatingAdmissionPolicy", kind))
    assert [entry.location.path for entry in checked().not_applied] == ["infra/old.yaml"]
