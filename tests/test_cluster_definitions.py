"""The file from which an installer makes a cluster counts for that cluster, though no deployer applies it."""

import pytest

from tests.support import (
    argo,
    binding,
    checked,
    constraint,
    flux,
    kustomize,
    need,
    obj,
    policy,
    rule,
    template,
    verdicts,
    write,
)


def k0sctl(*charts):
    repositories = [{"name": "gatekeeper", "url": "https://open-policy-agent.github.io/gatekeeper/charts"}]
    config = {"spec": {"extensions": {"helm": {"repositories": repositories, "charts": list(charts)}}}}
    return obj("k0sctl.k0sproject.io/v1beta1", "Cluster", "c", spec={"k0s": {"version": "v1.35.2", "config": config}})


TALHELPER = {"clusterName": "c", "talosVersion": "v1.10.1", "kubernetesVersion": "v1.35.2"}
DEFINITIONS = {
    "k0s/k0sctl.yaml": (k0sctl(), "k0s", "1.35.2"),
    "k0sctl.yaml": (k0sctl(), "k0s", "1.35.2"),
    "clusters/prod/k0sctl.yaml": (k0sctl(), "k0s", "1.35.2"),
    "talos/talconfig.yaml": (TALHELPER, "talos", "1.35.2"),
    "nodes/first.yaml": ({"machine": {"kubelet": {"image": "siderolabs/kubelet:v1.35.2"}}}, "talos", "1.35.2"),
    "setup/cluster.yaml": (
        {"apiVersion": "eksctl.io/v1alpha5", "kind": "ClusterConfig", "metadata": {"name": "c", "version": "1.35"}},
        "eks",
        "1.35",
    ),
    "setup/init.yaml": (
        {"apiVersion": "kubeadm.k8s.io/v1beta4", "kind": "ClusterConfiguration", "kubernetesVersion": "v1.35.2"},
        "kubeadm",
        "1.35.2",
    ),
}


@pytest.fixture(autouse=True)
def etcd_guard():
    """It is certain to stop only a k0s cluster."""
    need("kustomize")
    write("guard/all.yaml", policy(rules=[rule("etcdmembers", "etcd.k0sproject.io")]), binding())


def flux_clusters(*folders):
    for folder in folders:
        write(f"{folder}/flux-system/sync.yaml", flux("flux-system", folder))
        kustomize(f"{folder}/flux-system", "sync.yaml")
        write(f"{folder}/guard.yaml", flux("guard", "guard"))
        kustomize(folder, "flux-system", "guard.yaml")


def distributions(report):
    return {cluster.name: cluster.distributions for cluster in report.clusters}


@pytest.mark.parametrize("path", DEFINITIONS)
def test_the_only_cluster_gets_its_distribution_and_version(path):
    definition, distribution, version = DEFINITIONS[path]
    flux_clusters("clusters/prod")
    write(path, definition)
    report = checked()
    assert [(own.name, own.distributions, own.kubernetes_version) for own in report.clusters] == [
        ("prod", (distribution,), version)
    ]
    assert verdicts(report) == [("error", "guard", "guard/all.yaml", "prod")] * (distribution == "k0s")
    assert not report.not_applied


def test_the_cluster_of_an_application_gets_the_definition():
    write("root.yaml", argo("guard", path="guard"))
    write("setup/k0sctl.yaml", k0sctl())
    assert verdicts(checked()) == [("error", "guard", "guard/all.yaml")]


def test_a_definition_beside_a_kustomization_need_not_be_listed_in_it():
    kustomize(".", "guard/all.yaml")
    write("k0sctl.yaml", k0sctl())
    assert verdicts(checked()) == [("error", "guard", "guard/all.yaml")]


@pytest.mark.parametrize(
    "path", ["clusters/edge/k0sctl.yaml", "k0s/edge/k0sctl.yaml", "k0s/edge.yaml", "k0s/k0sctl-edge.yaml"]
)
def test_one_of_several_clusters_gets_the_file_whose_path_names_it(path):
    flux_clusters("clusters/edge", "clusters/core-site")
    write(path, k0sctl())
    write("talos/core-site/talconfig.yaml", TALHELPER)
    report = checked()
    assert distributions(report) == {"edge": ("k0s",), "core-site": ("talos",)}
    assert verdicts(report) == [("error", "guard", "guard/all.yaml", "edge")]


