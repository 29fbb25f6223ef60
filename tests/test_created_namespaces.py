"""helm gives the label `name` to a namespace that it creates, and a selector may ask for it."""

import subprocess

import pytest

from tests.support import (
    backend,
    by_label,
    checked,
    local_chart,
    local_release,
    need,
    obj,
    release,
    text_of,
    webhook,
    write,
)

ASSUMED = "namespace hook is assumed to have only the label `name`, which helm gives what it creates"
CHART = {"name": "app", "namespace": "hook", "chart": "example/app"}


def flux(**spec):
    write("release.yaml", release("1.0.0", "app", spec))


def k3s(**spec):
    write("chart.yaml", obj("helm.cattle.io/v1", "HelmChart", "app", "hook", spec={"chart": "app", **spec}))


def k0s():
    write("chart.yaml", obj("helm.k0sproject.io/v1beta1", "Chart", "app", spec={"chartName": "a", "namespace": "hook"}))


def helmfile(defaults=None, **fields):
    need("helmfile")
    write("helmfile.yaml", {"helmDefaults": defaults or {}, "releases": [{**CHART, **fields}]})


def terraform(line=""):
    write("main.tf", f'resource "helm_release" "app" {{\nname = "app"\nchart = "app"\nnamespace = "hook"\n{line}\n}}\n')


def fleet(**fields):
    write("app/fleet.yaml", {"defaultNamespace": "hook", **fields})
    write("app/settings.yaml", obj("v1", "ConfigMap", "settings"))


CREATES = {"targetNamespace": "hook", "install": {"createNamespace": True}}
DEPLOYERS = {
    "Flux": (lambda: flux(**CREATES), True),
    "Flux by default": (lambda: flux(targetNamespace="hook"), False),
    "Flux for another namespace": (lambda: flux(**{**CREATES, "targetNamespace": "other"}), False),
    "k3s": (lambda: k3s(createNamespace=True), True),
    "k3s by default": (k3s, False),
    "k0s": (k0s, True),
    "helmfile by default": (helmfile, True),
    "helmfile, off for the release": (lambda: helmfile(createNamespace=False), False),
    "helmfile, off for all": (lambda: helmfile({"createNamespace": False}), False),
    "helmfile, on again": (lambda: helmfile({"createNamespace": False}, createNamespace=True), True),
    "Terraform": (lambda: terraform("create_namespace = true"), True),
    "Terraform by default": (terraform, False),
    "Fleet by default": (fleet, True),
    "Fleet, off": (lambda: fleet(createNamespace=False), False),
    "Fleet, which removes the labels that it was not given": (lambda: fleet(namespaceLabels={"a": "b"}), False),
}


def gate(operator):
    return webhook(namespaceSelector=by_label("name", operator, "hook"))


def cycles():
    report = checked(distributions=("kubeadm",))
    return [(f.severity, f.gate.name, f.location.path) for f in report.findings if f.rule == "admission-cycle"]


@pytest.mark.parametrize("operator", ["In", "NotIn"])
@pytest.mark.parametrize("deployer", DEPLOYERS)
def test_a_webhook_takes_its_own_pods_as_the_label_decides(deployer, operator):
    deploy, is_labelled = DEPLOYERS[deployer]
    deploy()
    write("hook.yaml", gate(operator), *backend())
    assert cycles() == [("error", "hook", "hook.yaml")] * (is_labelled == (operator == "In"))


def test_the_report_says_that_it_counts_on_the_label():
    flux(**CREATES)
    write("hook.yaml", gate("NotIn"), *backend())
    assert f"{ASSUMED} (set namespace_labels)" in checked().assumptions


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("namespace.yaml", obj("v1", "Namespace", "hook")),
        (".vaplint.yaml", {"version": 1, "namespace_labels": {"hook": {}}}),
    ],
)
def test_a_namespace_that_is_there_before_helm_runs_has_no_such_label(path, content):
    flux(**CREATES)
    write("hook.yaml", gate("NotIn"), *backend())
    write(path, content)
    assert cycles() == [("error", "hook", "hook.yaml")]


def test_kube_system_is_there_before_helm_runs():
    flux(**{**CREATES, "targetNamespace": "kube-system"})
    selector = {"matchExpressions": [{"key": "name", "operator": "NotIn", "values": ["kube-system"]}]}
    write("hook.yaml", webhook(namespaceSelector=selector), *backend())
    (finding,) = (own for own in checked(distributions=("kubeadm",)).findings if own.rule == "webhook-blocks-boot")
    assert (finding.severity, finding.blocked[0].request.namespace) == ("error", "kube-system")


def test_clusters_that_share_a_rendering_do_not_share_the_label():
    need("helm")
    local_chart("hook", text_of(gate("NotIn"), *backend()))
    write("clusters/dev/hook.yaml", local_release("hook", **CREATES))
    write("clusters/prod/hook.yaml", local_release("hook", targetNamespace="hook"))
    (finding,) = checked(distributions=("kubeadm",)).findings
    assert (finding.rule, finding.severity, finding.clusters) == ("admission-cycle", "error", ("prod",))


@pytest.mark.live
def test_the_real_helm_labels_the_namespace_that_helmfile_asks_for(plane):
    local_chart("app", text_of(obj("v1", "ConfigMap", "settings")))
    helmfile(chart="./app")
    subprocess.run(["helmfile", "sync", "--skip-deps"], check=True, capture_output=True, timeout=120)
    labels = plane.client.send("GET", "/api/v1/namespaces/hook").body["metadata"]["labels"]
    assert labels == {"kubernetes.io/metadata.name": "hook", "name": "hook"}
