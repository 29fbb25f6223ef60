"""A tool that deploys to the cluster, and that vaplint cannot follow, is listed as not read."""

from pathlib import Path

import pytest

from tests.support import binding, checked, flux, local_chart, need, obj, policy, text_of, verdicts, write

INSTALLS_CHARTS = {
    "Giant Swarm App": "application.giantswarm.io/v1alpha1",
    "Rancher ManagedChart": "management.cattle.io/v3",
    "k0rdent MultiClusterService": "k0rdent.mirantis.com/v1beta1",
    "Kubermatic ApplicationInstallation": "apps.kubermatic.k8c.io/v1",
    "Kommander AppDeployment": "apps.kommander.d2iq.io/v1alpha3",
    "Glasskube ClusterPackage": "packages.glasskube.dev/v1alpha1",
    "Tofu Controller Terraform": "infra.contrib.fluxcd.io/v1alpha2",
    "KubeVela Application": "core.oam.dev/v1beta1",
}
APPLIES_FILES = {
    "Plural ServiceDeployment": "deployments.plural.sh/v1alpha1",
    "PipeCD KubernetesApp": "pipecd.dev/v1beta1",
}


@pytest.fixture(autouse=True)
def gate_that_no_followed_deployer_applies():
    write("clusters/prod/sync.yaml", flux("apps", "apps"))
    write("apps/settings.yaml", obj("v1", "ConfigMap", "settings"))
    write("guard/all.yaml", policy(), binding())


def unread(report):
    return [(entry.location.path, entry.reason) for entry in report.unread]


def severities(report):
    return [verdict[0] for verdict in verdicts(report)]


@pytest.mark.parametrize(("name", "api_version"), [*INSTALLS_CHARTS.items(), *APPLIES_FILES.items()])
def test_its_object_is_listed(name, api_version):
    write("apps/tool.yaml", obj(api_version, name.rpartition(" ")[2], "mesh"))
    report = checked()
    assert unread(report) == [("apps/tool.yaml", f"vaplint does not follow this {name}")]
    assert severities(report) == ["error" if name in APPLIES_FILES else "warning"]


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("zarf.yaml", "kind: ZarfPackageConfig\ncomponents: [{name: mesh}]\n", "Zarf"),
        ("cdk8s.yaml", "language: python\napp: python main.py\n", "cdk8s"),
        ("helmwave.yml", "project: mesh\nreleases: [{name: mesh, chart: mesh/mesh}]\n", "Helmwave"),
        ("helmwave.yml", "releases:\n- name: mesh\n  chart: {name: mesh/mesh}\n", "Helmwave"),
        ("helmwave.yml.tpl", 'project: {{ env "NAME" }}\n', "Helmwave"),
        ("prod.yaml", "helmRepos:\n  mesh: https://example.com\napps:\n  mesh: {chart: mesh/mesh}\n", "Helmsman"),
        ("prod.toml", '[helmRepos]\nmesh = "https://example.com"\n[apps.mesh]\nchart = "mesh/mesh"\n', "Helmsman"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_its_file_is_listed(path, text, name, encoding):
    Path(path).write_text(text, encoding=encoding)
    report = checked()
    assert unread(report) == [(path, f"vaplint does not follow {name}")]
    assert severities(report) == ["error"]


@pytest.mark.parametrize(
    ("name", "text", "tool"),
    [
        ("main.tf.json", '{"module": {"guard": {"source": "../guard"}}}', "Terraform's JSON syntax"),
        ("main.tf.json", '{"provider": {"aws": {}}}', None),
        ("guard.tfcomponent.hcl", 'component "guard" {}', "Terraform Stacks"),
        ("terragrunt.stack.hcl", 'unit "guard" {}', "Terragrunt's stacks and JSON syntax"),
        ("atmos.yaml", "base_path: .", "Atmos"),
        ("skaffold.yml", "apiVersion: skaffold/v4beta1\nkind: Config\nmanifests:\n  helm: {}", "Skaffold"),
        ("skaffold.yml", text_of(obj("v1", "ConfigMap", "skaffold")), None),
        ("Pulumi.yml", "runtime: yaml", "Pulumi"),
        ("stratmos.yaml", "base_path: .", None),
        ("devspace.yaml", "deployments:\n  guard:\n    helm: {}", "DevSpace"),
        ("site.yaml", "- kubernetes.core.helm:\n    chart_ref: ./guard", "Ansible"),
        ("site.yml", "- helm:\n    chart_ref: ./guard", "Ansible"),
        ("vars.yml", "apiVersion: v2\nchart_ref: ./guard", "Ansible"),
        ("site.yaml", "- kubernetes.core.k8s:\n    src: https://example.com/guard.yaml", "Ansible"),
        ("stack.py", 'cluster.add_helm_chart("guard", chart=name)', "AWS CDK"),
        ("stack.py", 'bucket = s3.Bucket(self, "logs")', None),
        ("notes.yaml", text_of(obj("v1", "ConfigMap", "notes", data={"chart_ref": "guard"})), None),
    ],
)
def test_a_file_that_gives_values_to_a_chart_or_a_module_is_only_listed(name, text, tool):
    before = verdicts(checked())
    write(f"envs/dev/{name}", text)
    report = checked()
    assert unread(report) == ([(f"envs/dev/{name}", f"vaplint does not follow {tool}")] if tool else [])
    assert verdicts(report) == before


@pytest.mark.parametrize(
    "kind",
    [
        "argocd_application",
        "flux_bootstrap_git",
        "azurerm_kubernetes_flux_configuration",
        "google_gke_hub_feature_membership",
    ],
)
def test_a_terraform_resource_that_syncs_a_repository_is_listed(kind):
    write("main.tf", f'resource "{kind}" "main" {{\n  name = "main"\n}}\n')
    report = checked()
    assert unread(report) == [("main.tf", f"vaplint does not follow this Terraform {kind}")]
    assert severities(report) == ["error"]


def test_the_same_key_in_an_object_or_in_a_charts_values_is_not_listed():
    need("helm")
    write("apps/repositories.yaml", obj("v1", "ConfigMap", "repositories", data={"helmRepos": "none"}))
    local_chart("mesh", "", {"helmRepos": {}})
    assert not checked().unread


def test_a_kind_of_the_same_name_in_another_group_is_not_listed():
    write("apps/service.yaml", obj("networking.gke.io/v1", "MultiClusterService", "web"))
    assert not checked().unread
