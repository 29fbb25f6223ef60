"""A deployer that reads a chart's values file, and gives it to no known chart, does not stand for that file."""

import pytest

from tests.support import checked, clusters_with_errors, commit_all, need, obj, switched_chart, verdicts, write

URL = "https://example.com/fleet.git"
VALUES = "clusters/east/guard.values.yaml"
RELEASE = """
locals {{
  east = yamldecode(file("../clusters/east/guard.values.yaml"))
}}
resource "helm_release" "monitor" {{
  name = "monitor"
  {fields}
}}
"""
REMOTE = 'repository = "https://charts.example.com"\n  chart = "{}"\n'


@pytest.fixture(autouse=True)
def _chart():
    need("helm")
    switched_chart("charts/guard", {"guard": False, "host": ""})
    write(VALUES, {"guard": True, "host": "east.example.com"})


def test_terraform_takes_one_value_from_the_file():
    fields = REMOTE.format("monitor") + "  values = [yamlencode({host = local.east.host})]"
    write("terraform/main.tf", RELEASE.format(fields=fields))
    assert verdicts(checked()) == [("error", "guard", "charts/guard/templates/all.yaml", "east")]


@pytest.mark.parametrize("chart", ['chart = "../charts/guard"\n', REMOTE.format("guard")])
def test_terraform_works_out_the_values_of_the_same_chart_from_the_file(chart):
    fields = chart + "  values = [yamlencode(merge(local.east, {guard = false}))]"
    write("terraform/main.tf", RELEASE.format(fields=fields))
    assert clusters_with_errors() == []


def application_set(**source):
    sources = [{"repoURL": URL, "ref": "values"}, {"helm": {"valueFiles": [f"$values/{VALUES}"]}, **source}]
    template = {"metadata": {"name": "addons"}, "spec": {"sources": sources, "destination": {"name": "{{name}}"}}}
    spec = {"generators": [{"clusters": {}}], "template": template}
    return obj("argoproj.io/v1alpha1", "ApplicationSet", "addons", "argocd", spec=spec)


@pytest.mark.parametrize(
    ("source", "clusters"),
    [
        ({"repoURL": URL, "path": "{{metadata.annotations.addons_path}}"}, [("east",)]),
        ({"repoURL": "https://charts.example.com", "chart": "monitor"}, []),
    ],
)
def test_the_file_is_spent_only_on_a_chart_that_is_known(source, clusters):
    write("bootstrap/addons.yaml", application_set(**source))
    commit_all(URL)
    assert clusters_with_errors() == clusters


@pytest.mark.parametrize(("later", "clusters"), [({"host": "a"}, [("east",)]), ({"guard": False}, [])])
def test_the_file_is_judged_with_the_source_of_a_published_chart_unless_other_values_undo_it(later, clusters):
    helm = {"valueFiles": [f"$values/{VALUES}"], "valuesObject": later}
    write("bootstrap/addons.yaml", application_set(repoURL="https://charts.example.com", chart="guard", helm=helm))
    commit_all(URL)
    assert clusters_with_errors() == clusters


def test_a_helmfile_gives_the_file_to_the_published_chart():
    need("helmfile")
    write("helmfile.yaml", {"releases": [{"name": "guard", "chart": "example/guard", "values": [VALUES]}]})
    assert clusters_with_errors() == [("east",)]


def test_the_file_of_a_release_that_is_not_installed_gives_no_finding():
    need("helmfile")
    own = {"name": "guard", "chart": "./charts/guard", "installed": False, "values": [VALUES]}
    write("helmfile.yaml", {"releases": [own]})
    assert verdicts(checked()) == []


def test_an_environment_that_undoes_the_file_does_not_spend_it_for_the_others():
    need("helmfile")
    layers = {"prod": [VALUES], "dev": [VALUES, {"guard": False}]}
    releases = [{"name": name, "chart": "example/guard", "values": values} for name, values in layers.items()]
    write("helmfile.yaml", {"releases": releases})
    assert any("east" in clusters for clusters in clusters_with_errors())
