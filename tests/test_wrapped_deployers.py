"""A deployer inside another object or file is listed as not read, since what it installs is not seen."""

from pathlib import Path

import pytest

from tests.support import (
    argo,
    behind,
    checked,
    cli,
    dump,
    exported,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    release,
    text_of,
    webhook,
    write,
)

HOLDERS = {
    "ConfigMap": [obj("v1", "ConfigMap", "addons", data={"a.yaml": text_of(release())})],
    "ResourceGraphDefinition": [
        obj("kro.run/v1alpha1", "ResourceGraphDefinition", "addons", spec={"resources": [{"template": release()}]})
    ],
    "playbook": [[{"hosts": "all", "tasks": [{"k8s": {"definition": release()}}]}]],
    "machine config": [
        {"apiVersion": "v1alpha1", "kind": "HostnameConfig"},
        {"cluster": {"inlineManifests": [{"name": "addons", "contents": text_of(release())}]}},
    ],
}


def listed():
    return [entry for entry in checked().unread if "stands inside" in entry.reason]


@pytest.fixture(autouse=True)
def settings():
    write("apps/settings.yaml", obj("v1", "ConfigMap", "settings"))


@pytest.mark.parametrize("name", HOLDERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_it_is_listed_at_its_line_and_fails_a_strict_run(name, encoding):
    text = text_of(*HOLDERS[name])
    Path("a.yaml").write_text(text, encoding=encoding)
    (entry,) = listed()
    holder = name if name[0].isupper() else "file"
    assert entry.reason == f"the HelmRelease gatekeeper stands inside this {holder}, which was not followed"
    assert entry.location.path == "a.yaml"
    assert "kind: HelmRelease" in text.splitlines()[entry.location.line - 1]
    assert (cli("check").exit_code, cli("check", "--strict").exit_code) == (0, 2)


def test_one_in_a_secret_is_not_named():
    write("a.yaml", obj("v1", "Secret", "addons", stringData={"a.yaml": text_of(release())}))
    assert [entry.reason for entry in listed()] == ["a deployer stands inside this Secret, which was not followed"]


@pytest.mark.parametrize(("version", "count"), [("3.22.0", 0), ("3.21.0", 1)])
def test_a_copy_of_a_followed_deployer_is_listed_only_if_it_differs(version, count):
    write("a.yaml", *HOLDERS["ConfigMap"])
    write("b.yaml", release(version))
    assert len(listed()) == count


def test_a_reference_to_a_deployer_is_none():
    target = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "name": "gatekeeper"}
    write("a.yaml", obj("notification.toolkit.fluxcd.io/v1", "Receiver", "push", spec={"resources": [target]}))
    assert not listed()


def test_a_holder_that_its_kustomization_leaves_out_is_not_listed():
    write("apps/a.yaml", *HOLDERS["ConfigMap"])
    kustomize("apps", "settings.yaml")
    assert not listed()


def test_a_dump_has_the_inner_objects_itself():
    write("a.yaml", dump(exported(HOLDERS["ConfigMap"][0]), exported(webhook(failurePolicy="Ignore"))))
    assert not listed()


@pytest.mark.parametrize("place", ["the chart's values", "a release", "a ConfigMap"])
def test_one_that_a_chart_makes_from_its_values_is_not_listed(place):
    need("helm")
    values = {"extra": [argo("apps", path="apps")]}
    template = "{{ range .Values.extra }}\n---\n{{ toYaml . }}\n{{ end }}\n"
    local_chart("boot", template, values if place == "the chart's values" else None)
    if place == "a release":
        write("a.yaml", local_release("boot", values=values))
    elif place == "a ConfigMap":
        holder = obj("v1", "ConfigMap", "values", "flux-system", data={"values.yaml": text_of(values)})
        write("a.yaml", holder, local_release("boot", valuesFrom=[{"kind": "ConfigMap", "name": "values"}]))
    assert not listed()


@pytest.mark.parametrize(("version", "count"), [("3.22.0", 0), ("3.21.0", 1)])
def test_a_copy_in_a_playbook_is_listed_only_if_it_differs(version, count):
    write("a.yaml", *HOLDERS["playbook"])
    write("b.yaml", release(version))
    assert len(listed()) == count


@pytest.mark.parametrize("name", ["ConfigMap", "ResourceGraphDefinition"])
@pytest.mark.parametrize("route", ["alone", "a release", "helmCharts"])
def test_one_inside_an_object_that_a_chart_makes_is_listed_in_its_template(name, route):
    need("helm", "kustomize")
    local_chart("boot/charts/addons", text_of(*HOLDERS[name]))
    if route == "a release":
        write("a.yaml", local_release("boot/charts/addons"))
    elif route == "helmCharts":
        kustomize("boot", helmCharts=[{"name": "addons"}])
    (entry,) = listed()
    assert entry.reason == f"the HelmRelease gatekeeper stands inside this {name}, which was not followed"
    assert entry.location.path == "boot/charts/addons/templates/all.yaml"


def test_one_that_a_chart_leaves_out_is_not_listed():
    need("helm")
    local_chart("addons", behind(".Values.enabled", text_of(*HOLDERS["ConfigMap"])))
    assert not listed()
