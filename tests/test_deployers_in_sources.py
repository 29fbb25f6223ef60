"""A deployer's own file may stand in a chart or an applied folder, and all that it deploys still counts."""

import pytest

from tests.support import (
    argo,
    behind,
    binding,
    checked,
    flux,
    kustomize,
    local_chart,
    need,
    obj,
    policy,
    switched_chart,
    verdicts,
    write,
)

ON = {"guard": True}


@pytest.fixture(autouse=True)
def renderers():
    need("helm", "kustomize", "helmfile")


def fleet(folder):
    write(f"{folder}/fleet.yaml", {"targetCustomizations": [{"clusterName": "prod", "helm": {"values": ON}}]})


def helmfile(folder, name="helmfile.yaml", chart="."):
    releases = [{"name": "off", "chart": chart}, {"name": "on", "chart": chart, "values": [ON]}]
    write(f"{folder}/{name}", {"releases": releases})


def terraform(folder):
    block = 'resource "helm_release" "{0}" {{\nname = "{0}"\nchart = "."\nvalues = ["guard: {1}"]\n}}\n'
    write(f"{folder}/main.tf", block.format("first", "false") + block.format("second", "true"))


def inflating(folder):
    chart = {"name": folder, "releaseName": "on", "valuesInline": ON}
    kustomize(f"{folder}/deploy", helmGlobals={"chartHome": "../.."}, helmCharts=[chart])


DEPLOYERS = {
    "Fleet": fleet,
    "helmfile": helmfile,
    "helmfile of any name": lambda folder: helmfile(folder, "releases.yaml"),
    "helmfile in a subfolder": lambda folder: helmfile(f"{folder}/deploy", chart=".."),
    "Terraform": terraform,
}


def errors():
    return [(gate, path) for severity, gate, path, *_ in verdicts(checked()) if severity == "error"]


@pytest.mark.parametrize("folder", ["app", "."])
@pytest.mark.parametrize("deployer", DEPLOYERS)
def test_each_release_of_a_deployer_inside_its_chart_is_judged(deployer, folder):
    switched_chart("app")
    DEPLOYERS[deployer]("app")
    report = checked("app" if folder == "." else ".")
    assert [verdict[:3] for verdict in verdicts(report)] == [("error", "guard", "app/templates/all.yaml")]


def test_a_customization_of_a_bundle_that_is_a_chart_is_a_cluster():
    switched_chart("app")
    fleet("app")
    assert verdicts(checked()) == [("error", "guard", "app/templates/all.yaml", "prod")]


@pytest.mark.parametrize("is_ignored", [False, True])
@pytest.mark.parametrize("deployer", [*DEPLOYERS, "kustomization"])
def test_another_deployer_of_the_chart_does_not_hide_it(deployer, is_ignored):
    switched_chart("app")
    DEPLOYERS.get(deployer, inflating)("app")
    write("app/.helmignore", "deploy/\nfleet.yaml\nhelmfile.yaml\nreleases.yaml\n*.tf\n" * is_ignored)
    write("helmfile.yaml", {"releases": [{"name": "other", "chart": "./app"}]})
    assert errors() == [("guard", "app/templates/all.yaml")]


def test_a_deployed_chart_does_not_hide_a_kustomization_in_its_folder():
    switched_chart("app")
    write("helmfile.yaml", {"releases": [{"name": "other", "chart": "./app"}]})
    kustomize("app/extra", "guard.yaml")
    write("app/extra/guard.yaml", policy(), binding())
    assert errors() == [("guard", "app/extra/guard.yaml")]


def test_the_resources_of_a_kustomization_that_fleet_lays_over_the_chart_are_in_its_cluster():
    local_chart("app", "{{/* nothing */}}\n")
    write("app/fleet.yaml", {"targetCustomizations": [{"clusterName": "prod", "kustomize": {"dir": "extra"}}]})
    kustomize("app/extra", "guard.yaml")
    write("app/extra/guard.yaml", policy(), binding(), obj("v1", "ConfigMap", "settings"))
    assert verdicts(checked()) == [("error", "guard", "app/extra/guard.yaml", "prod")]


@pytest.mark.parametrize("deployer", ["helmfile", "kustomization", "Argo CD"])
def test_a_chart_that_may_read_the_deployers_file_does_not_replace_it(deployer):
    local_chart("app", '# {{ .Files.Glob "*" | len }}\n' + behind(".Values.guard"))
    if deployer == "Argo CD":
        write("app/apps.yaml", argo("off", path="app"), argo("on", path="app", helm={"valuesObject": ON}))
    else:
        DEPLOYERS.get(deployer, inflating)("app")
    assert errors() == [("guard", "app/templates/all.yaml")]


@pytest.mark.parametrize("pattern", ["*", "*.yaml", "*.txt"])
def test_a_charts_glob_does_not_hide_a_second_deployer(pattern):
    local_chart("app", f'# {{{{ .Files.Glob "{pattern}" | len }}}}\n' + behind(".Values.guard"))
    write("app/a.yaml", argo("off", path="app"))
    write("app/b.yaml", argo("on", path="app", helm={"valuesObject": ON}))
    assert errors() == [("guard", "app/templates/all.yaml")]


def test_an_applicationset_whose_generator_reads_its_own_file_keeps_all_its_applications():
    switched_chart("app")
    template = argo("{{name}}", path="app", helm={"values": "guard: {{guard}}"})
    git = {"repoURL": template["spec"]["source"]["repoURL"], "files": [{"path": "apps/*.yaml"}]}
    spec = {"generators": [{"git": git}], "template": template}
    write("apps/set.yaml", obj("argoproj.io/v1alpha1", "ApplicationSet", "all", spec=spec))
    write("apps/shop.yaml", {"name": "shop", "guard": True})
    assert errors() == [("guard", "app/templates/all.yaml")]


@pytest.mark.parametrize("other", [argo("site", path="site"), flux("site", "./site")], ids=["Argo CD", "Flux"])
def test_a_helmfile_in_a_folder_that_another_deployer_applies_is_followed(other):
    switched_chart("app")
    write("site/settings.yaml", obj("v1", "ConfigMap", "settings"))
    helmfile("site", chart="../app")
    write("site.yaml", other)
    assert errors() == [("guard", "app/templates/all.yaml")]
