"""The objects of a test or an example say nothing about a real cluster."""

import json
from pathlib import Path

import pytest

from tests.support import (
    binding,
    checked,
    cli,
    kustomize,
    local_chart,
    need,
    obj,
    policy,
    release,
    text_of,
    verdicts,
    write,
)

UNLESS_LABELLED = {"namespaceSelector": {"matchExpressions": [{"key": "skip", "operator": "DoesNotExist"}]}}
LABELLED = [obj("v1", "Namespace", name, labels={"skip": "yes"}) for name in ("kube-system", "kube-node-lease")]
OLD_NODE = obj("v1", "Node", "a", status={"nodeInfo": {"kubeletVersion": "v1.31.10-gke.5"}})


def write_gate(folder):
    write(f"{folder}/guard.yaml", policy(match=UNLESS_LABELLED), binding())


def clusters():
    found = json.loads(cli("inventory", "--format", "json").stdout)["clusters"]
    return [(own["name"], own["distributions"], own["kubernetes_version"]) for own in found]


@pytest.mark.parametrize("fixture", ["test/e2e", "deploy/examples", "vendor/k8s.io/library"])
@pytest.mark.parametrize(("folder", "names"), [("deploy", []), ("envs/prod", ["prod"])])
def test_a_fixtures_namespace_does_not_exempt_the_real_one(fixture, folder, names):
    write_gate(folder)
    write(f"{fixture}/namespaces.yaml", *LABELLED)
    assert verdicts(checked()) == [("error", "guard", f"{folder}/guard.yaml", *names)]


@pytest.mark.parametrize(("gate", "namespaces"), [("deploy", "setup"), ("examples/policies", "examples/setup")])
def test_a_real_namespace_counts_and_so_does_an_examples_own(gate, namespaces):
    write_gate(gate)
    write(f"{namespaces}/namespaces.yaml", *LABELLED)
    assert "error" not in [severity for severity, *_ in verdicts(checked())]


def test_nor_does_one_that_a_fixture_renders():
    need("kustomize", "helm")
    write_gate("deploy")
    write("test/config/namespaces.yaml", *LABELLED)
    kustomize("test/config", "namespaces.yaml")
    local_chart("examples/setup", text_of(*LABELLED))
    assert verdicts(checked()) == [("error", "guard", "deploy/guard.yaml")]


def test_the_gate_of_one_test_keeps_only_the_files_around_it():
    write_gate("deploy")
    write("tests/upgrade/old/all.yaml", policy("old", failurePolicy="Ignore"), binding("old"))
    write("tests/labels/namespaces.yaml", *LABELLED)
    write("tests/labels/operator.yaml", obj("operators.coreos.com/v1alpha1", "Subscription", "operator", spec={}))
    write("tests/upgrade/setup/node.yaml", OLD_NODE)
    assert verdicts(checked()) == [("error", "guard", "deploy/guard.yaml")]
    assert [entry.location.path for entry in checked().unread] == ["tests/labels/operator.yaml"]
    assert clusters() == [("", ["gke"], "1.31.10")]


def test_a_fixtures_node_gives_no_version_and_no_distribution():
    write_gate("deploy")
    without = clusters()
    write("vendor/k8s.io/library/node.yaml", OLD_NODE)
    assert clusters() == without
    write("nodes/node.yaml", OLD_NODE)
    assert clusters() == [("", ["gke"], "1.31.10")]


def test_an_examples_release_is_still_judged():
    write_gate("deploy")
    write("examples/gatekeeper.yaml", release())
    assert "examples/gatekeeper.yaml" in [entry.location.path for entry in checked().unread]


def test_an_error_that_a_tests_namespace_hid_is_new_to_an_older_baseline():
    """The baseline stands for one that was written while the labels of the test counted."""
    write_gate("deploy")
    write("setup/namespaces.yaml", *LABELLED)
    cli("check", "--write-baseline", "baseline.json")
    baseline = json.loads(Path("baseline.json").read_text()) | {"version": 5}
    assert [entry["severity"] for entry in baseline["findings"]] == ["warning"]
    write("baseline.json", json.dumps(baseline))
    Path("setup").rename("test")
    assert verdicts(checked(baseline="baseline.json")) == [("error", "guard", "deploy/guard.yaml")]