def test_a_whole_name_wins_over_a_part_of_it():
    flux_clusters("clusters/edge", "clusters/edge-west")
    write("k0s/edge-west.yaml", k0sctl())
    assert distributions(checked()) == {"edge": (), "edge-west": ("k0s",)}


def test_a_folder_that_only_one_clusters_deployers_stand_in_names_it():
    flux_clusters("kubernetes/main/sync", "kubernetes/storage/sync")
    write("kubernetes/main/setup/k0sctl.yaml", k0sctl())
    assert distributions(checked()) == {"kubernetes/main/sync": ("k0s",), "kubernetes/storage/sync": ()}


@pytest.mark.parametrize(
    ("clusters", "paths"),
    [
        (["prod", "edge"], ["k0s/k0sctl.yaml"]),
        (["prod"], ["clusters/edge/k0sctl.yaml"]),
        (["prod"], ["k0s/staging/k0sctl.yaml"]),
        (["prod"], ["examples/k0sctl.yaml"]),
        (["prod"], ["old/k0sctl.yaml", "new/k0sctl.yaml"]),
    ],
    ids=["several clusters", "another cluster", "another environment", "an example", "several definitions"],
)
def test_no_cluster_gets_a_file_that_may_be_anothers(clusters, paths):
    flux_clusters(*(f"clusters/{name}" for name in clusters))
    for path in paths:
        write(path, k0sctl())
    report = checked()
    assert distributions(report) == dict.fromkeys(clusters, ())
    assert verdicts(report) == [("warning", "guard", "guard/all.yaml", *sorted(clusters))]


def test_a_shared_folder_does_not_choose_between_two_definitions_of_the_only_cluster():
    flux_clusters("kubernetes/sync")
    write("kubernetes/setup/k0sctl.yaml", k0sctl())
    write("talos/talconfig.yaml", TALHELPER)
    assert distributions(checked()) == {"kubernetes/sync": ()}


def test_a_hub_does_not_get_a_file_that_may_be_its_spokes():
    write("root.yaml", argo("here", path="guard"), argo("there", {"name": "spoke"}, path="guard"))
    write("setup/k0sctl.yaml", k0sctl())
    assert verdicts(checked()) == [("warning", "guard", "guard/all.yaml", "spoke")]


@pytest.mark.parametrize("path", ["clusters/edge/k0sctl.yaml", "k0s/edge/k0sctl.yaml", "k0s/k0sctl-edge.yaml"])
def test_a_cluster_that_is_only_a_destination_gets_the_file_whose_path_names_it(path):
    write("argo/root.yaml", *(argo(name, {"name": name}, path="guard") for name in ("edge", "shop")))
    write(path, k0sctl())
    report = checked()
    assert distributions(report) == {"edge": ("k0s",), "shop": ()}
    assert [own.kubernetes_version for own in report.clusters if own.name == "edge"] == ["1.35.2"]
    assert ("error", "guard", "guard/all.yaml", "edge") in verdicts(report)
    assert not report.not_applied


def gatekeeper(version):
    return {"name": "gatekeeper", "chartname": "gatekeeper/gatekeeper", "version": version, "namespace": "gatekeeper"}


@pytest.mark.parametrize(("version", "makes_policies"), [("3.19.0", False), ("3.21.0", True)])
def test_the_charts_of_a_definition_are_judged_with_what_deployers_apply(version, makes_policies):
    write("guard/all.yaml", template(), constraint())
    flux_clusters("clusters/prod")
    write("k0s/k0sctl.yaml", k0sctl(gatekeeper(version)))
    errors = [verdict for verdict in verdicts(checked()) if verdict[0] == "error"]
    assert errors == [("error", "gatekeeper-noroot", "guard/all.yaml", "prod")] * makes_policies


def test_a_definition_with_charts_that_no_cluster_gets_is_a_cluster_of_its_own():
    flux_clusters("clusters/prod", "clusters/edge")
    write("k0s/k0sctl.yaml", k0sctl(gatekeeper("3.21.0")))
    report = checked()
    assert distributions(report) == {"edge": (), "k0s/k0sctl.yaml": ("k0s",), "prod": ()}
    assert not report.not_applied
