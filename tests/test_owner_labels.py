"""Flux and helm label the Namespaces that they apply, and a selector may ask for those labels."""

import subprocess

import pytest

from tests.support import (
    argo,
    backend,
    by_label,
    checked,
    flux,
    local_chart,
    local_release,
    need,
    obj,
    text_of,
    webhook,
    write,
)

MANAGED = ("app.kubernetes.io/managed-by", "Helm")
NAMESPACE = obj("v1", "Namespace", "hook")
DEPLOYERS = {
    "Flux Kustomization": ("clusters/prod/app.yaml", flux("app", "./plain")),
    "HelmRelease": ("clusters/prod/app.yaml", local_release("app")),
    "Argo CD": ("clusters/prod/app.yaml", argo("app", path="app")),
    "helmfile": ("helmfile.yaml", {"releases": [{"name": "app", "chart": "./app"}]}),
    "helmfile with a folder": ("helmfile.yaml", {"releases": [{"name": "app", "chart": "./plain"}]}),
    "Fleet": ("plain/fleet.yaml", {"defaultNamespace": "hook"}),
}


def cycles(deployer, key, value, operator, namespace=NAMESPACE):
    need("helm", "helmfile")
    selector = by_label(key, operator, value)
    text = text_of(namespace, webhook(namespaceSelector=selector), *backend())
    path, content = DEPLOYERS[deployer]
    write(path, content)
    if "plain" in path + text_of(content):
        write("plain/all.yaml", text)
    else:
        local_chart("app", text)
    report = checked(distributions=("kubeadm",))
    return [(f.severity, f.gate.name) for f in report.findings if f.rule == "admission-cycle"]


@pytest.mark.parametrize("operator", ["In", "NotIn"])
@pytest.mark.parametrize(
    ("deployer", "label", "has_it"),
    [
        ("Flux Kustomization", ("kustomize.toolkit.fluxcd.io/name", "app"), True),
        ("Flux Kustomization", ("kustomize.toolkit.fluxcd.io/name", "other"), False),
        ("Flux Kustomization", ("kustomize.toolkit.fluxcd.io/namespace", "flux-system"), True),
        ("Flux Kustomization", MANAGED, False),
        ("HelmRelease", ("helm.toolkit.fluxcd.io/name", "app"), True),
        ("HelmRelease", ("kustomize.toolkit.fluxcd.io/name", "app"), False),
        ("HelmRelease", MANAGED, True),
        ("Argo CD", MANAGED, False),
        ("helmfile", MANAGED, True),
        ("helmfile with a folder", MANAGED, True),
        ("Fleet", MANAGED, True),
    ],
)
def test_a_webhook_takes_its_own_pods_as_the_owners_label_decides(deployer, label, has_it, operator):
    assert cycles(deployer, *label, operator) == [("error", "hook")] * (has_it == (operator == "In"))


def test_the_owners_label_replaces_one_that_is_written():
    namespace = obj("v1", "Namespace", "hook", labels={MANAGED[0]: "platform"})
    assert cycles("HelmRelease", *MANAGED, "In", namespace) == [("error", "hook")]


@pytest.mark.live
def test_the_real_helm_labels_the_namespaces_of_a_chart_but_for_its_hooks(plane):
    written = obj("v1", "Namespace", "written", labels={MANAGED[0]: "platform"})
    hooked = obj("v1", "Namespace", "hooked")
    hooked["metadata"]["annotations"] = {"helm.sh/hook": "pre-install"}
    local_chart("app", text_of(written, hooked))
    subprocess.run(["helm", "install", "app", "./app"], check=True, capture_output=True, timeout=120)
    found = (plane.client.send("GET", f"/api/v1/namespaces/{name}").body for name in ("written", "hooked"))
    assert [own["metadata"]["labels"].get(MANAGED[0]) for own in found] == ["Helm", None]
