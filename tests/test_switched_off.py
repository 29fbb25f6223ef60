"""A gate's template of which helm makes nothing is not applied, and the inventory says so."""

import json
import shutil

import pytest

from tests.charts import TO_FAIL
from tests.support import (
    argo,
    behind,
    binding,
    checked,
    cli,
    depends,
    kustomize,
    local_chart,
    local_release,
    need,
    policy,
    switched_chart,
    text_of,
    verdicts,
    write,
)

TEMPLATE = "guard/templates/all.yaml"


@pytest.fixture(autouse=True)
def chart():
    need("helm")
    switched_chart("guard", {"guard": False})


def state(path=TEMPLATE):
    """Returns the file's state and clusters, once the report and the inventory agree on whether it is applied."""
    found = json.loads(cli("inventory", "--format", "json", "--why", path).stdout)
    assert (path in [entry.location.path for entry in checked().not_applied]) == (found["state"] == "not applied")
    return found["state"], [cluster["name"] for cluster in found["clusters"]]


@pytest.mark.parametrize("is_on", [True, False])
def test_a_release_that_no_deployer_reaches_gives_a_warning_for_a_gate_that_only_it_switches_on(is_on):
    write("app.yaml", argo("guard", path="guard"))
    write("by-hand/release.yaml", local_release("guard", values={"guard": is_on}))
    assert verdicts(checked()) == [("warning", "guard", TEMPLATE, "(not applied)")] * is_on


@pytest.mark.parametrize("is_patched", [True, False])
def test_an_overlay_that_no_deployer_reaches_gives_a_warning_for_a_gate_that_it_breaks(is_patched):
    need("kustomize")
    shutil.rmtree("guard")
    write("base/guard.yaml", policy(failurePolicy="Ignore"), binding())
    kustomize("base", "guard.yaml")
    write("app.yaml", argo("base", path="base"))
    kustomize("overlays/edge", "../../base", patches=[TO_FAIL] * is_patched)
    report = checked()
    assert verdicts(report) == [("warning", "guard", "base/guard.yaml", "edge (not applied)")] * is_patched
    assert [cluster.name for cluster in report.clusters] == ["edge (not applied)"] * is_patched


def test_a_template_that_no_values_switch_on():
    assert state() == ("not applied", [])
    assert f"not applied: {TEMPLATE}: helm does not put out its gate" in cli("inventory").stdout
    assert cli("check", "--strict").exit_code == 0


def test_only_the_clusters_that_switch_it_on_get_it():
    write("guard/values-prod.yaml", {"guard": True})
    write("guard/values-dev.yaml", {"guard": False})
    assert state() == ("judged", ["prod"])


@pytest.mark.parametrize(("is_on", "expected"), [(False, ("not applied", [])), (True, ("judged", [""]))])
def test_a_deployers_values_decide(is_on, expected):
    write("app.yaml", argo("guard", path="guard", helm={"valuesObject": {"guard": is_on}}))
    assert state() == expected


def test_unknown_values_may_switch_it_on():
    write("release.yaml", local_release("guard", valuesFrom=[{"kind": "Secret", "name": "absent"}]))
    assert state()[0] != "not applied"


@pytest.mark.parametrize(("second", "expected"), [(False, "not applied"), (True, "judged")])
def test_one_alias_of_a_dependency_is_enough(second, expected):
    listed = [{"name": "guard", "version": "1.0.0", "repository": "file://../guard", "alias": name} for name in "ab"]
    write("top/Chart.yaml", {"apiVersion": "v2", "name": "top", "version": "1.0.0", "dependencies": listed})
    write("top/values.yaml", {"b": {"guard": second}})
    assert state()[0] == expected


def test_a_template_that_defines_the_gate_for_another_is_judged():
    local_chart("guard", '{{ define "gate" }}\n' + text_of(policy(), binding()) + "{{ end }}")
    write("guard/templates/user.yaml", '{{ include "gate" . }}')
    assert state() == ("judged", [""])


GATE = text_of(policy(), binding())
HELPER = '{{ define "gate" }}\n' + GATE + "{{ end }}"
either_way = pytest.mark.parametrize(("is_on", "expected"), [(False, "not applied"), (True, "judged")])


def if_switched_on(action):
    return behind(".Values.guard", f"{{{{ {action} }}}}\n")


@either_way
@pytest.mark.parametrize(
    ("path", "text", "action"),
    [
        ("guard/files/gate.yaml", GATE, '.Files.Get "files/gate.yaml"'),
        ("guard/templates/_gate.tpl", HELPER, 'include "gate" .'),
    ],
)
def test_a_gate_that_another_template_puts_out(path, text, action, is_on, expected):
    local_chart("guard", if_switched_on(action), {"guard": is_on})
    write(path, text)
    assert (state(path)[0], len(checked().findings)) == (expected, is_on)


@either_way
def test_a_gate_in_a_library_chart(is_on, expected):
    write("library/Chart.yaml", {"apiVersion": "v2", "name": "library", "version": "1.0.0", "type": "library"})
    write("library/templates/_gate.tpl", HELPER)
    assert state("library/templates/_gate.tpl")[0] == "not applied"
    local_chart("guard", if_switched_on('include "gate" .'), {"guard": is_on})
    depends("guard", name="library", version="1.0.0", repository="file://../library")
    assert (state("library/templates/_gate.tpl")[0], len(checked().findings)) == (expected, is_on)
