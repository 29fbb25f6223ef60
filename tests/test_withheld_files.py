"""A file that is encrypted as a whole, or is a Git LFS pointer, is listed wherever it would be applied."""

from pathlib import Path

import pytest

from tests.support import argo, checked, flux, kustomize, local_chart, need, obj, switched_chart, write

CONTENTS = {
    "git-crypt": b"\0GITCRYPT\0\xf3abcdef",
    "LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:0a1b\nsize 12\n",
    "Ansible Vault": b"$ANSIBLE_VAULT;1.1;AES256\n616263\n",
    "age": b"-----BEGIN AGE ENCRYPTED FILE-----\nYWJj\n-----END AGE ENCRYPTED FILE-----\n",
    "PGP": b"-----BEGIN PGP MESSAGE-----\n\nYWJj\n-----END PGP MESSAGE-----\n",
}
SETTINGS = obj("v1", "ConfigMap", "settings")
DEPLOYERS = {
    "none": [],
    "Argo CD": [argo("app", path="app")],
    "Flux": [flux("app", "./app")],
    "Flux with variables": [flux("app", "./app", postBuild={"substitute": {"A": "b"}})],
    "Flux with a namespace": [flux("app", "./app", targetNamespace="apps")],
}


@pytest.fixture(params=CONTENTS)
def withhold(request):
    need("helm", "kustomize")
    return lambda path: Path(path).write_bytes(CONTENTS[request.param])


def unread():
    return [(entry.location.path, entry.broken) for entry in checked().unread]


@pytest.mark.parametrize("deployer", DEPLOYERS)
def test_a_manifest(withhold, deployer):
    write("sync.yaml", SETTINGS, *DEPLOYERS[deployer])
    write("app/settings.yaml", SETTINGS)
    withhold("app/all.yaml")
    assert unread() == [("app/all.yaml", False)]


def test_a_resource_of_a_kustomization(withhold):
    kustomize("app", "all.yaml")
    withhold("app/all.yaml")
    assert ("app/all.yaml", False) in unread()


def test_a_template_of_a_chart_and_not_its_data(withhold):
    local_chart("app", SETTINGS)
    withhold("app/templates/other.yaml")
    withhold("app/logo.png")
    assert unread() == [("app/templates/other.yaml", False)]


@pytest.mark.parametrize("path", ["helmfile.yaml.gotmpl", "release.yaml.gotmpl", "environment.yaml.gotmpl"])
def test_a_file_of_a_helmfile(withhold, path):
    need("helmfile")
    switched_chart("guard")
    environments = {"environments": {"default": {"values": ["environment.yaml.gotmpl"]}}}
    releases = {"releases": [{"name": "guard", "chart": "./guard", "values": ["release.yaml.gotmpl"]}]}
    write("helmfile.yaml.gotmpl", environments, releases)
    write("environment.yaml.gotmpl", {"region": "north"})
    write("release.yaml.gotmpl", {"guard": False})
    assert unread() == []
    withhold(path)
    assert unread()[0] == ("helmfile.yaml.gotmpl", False)


@pytest.mark.parametrize("path", ["infra/main.tf", "lib/policy.libsonnet", "policy.yaml.in"])
def test_a_program_or_a_template(withhold, path):
    write("settings.yaml", SETTINGS)
    write(path, "")
    assert unread() == []
    withhold(path)
    assert unread() == [(path, False)]


def test_a_file_of_a_terraform_module_is_listed_once(withhold):
    write("main.tf", 'resource "kubernetes_namespace" "apps" {\n  metadata {\n    name = "apps"\n  }\n}\n')
    withhold("secrets.tf")
    assert unread() == [("secrets.tf", False)]


@pytest.mark.parametrize("name", ["hooks/guard.txt", "hooks/guard.yaml"])
def test_data_that_a_chart_reads(withhold, name):
    local_chart("app", f'{{{{ if contains "kind" (.Files.Get "{name}") }}}}{{{{ .Files.Get "{name}" }}}}{{{{ end }}}}')
    write(f"app/{name}", SETTINGS)
    assert unread() == []
    withhold(f"app/{name}")
    assert unread() == [(f"app/{name}", False)]


@pytest.mark.parametrize("name", ["secrets.yaml", "prod.json"])
def test_what_may_be_values_or_a_deployer_beside_a_chart(withhold, name):
    switched_chart("app")
    withhold(f"app/{name}")
    assert unread() == [(f"app/{name}", False)]


def test_a_program_of_a_test_is_passed_over(withhold):
    write("settings.yaml", SETTINGS)
    write("testdata/main.tf", "")
    withhold("testdata/main.tf")
    assert unread() == []
