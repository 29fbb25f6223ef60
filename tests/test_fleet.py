"""Fleet's bundles and GitRepos."""

import os

import pytest

from tests.support import (
    backend,
    binding,
    by_label,
    checked,
    commit_all,
    kustomize,
    local_chart,
    need,
    obj,
    policy,
    rule,
    text_of,
    webhook,
    write,
)

URL = "https://example.com/fleet.git"
GATEKEEPER = {
    "repo": "https://open-policy-agent.github.io/gatekeeper/charts",
    "chart": "gatekeeper",
    "version": "3.22.0",
}
FAIL, IGNORE = ({"validatingWebhookFailurePolicy": value} for value in ("Fail", "Ignore"))
PROD = {"name": "prod", "clusterSelector": {"matchLabels": {"env": "prod"}}}


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def errors():
    commit_all(URL)
    found = (finding for finding in checked().findings if finding.severity == "error")
    return sorted({(finding.location.path, cluster) for finding in found for cluster in finding.clusters or [""]})


def git_repo(name, paths, *targets):
    spec = {"repo": URL, "paths": paths, "targets": list(targets)}
    return obj("fleet.cattle.io/v1alpha1", "GitRepo", name, "fleet-default", spec=spec)


def labelling(cluster, inject):
    return {"clusterName": cluster, "namespaceLabels": {"inject": inject}}


def test_a_values_file_of_a_customization_wins():
    edge = {"clusterName": "edge", "helm": {"values": IGNORE, "valuesFiles": ["edge.yaml"]}}
    write("gk/fleet.yaml", {"helm": GATEKEEPER, "targetCustomizations": [PROD, edge]})
    write("gk/edge.yaml", FAIL)
    assert errors() == [("gk/edge.yaml", "edge")]


def test_a_customization_for_all_clusters_hides_the_default_and_those_after_it():
    targets = [{"clusterSelector": {}, "helm": {"values": IGNORE}}, PROD]
    write("gk/fleet.yaml", {"helm": GATEKEEPER | {"values": FAIL}, "targetCustomizations": targets})
    assert errors() == []


@pytest.mark.parametrize(
    ("fields", "clusters"),
    [
        ({}, []),
        ({"namespaceLabels": {"inject": "yes"}}, [""]),
        ({"namespaceLabels": {"inject": "yes", "tier": 1}}, [""]),
        ({"targetCustomizations": [labelling("prod", "yes")]}, ["prod"]),
        ({"targetCustomizations": [labelling("prod", "yes"), {"clusterName": "edge"}]}, ["edge", "prod"]),
        ({"targetCustomizations": [{"clusterSelector": {}}, labelling("prod", "yes")]}, [""]),
        ({"targetCustomizations": [labelling("edge", "no"), labelling("prod", "yes")]}, ["edge", "prod"]),
        ({"targetCustomizations": [labelling("edge", "yes"), labelling("prod", "no")]}, []),
    ],
)
def test_namespace_labels_bring_the_backend_under_its_own_webhook(fields, clusters):
    write("mesh/all.yaml", webhook(namespaceSelector={"matchLabels": {"inject": "yes"}}), *backend())
    write("mesh/fleet.yaml", {"defaultNamespace": "hook", **fields})
    assert errors() == [("mesh/all.yaml", cluster) for cluster in clusters]


@pytest.mark.parametrize("operator", ["In", "NotIn"])
def test_a_pod_security_label_depends_on_the_release_of_fleet(operator):
    key = "pod-security.kubernetes.io/enforce"
    selector = by_label(key, operator, "privileged")
    write("mesh/all.yaml", webhook(namespaceSelector=selector), *backend())
    write("mesh/fleet.yaml", {"defaultNamespace": "hook", "namespaceLabels": {key: "privileged"}})
    cycles = (f for f in checked().findings if f.rule == "admission-cycle")
    assert [(f.severity, f.gate.name, f.location.path) for f in cycles] == [("warning", "hook", "mesh/all.yaml")]


def test_a_customization_that_moves_a_remote_chart_moves_its_namespace_labels():
    write("mesh/all.yaml", webhook(namespaceSelector={"matchLabels": {"inject": "yes"}}), *backend())
    write("mesh/fleet.yaml", {"defaultNamespace": "hook"})
    chart = {"repo": "https://example.com/charts", "chart": "shop"}
    targets = [PROD | {"defaultNamespace": "hook"}]
    write("shop/fleet.yaml", {"helm": chart, "namespaceLabels": {"inject": "yes"}, "targetCustomizations": targets})
    assert errors() == [("mesh/all.yaml", "prod")]


def test_namespace_labels_that_all_targets_share_set_no_cluster_apart():
    write("a/policy.yaml", policy(), binding())
    write("a/fleet.yaml", {"defaultNamespace": "a"})
    chart = {"repo": "https://example.com/charts", "chart": "shop"}
    targets = [PROD | {"helm": {"values": {"replicas": 2}}}]
    write("b/fleet.yaml", {"helm": chart, "namespaceLabels": {"team": "b"}, "targetCustomizations": targets})
    assert errors() == [("a/policy.yaml", "")]


def test_namespace_labels_do_not_split_a_cluster_that_two_managers_fill():
    write("a/policy.yaml", policy(), binding())
    write("a/fleet.yaml", {"namespaceLabels": {"team": "a"}})
    for manager in ("east", "west"):
        write(f"clusters/{manager}/repo.yaml", git_repo("all", ["a"], {"clusterName": "edge"}))
    assert errors() == [("a/policy.yaml", "edge")]


def test_a_template_is_an_unknown_value():
    values = {"validatingWebhookFailurePolicy": "${ .ClusterValues.policy }"}
    write("gk/fleet.yaml", {"helm": GATEKEEPER | {"values": values}})
    assert errors() == []
    assert any("template" in entry.reason for entry in checked().unread)


