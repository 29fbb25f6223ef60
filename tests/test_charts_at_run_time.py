"""Catalog entries whose gates or pods appear at run time, and the networks' charts."""

from pathlib import Path

import pytest

from tests.support import (
    backend,
    checked,
    found,
    local_chart,
    local_release,
    need,
    not_in,
    obj,
    rule,
    text_of,
    webhook,
    workload,
    write,
)


def remote(chart, version, namespace, url, **values):
    source = {"chart": chart, "version": version, "sourceRef": {"kind": "HelmRepository", "name": chart}}
    spec = {"chart": {"spec": source}, "values": values}
    return (
        obj("source.toolkit.fluxcd.io/v1", "HelmRepository", chart, namespace, spec={"url": url}),
        obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", chart, namespace, spec=spec),
    )


def judged(*objects):
    write("all.yaml", *objects)
    return checked()


def errors(report):
    """The gate of each error, with the text of the line that it points at."""
    return {
        (f.gate.webhook or f.gate.name, Path(f.location.path).read_text().splitlines()[f.location.line - 1].strip())
        for f in report.findings
        if f.severity == "error"
    }


def longhorn(version, tag=None):
    values = {"image": {"longhorn": {"manager": {"tag": tag}}}} if tag else {}
    return remote("longhorn", version, "longhorn-system", "https://charts.longhorn.io", **values)


@pytest.mark.parametrize(("version", "tag"), [("1.11.0", None), ("1.10.2", "v1.11.0")])
def test_longhorn_blocks_node_updates(version, tag):
    assert errors(judged(*longhorn(version, tag))) == {("validator.longhorn.io", f"version: {version}")}


@pytest.mark.parametrize(
    ("version", "tag"), [("1.5.0", None), ("1.10.2", None), ("1.11.0", "v1.11.0-hotfix-1"), ("1.11.1", None)]
)
def test_other_longhorn_managers_pass(version, tag):
    report = judged(*longhorn(version, tag))
    assert not errors(report)
    assert not report.unread


def test_a_rendered_longhorn_gets_its_webhook():
    need("helm")
    # As in the real chart, the Service selects a label that the manager's pods get only at run time.
    selector = {"longhorn.io/admission-webhook": "longhorn-admission-webhook"}
    service = obj("v1", "Service", "longhorn-admission-webhook", "flux-system", spec={"selector": selector})
    local_chart("longhorn", text_of(service, workload("longhorn-manager", "flux-system", kind="DaemonSet")))
    definition = {"apiVersion": "v2", "name": "longhorn", "home": "https://github.com/longhorn/longhorn"}
    write("longhorn/Chart.yaml", definition | {"version": "1.11.0"})
    report = judged(local_release("longhorn"))
    assert found(report, "webhook-blocks-boot") == {"validator.longhorn.io": "error"}
    assert "its controller registers the webhook" in report.findings[0].remedies[0]


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize(("version", "expected"), [("1.11.0", {"validator.longhorn.io"}), ("1.11.1", set())])
def test_a_vendored_longhorn_gets_its_webhook(version, expected, is_listed):
    need("helm")
    local_chart("storage", text_of(obj("v1", "ConfigMap", "settings")))
    local_chart("storage/charts/longhorn", text_of(workload("longhorn-manager", "flux-system", kind="DaemonSet")))
    definition = {"apiVersion": "v2", "name": "longhorn", "home": "https://github.com/longhorn/longhorn"}
    write("storage/charts/longhorn/Chart.yaml", definition | {"version": version})
    listed = [{"name": "longhorn", "version": version, "repository": "https://charts.longhorn.io"}] * is_listed
    write("storage/Chart.yaml", {"apiVersion": "v2", "name": "storage", "version": "1.0.0", "dependencies": listed})
    report = judged(local_release("storage"))
    assert {gate for gate, _ in errors(report)} == expected
    assert not report.unread


def kyverno_with_policies(version, policies_version, **values):
    url = "https://kyverno.github.io/kyverno"
    policies = remote("kyverno-policies", policies_version, "kyverno", url, **values)
    return *remote("kyverno", version, "kyverno", url), *policies


def test_kyverno_policies_block_kube_system():
    report = judged(*kyverno_with_policies("3.0.5", "3.0.4"))
    assert {line for _, line in errors(report)} == {"version: 3.0.4"}
    assert "disallow-host-path" in str(report.findings)


@pytest.mark.parametrize(
    ("version", "policies_version", "values"),
    [
        ("3.0.5", "3.0.4", {"failurePolicy": "Ignore"}),
        ("3.4.4", "3.4.4", {}),
    ],
)
def test_repaired_kyverno_policies_pass(version, policies_version, values):
    report = judged(*kyverno_with_policies(version, policies_version, **values))
    assert not errors(report)
    assert not report.unread


@pytest.mark.parametrize(
    ("chart", "version"),
    [("rancher", "2.13.0"), ("rancher", "2.15.0"), ("rancher-webhook", "108.0.1+up0.9.1")],
)
def test_rancher_is_judged_and_heals(chart, version):
    """Rancher exits until its webhook answers, but the webhook's pod starts without Rancher."""
    report = judged(*remote(chart, version, "cattle-system", "https://releases.rancher.com/server-charts/stable"))
    assert not errors(report)
    assert not report.unread


def pod_webhook(*spared):
    selector = not_in("hook", "kube-system", *spared)
    return webhook(rules=[rule("pods", "")], failurePolicy="Fail", namespaceSelector=selector), *backend()


def tigera(**values):
    return remote("tigera-operator", "v3.29.0", "tigera-operator", "https://docs.tigera.io/calico/charts", **values)


NETWORKS = {
    "calico-system": tigera(),
    "cilium": remote("cilium", "1.17.4", "cilium", "https://helm.cilium.io"),
    "network": remote("cilium", "1.17.4", "kube-system", "https://helm.cilium.io", namespaceOverride="network"),
    "kube-flannel": remote("flannel", "v0.26.0", "kube-flannel", "https://flannel-io.github.io/flannel"),
}


@pytest.mark.parametrize("namespace", NETWORKS)
def test_a_pod_webhook_must_spare_the_network(namespace):
    report = judged(*NETWORKS[namespace], *pod_webhook())
    assert found(report, "admission-cycle") == {"hook.example.com": "error"}
    assert {finding.location.path for finding in report.findings} == {"all.yaml"}
    assert not errors(judged(*NETWORKS[namespace], *pod_webhook(namespace)))


def test_a_vendored_network_counts_only_where_it_is_deployed():
    need("helm")
    for folder in ("network", "network/charts/tigera-operator"):
        local_chart(folder, text_of(obj("v1", "ConfigMap", Path(folder).name)))
    definition = {"apiVersion": "v2", "name": "tigera-operator", "home": "https://github.com/projectcalico/calico"}
    write("network/charts/tigera-operator/Chart.yaml", definition | {"version": "v3.29.0"})
    assert not errors(judged(*pod_webhook()))
    assert found(judged(local_release("network"), *pod_webhook()), "admission-cycle") == {"hook.example.com": "error"}


@pytest.mark.parametrize("installation", [{"kubernetesProvider": "EKS"}, {"cni": {"type": "AmazonVPC"}}])
def test_calico_beside_a_cloud_plugin_is_not_the_network(installation):
    assert not errors(judged(*tigera(installation=installation), *pod_webhook()))
