"""A chart archive with a gate is judged, listed as not read, or not applied."""

import json
from pathlib import Path

import pytest

from tests.charts import chart, chart_files, helm_release, packed
from tests.support import checked, cli, need, obj, unreached_hazard, verdicts, write

ARCHIVE = "dist/guard-1.0.0.tgz"


@pytest.fixture(autouse=True)
def other_input():
    need("helm")
    write("settings.yaml", obj("v1", "ConfigMap", "settings"))


def store(path=ARCHIVE, content=None):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content or packed(chart_files("Fail")))


def listed():
    return [(entry.location.path, entry.shows_gate) for entry in checked().unread]


def test_an_archive_that_nothing_installs_is_listed_until_the_config_names_it():
    store()
    assert listed() == [(ARCHIVE, True)]
    assert cli("check", "--strict").exit_code == 2
    write(".vaplint.yaml", {"version": 1, "clusters": [{"name": "edge", "charts": [{"path": ARCHIVE}]}]})
    assert (verdicts(checked()), listed()) == ([("error", "guard", ARCHIVE, "edge")], [])


def test_an_archive_that_a_deployer_names_is_judged():
    store()
    write("release.yaml", helm_release(f"./{ARCHIVE}"))
    assert ([(finding.severity, finding.gate.name) for finding in checked().findings], listed()) == (
        [("error", "guard")],
        [],
    )


@pytest.mark.parametrize(
    "content",
    [packed({"Chart.yaml": chart_files()["Chart.yaml"]}), packed({"package.json": "{}"}), b"no archive"],
    ids=["no gate", "no chart", "no archive"],
)
def test_another_archive_is_left_alone(content):
    store(content=content)
    assert listed() == []


@pytest.mark.parametrize(
    ("path", "arrange", "word"),
    [
        (ARCHIVE, chart, "source"),
        (ARCHIVE, lambda: write("dist/index.yaml", {"entries": {}}), "chart repository"),
        (ARCHIVE, unreached_hazard, "no deployer"),
        (f"test/{ARCHIVE}", lambda: None, "test"),
    ],
)
def test_the_inventory_says_why_an_archive_is_not_applied(path, arrange, word):
    store(path)
    arrange()
    found = json.loads(cli("inventory", "--format", "json", "--why", path).stdout)
    assert (found["state"], word in found["reason"], listed()) == ("not applied", True, [])


def test_fix_says_which_object_of_an_archive_to_change():
    store()
    write(".vaplint.yaml", {"version": 1, "clusters": [{"name": "edge", "charts": [{"path": ARCHIVE}]}]})
    assert f"of the ValidatingAdmissionPolicy guard, which the chart at {ARCHIVE}:1 makes" in cli("fix").stderr