@pytest.mark.parametrize("skipped", [False, True])
def test_a_cluster_gets_the_default_of_other_bundles(skipped):
    write("a/fleet.yaml", {"targetCustomizations": [PROD | {"doNotDeploy": skipped}]})
    write("a/policy.yaml", policy())
    write("b/fleet.yaml", {"targetCustomizations": [PROD | {"yaml": {"overlays": ["on"]}}]})
    write("b/overlays/on/binding.yaml", binding())
    assert errors() == ([] if skipped else [("a/policy.yaml", "prod")])


def test_a_kustomization_below_overlays_is_not_listed_as_left_out():
    need("kustomize")
    write("a/fleet.yaml", {"targetCustomizations": [PROD | {"kustomize": {"dir": "overlays/prod"}}]})
    write("a/settings.yaml", obj("v1", "ConfigMap", "settings"))
    write("a/overlays/prod/guard.yaml", policy(), binding())
    kustomize("a/overlays/prod", "guard.yaml")
    assert errors() == [("a/overlays/prod/guard.yaml", "prod")]
    assert checked().unread == ()


def test_an_overlay_patches_a_file():
    need("kustomize")
    write("a/fleet.yaml", {"targetCustomizations": [PROD | {"yaml": {"overlays": ["wide"]}}]})
    write("a/policy.yaml", policy(rules=[rule("widgets", "example.com")]))
    write("a/binding.yaml", binding())
    write("a/overlays/wide/policy_patch.yaml", {"spec": {"matchConstraints": {"resourceRules": [rule()]}}})
    assert errors() == [("a/policy.yaml", "prod")]


@pytest.mark.parametrize(("pattern", "ignored"), [("old/*", True), ("g*.yaml", True), ("old/guard.yaml", False)])
def test_fleetignore_matches_names(pattern, ignored):
    write("a/fleet.yaml", "")
    write("a/.fleetignore", pattern)
    write("a/map.yaml", obj("v1", "ConfigMap", "map"))
    write("a/old/guard.yaml", policy(), binding())
    assert [path for path, _ in errors()] == ["a/old/guard.yaml"] * (not ignored)


def test_a_kustomization_is_laid_over_a_chart():
    need("helm", "kustomize")
    local_chart("a/chart", text_of(policy(rules=[rule("widgets", "example.com")])))
    write("a/fleet.yaml", {"helm": {"chart": "chart"}, "targetCustomizations": [PROD | {"kustomize": {"dir": "k"}}]})
    kustomize("a/k", "binding.yaml", patches=[{"path": "wide.yaml"}])
    write("a/k/binding.yaml", binding())
    write("a/k/wide.yaml", policy())
    assert [cluster for _, cluster in errors()] == ["prod"]
    write("a/k/wide.yaml", text_of(policy()) + "@ [\n")
    assert [entry.location.path for entry in checked().unread if "invalid YAML" in entry.reason] == ["a/k/wide.yaml"]


def test_linked_and_nested_bundles_reach_only_their_own_clusters():
    write("lib/policy/fleet.yaml", {"defaultNamespace": "a"})
    write("lib/policy/policy.yaml", policy())
    write("lib/binding/inner/fleet.yaml", {"defaultNamespace": "a"})
    write("lib/binding/inner/binding.yaml", binding())
    for name in ("one", "two"):
        os.makedirs(f"sites/{name}")
    os.symlink("../../lib/policy", "sites/one/policy")
    write("sites/two/other/map.yaml", obj("v1", "ConfigMap", "map"))
    repos = (git_repo(name, [f"sites/{name}/*"], {"clusterName": name}) for name in ("one", "two"))
    write("repos.yaml", *repos, git_repo("all", ["lib/binding"], {"clusterSelector": {}}))
    assert errors() == [("lib/policy/policy.yaml", "one")]


def test_a_customization_for_other_labels_is_not_applied():
    write("gk/fleet.yaml", {"helm": GATEKEEPER, "targetCustomizations": [PROD | {"helm": {"values": FAIL}}]})
    write("repo.yaml", git_repo("gk", ["gk"], {"name": "dev", "clusterSelector": {"matchLabels": {"env": "dev"}}}))
    assert errors() == []


def test_a_cluster_folder_gets_its_customization_in_place_of_the_default():
    targets = [PROD | {"helm": {"values": IGNORE}}]
    write("gk/fleet.yaml", {"helm": GATEKEEPER | {"values": FAIL}, "targetCustomizations": targets})
    for name in ("prod", "dev"):
        write(f"clusters/{name}/map.yaml", obj("v1", "ConfigMap", "map"))
    assert errors() == [("gk/fleet.yaml", "dev")]


@pytest.mark.parametrize("folders", [("clusters/a", "clusters/b"), ("dev", "prod")])
def test_the_folders_of_two_clusters_stay_apart(folders):
    for folder, item in zip(folders, (policy(), binding()), strict=True):
        write(f"{folder}/fleet.yaml", {"targetCustomizations": [{"clusterName": "edge", "defaultNamespace": "a"}]})
        write(f"{folder}/item.yaml", item)
    write(f"{folders[1]}/own.yaml", policy(rules=[rule("widgets", "example.com")]))
    assert errors() == []


def test_a_list_in_a_file_of_this_name_is_no_bundle_and_a_damaged_file_may_be_one():
    write("settings.yaml", obj("v1", "ConfigMap", "settings"))
    write("data/fleet.yaml", "- apiVersion: v1\n  kindsRegexp: ^secrets$\n")
    assert not checked().unread
    write("data/fleet.yaml", "helm: [\n")
    assert [(entry.location.path, entry.broken) for entry in checked().unread] == [("data/fleet.yaml", True)]
