"""A link whose target cannot be read is listed if a program or a deployer would read it."""

from pathlib import Path

import pytest

from tests.support import argo, binding, checked, commit_all, obj, policy, write

SETTINGS = obj("v1", "ConfigMap", "settings")


@pytest.fixture
def link_out(monkeypatch):
    """Moves into a repository, and returns a function that links a path in it to a gate outside it."""
    write("outside", policy(), binding())
    target = Path("outside").absolute()
    write("repository/app/settings.yaml", SETTINGS)
    monkeypatch.chdir("repository")
    return lambda path: Path(path).symlink_to(target)


def unread(paths="."):
    return [(entry.location.path, entry.reason) for entry in checked(paths).unread]


@pytest.mark.parametrize("path", ["app/main.tf", "app/main.jsonnet", "app/policy.tpl"])
def test_a_program_or_a_template(link_out, path):
    link_out(path)
    assert unread() == [(path, "it is a link that leads out of the folder")]


@pytest.mark.parametrize(("name", "directory"), [("a.jsonnet", {}), ("a.sealed", {"disableExtensionFilter": True})])
def test_a_file_that_argo_cd_selects_may_show_a_gate(link_out, name, directory):
    write("sync.yaml", argo("app", path="app", directory=directory))
    link_out(f"app/{name}")
    assert [(entry.location.path, entry.shows_gate) for entry in checked().unread] == [(f"app/{name}", True)]


def test_any_other_file_is_passed_over(link_out):
    write("sync.yaml", argo("app", path="app"))
    link_out("app/README.md")
    assert unread() == []


def test_a_program_whose_link_leads_nowhere():
    write("settings.yaml", SETTINGS)
    Path("main.tf").symlink_to("gone.tf")
    assert unread() == [("main.tf", "cannot be read: No such file or directory")]


def test_a_terraform_file_that_is_read_from_elsewhere_in_the_repository_is_not_listed():
    write("shared/variables.tf", 'variable "name" {\n  default = "apps"\n}\n')
    write("prod/main.tf", 'resource "kubernetes_namespace" "apps" {\n  metadata {\n    name = var.name\n  }\n}\n')
    Path("prod/variables.tf").symlink_to("../shared/variables.tf")
    commit_all("https://example.com/fleet.git")
    assert unread("prod") == []
