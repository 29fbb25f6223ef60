"""A chart that another links, and never switches on, is judged on its own."""

import json
import subprocess

import pytest

from tests.support import argo, checked, need, switched_chart, verdicts, write

ERROR = [("error", "guard", "guard/templates/all.yaml")]
DEFUSED = {"enabled": True, "guard": False}


@pytest.fixture(autouse=True)
def guard():
    need("helm")
    switched_chart("guard", {"guard": True})


def link(folder, target, values, **fields):
    listed = [{"name": target, "version": "1.0.0", "repository": f"file://../{target}", **fields}]
    write(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": folder, "version": "1.0.0", "dependencies": listed})
    write(f"{folder}/values.yaml", values)


@pytest.mark.parametrize(
    ("fields", "values"),
    [
        ({"condition": "guard.enabled"}, {"guard": {"enabled": False}}),
        ({"condition": "other.enabled", "alias": "other"}, {"other": {"enabled": False}}),
        ({"tags": ["policies"]}, {"tags": {"policies": False}}),
    ],
)
def test_a_dependency_that_is_off_is_judged_alone(fields, values):
    link("addon", "guard", values, **fields)
    assert verdicts(checked()) == ERROR


def test_its_own_defaults_may_switch_it_off():
    link("addon", "guard", {"other": 1}, condition="guard.enabled")
    write("guard/values.yaml", {"guard": True, "enabled": False})
    assert verdicts(checked()) == ERROR
    subprocess.run(["helm", "package", "guard", "--destination", "addon/charts"], check=True, capture_output=True)
    assert b"kind:" not in subprocess.run(["helm", "template", "addon"], check=True, capture_output=True).stdout


@pytest.mark.parametrize("path", ["addon/values.yaml", "addon/values-prod.yaml"])
def test_a_dependency_that_some_values_switch_on_has_only_those_values(path):
    link("addon", "guard", {"guard": {"enabled": False}}, condition="guard.enabled")
    write(path, {"guard": DEFUSED})
    assert verdicts(checked()) == []


def test_the_values_of_a_test_do_not_stand_for_it():
    link("addon", "guard", {"guard": {"enabled": False}}, condition="guard.enabled")
    write("addon/ci/all-values.yaml", {"guard": DEFUSED})
    assert verdicts(checked()) == ERROR


def test_a_chart_further_up_may_switch_it_on():
    link("addon", "guard", {"guard": {"enabled": False}}, condition="guard.enabled")
    link("top", "addon", {"addon": {"guard": DEFUSED}})
    assert verdicts(checked()) == []


def test_a_deployer_of_the_parent_does_not_apply_it():
    link("addon", "guard", {"guard": {"enabled": False}}, condition="guard.enabled")
    write("application.yaml", argo("addon", path="addon"))
    assert verdicts(checked()) == []


def test_a_link_with_a_zero_byte_leads_to_no_chart():
    need("helm")
    dependency = {"name": "guard", "repository": "file://a\0b"}
    write("app/Chart.yaml", json.dumps({"name": "app", "version": "1.0.0", "dependencies": [dependency]}))
    assert [entry.location.path for entry in checked().unread] == ["app/Chart.yaml"]
