"""A chart that helm would not load never passes for one without gates."""

from pathlib import Path

import pytest

from tests.support import (
    argo,
    behind,
    checked,
    cli,
    depends,
    local_chart,
    obj,
    switched_chart,
    text_of,
    unreached_hazard,
    verdicts,
    write,
)

CONFLICT = "<<<<<<< HEAD\nreplicas: 1\n=======\nreplicas: 2\n>>>>>>> main\n"
SETTINGS = text_of(obj("v1", "ConfigMap", "settings"))


def damage(path):
    write(path, Path(path).read_text() + CONFLICT)


def unread():
    return [(entry.location.path, entry.broken) for entry in checked().unread]


@pytest.mark.parametrize("name", ["Chart.yaml", "values.yaml", "charts/inner/Chart.yaml", "charts/inner/values.yaml"])
@pytest.mark.parametrize("has_deployer", [False, True])
def test_a_syntax_error_in_a_chart_with_a_gate_is_broken_input(name, has_deployer):
    switched_chart("guard", {"guard": True})
    local_chart("guard/charts/inner", SETTINGS)
    if has_deployer:
        write("clusters/prod/guard.yaml", argo("guard", path="guard"))
    damage(f"guard/{name}")
    assert [entry for entry in unread() if entry[1]] == [(f"guard/{name}", True)]
    assert cli("check").exit_code == 2


@pytest.mark.parametrize("name", ["Chart.yaml", "values.yaml"])
@pytest.mark.parametrize(("dependency", "is_broken"), [("gatekeeper", True), ("shop", False)])
def test_a_dependency_matters_if_it_is_a_known_chart(name, dependency, is_broken):
    local_chart("addon", SETTINGS)
    depends("addon", name=dependency, version="3.22.0", repository="https://charts.example.com")
    damage(f"addon/{name}")
    assert unread() == [(f"addon/{name}", is_broken)]


@pytest.mark.parametrize(
    "dependencies", ["\r- name: gatekeeper\r", " [{name: gatekeeper}]", '\n- {"alias": "a","name": "gatekeeper"}']
)
def test_the_list_of_dependencies_may_have_any_form(dependencies):
    local_chart("addon", SETTINGS)
    write("addon/Chart.yaml", f"name: addon\ndependencies:{dependencies}")
    damage("addon/values.yaml")
    assert unread() == [("addon/values.yaml", True)]


@pytest.mark.parametrize("path", ["addon/Chart.yaml", "addon/values.yaml", "guard/values.yaml"])
def test_the_gate_may_be_in_a_linked_chart(path):
    switched_chart("guard")
    local_chart("addon", SETTINGS, {"guard": {"guard": True}})
    depends("addon", name="guard", version="1.0.0", repository="file://../guard")
    write("clusters/prod/addon.yaml", argo("addon", path="addon"))
    damage(path)
    assert unread() == [(path, True)]


def test_what_its_deployers_name_counts_as_applied():
    unreached_hazard()
    local_chart("root", behind(".Values.on", text_of(argo("guard", path="guard"))), {"on": True})
    write("clusters/prod/root.yaml", argo("root", path="root"))
    damage("root/values.yaml")
    assert unread() == [("root/values.yaml", True)]
    assert [verdict[:3] for verdict in verdicts(checked())] == [("error", "guard", "guard/all.yaml")]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("guard/values.yaml", "{{ if .on }}\nguard: true\n{{ end }}\n"),
        ("guard/values.yaml", "$ANSIBLE_VAULT;1.1;AES256\n6231\n"),
        ("guard/charts/inner-1.0.0.tgz", "version https://git-lfs.github.com/spec/v1\n"),
    ],
)
def test_a_template_and_withheld_content_are_only_listed(path, content):
    switched_chart("guard")
    write(path, content)
    assert set(unread()) == {(path, False)}


def test_the_fault_of_an_example_is_only_listed():
    switched_chart("examples/guard")
    damage("examples/guard/values.yaml")
    assert unread() == [("examples/guard/values.yaml", False)]


def test_the_fault_of_a_chart_that_no_cluster_gets_is_only_listed():
    unreached_hazard()
    switched_chart("spare")
    damage("spare/values.yaml")
    assert unread() == [("spare/values.yaml", False)]


@pytest.mark.parametrize("name", ["templates/all.yaml", "templates/other.yaml", "charts/inner/templates/all.yaml"])
def test_a_merge_conflict_in_a_template_of_a_chart_with_a_gate_is_broken_input(name):
    switched_chart("guard", {"guard": True})
    local_chart("guard/charts/inner", SETTINGS)
    write("guard/templates/other.yaml", SETTINGS + "# {{ .Chart.Name }}\n")
    line = Path(f"guard/{name}").read_text().count("\n") + 1
    damage(f"guard/{name}")
    assert [(own.location.path, own.location.line) for own in checked().unread if own.broken] == [
        (f"guard/{name}", line)
    ]
    assert cli("check").exit_code == 2


def test_the_marks_of_a_conflict_are_no_fault_where_helm_does_not_put_them_out():
    switched_chart("guard", {"guard": True})
    write("guard/templates/_notes.tpl", f"{{{{/*\n{CONFLICT}*/}}}}\n")
    assert (unread(), verdicts(checked())) == ([], [("error", "guard", "guard/templates/all.yaml")])
