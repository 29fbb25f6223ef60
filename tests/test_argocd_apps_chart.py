"""The Applications and ApplicationSets in the values of the remote chart argocd-apps are followed."""

from pathlib import Path

import pytest

from tests.support import (
    argo,
    checked,
    cli,
    constraint,
    flux,
    kustomize,
    need,
    obj,
    release,
    template,
    text_of,
    unreached_hazard,
    verdicts,
    write,
)

REPOSITORY = "https://argoproj.github.io/argo-helm"
GUARD = argo("guard", path="guard")["spec"] | {"project": "default"}
SET = {
    "goTemplate": True,
    "generators": [{"list": {"elements": [{"folder": "guard"}]}}],
    "template": {"metadata": {"name": "{{.folder}}"}, "spec": argo("guard", path="{{.folder}}")["spec"]},
}
APPLIED = [("error", "guard", "guard/all.yaml")]
NOT_APPLIED = [("warning", "guard", "guard/all.yaml", "(not applied)")]


@pytest.fixture(autouse=True)
def other_deployer():
    need("helm", "kustomize")
    unreached_hazard()


def through_argo(values):
    source = {"repoURL": REPOSITORY, "chart": "argocd-apps", "targetRevision": "2.0.5"}
    write("apps.yaml", argo("apps", helm={"valuesObject": values}, **source))


def through_flux(values):
    write("apps.yaml", release("2.0.5", "argocd-apps", **values))


def through_kustomize(values):
    kustomize("apps", helmCharts=[{"name": "argocd-apps", "repo": REPOSITORY, "valuesFile": "values.yaml"}])
    write("apps/values.yaml", values)


def through_a_dependency(values):
    dependencies = [{"name": "argocd-apps", "version": "2.0.5", "repository": REPOSITORY}]
    write("apps/Chart.yaml", {"apiVersion": "v2", "name": "apps", "version": "1.0.0", "dependencies": dependencies})
    write("apps/values.yaml", {"argocd-apps": values})


def through_terraform(values):
    arguments = f'name = "apps"\nrepository = "{REPOSITORY}"\nchart = "argocd-apps"\nvalues = [file("values.yaml")]'
    write("main.tf", f'resource "helm_release" "apps" {{\n{arguments}\n}}\n')
    write("values.yaml", values)


@pytest.mark.parametrize(
    "install", [through_argo, through_flux, through_kustomize, through_a_dependency, through_terraform]
)
@pytest.mark.parametrize(
    "values",
    [
        {"applications": {"guard": GUARD}},
        {"applications": [{"name": "guard", **GUARD}]},
        {"applicationsets": {"a": SET}},
    ],
    ids=["a map", "a list", "a set"],
)
def test_what_its_applications_name_is_applied(install, values):
    install(values)
    report = checked()
    assert (verdicts(report), report.not_applied) == (APPLIED, ())
    assert report.findings[0].chain[-1].deployer.startswith("Argo CD Application")
    assert any("the chart argocd-apps is remote" in entry.reason for entry in report.unread)


@pytest.mark.parametrize("applications", [{}, {"guard": None}, [{"project": "default"}], "text"])
def test_an_entry_that_makes_no_application_applies_nothing(applications):
    through_flux({"applications": applications})
    assert verdicts(checked()) == NOT_APPLIED


def test_another_charts_applications_are_not_followed():
    write("apps.yaml", release("1.0.0", "portal", applications={"guard": GUARD}))
    (finding,) = checked().findings
    assert not any(link.deployer.startswith("Argo CD") for link in finding.chain)


@pytest.mark.parametrize(
    "spec",
    [{"values": {"itemTemplates": [{"template": "{}"}]}}, {"valuesFrom": [{"kind": "Secret", "name": "absent"}]}],
    ids=["templates", "unread values"],
)
def test_nothing_is_called_not_applied_when_it_may_make_other_applications(spec):
    write("apps.yaml", release("2.0.5", "argocd-apps", spec))
    assert verdicts(checked()) == APPLIED


@pytest.mark.parametrize("patcher", ["kustomize", "flux"])
@pytest.mark.parametrize(("field", "expected"), [("/spec/source/path", APPLIED), ("/metadata/name", NOT_APPLIED)])
def test_a_patch_of_an_applications_source_may_apply_anything(patcher, field, expected):
    values = {"applications": {"again": argo("again", path="other")["spec"]}}
    patches = [{"target": {"kind": "Application"}, "patch": text_of([{"op": "add", "path": field, "value": "guard"}])}]
    if patcher == "flux":
        spec = {"postRenderers": [{"kustomize": {"patches": patches}}]}
        write("apps.yaml", release("2.0.5", "argocd-apps", spec, **values))
    else:
        kustomize(
            "apps", helmCharts=[{"name": "argocd-apps", "repo": REPOSITORY, "valuesInline": values}], patches=patches
        )
    assert verdicts(checked()) == expected


def test_a_fix_edits_the_layer_of_values_that_sets_the_field():
    source = {"repoURL": "https://open-policy-agent.github.io/gatekeeper/charts", "chart": "gatekeeper"}
    base = {"applications": {"gatekeeper": argo("gatekeeper", targetRevision="3.22.0", **source)["spec"]}}
    helm = {"valuesObject": {"replicas": 3}}
    spec = {"valuesFrom": [{"kind": "ConfigMap", "name": "base"}]}
    write("guard/all.yaml", template(), constraint())
    write("sync.yaml", flux("apps", "apps"), flux("guard", "guard"))
    write("apps/base.yaml", obj("v1", "ConfigMap", "base", "argocd-apps-system", data={"values.yaml": text_of(base)}))
    write(
        "apps/apps.yaml", release("2.0.5", "argocd-apps", spec, applications={"gatekeeper": {"source": {"helm": helm}}})
    )
    error = ("error", "gatekeeper-noroot", "guard/all.yaml")
    assert error in verdicts(checked())
    before = Path("apps/base.yaml").read_text()
    cli("fix", "--strategy", "flag", "--write", ".")
    assert error not in verdicts(checked())
    assert Path("apps/base.yaml").read_text() == before
    assert "defaultCreateVAPForTemplates: false" in Path("apps/apps.yaml").read_text()
