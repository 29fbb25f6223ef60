"""A remote dependency is judged with the values that helm would give it. helm is asked with a stand-in for it."""

import json
import subprocess

import pytest
import yaml

from tests.support import depends, local_chart, local_release, need, write
from vaplint.lint import analyse
from vaplint.model.config import Options

ON, OFF = {"tags": {"all": True}}, {"tags": {"all": False}}


def chart(folder, values, **dependency):
    local_chart(folder, "", values)
    depends(folder, **dependency)


def from_helm(given):
    folder = "top/charts/middle/charts/gatekeeper"
    write(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": "gatekeeper", "version": "3.17.0"})
    write(f"{folder}/templates/seen.yaml", "seen: {{ toJson .Values }}")
    write("given.json", json.dumps(given))
    output = subprocess.run(["helm", "template", "top", "-f", "given.json"], capture_output=True, check=True).stdout
    return [own["seen"] for own in yaml.safe_load_all(output) if own]


@pytest.mark.parametrize(
    ("top", "middle", "given", "expected"),
    [
        ({}, OFF, {}, []),
        ({}, OFF, ON, [{}]),
        (OFF, ON, {}, []),
        ({}, {}, {"inner": OFF}, [{}]),
        ({}, {"enabled": False}, {}, []),
        ({"inner": {"enabled": True}}, {"enabled": False}, {}, [{}]),
        ({"global": {"a": 1}}, {}, {"inner": {"global": {"a": 2, "b": 2}}}, [{"a": 1, "b": 2}]),
        ({}, {"global": {"a": 1}}, {"inner": {"gatekeeper": {"global": {"a": 2}}}}, [{"a": 1}]),
    ],
    ids=[
        "off by a tag",
        "on by the top chart's tag",
        "off by the top chart's tag",
        "tags below a key count for nothing",
        "off by the subchart's own default",
        "on against that default",
        "the top chart's global wins",
        "the parent's global wins",
    ],
)
def test_a_nested_dependency_gets_what_helm_gives_it(top, middle, given, expected):
    need("helm")
    chart("top", top, name="middle", version="1.0.0", alias="inner", condition="inner.enabled")
    chart("top/charts/middle", middle, name="gatekeeper", version="3.17.0", tags=["all"])
    write("release.yaml", local_release("top", values=given))
    releases = [own for snapshot in analyse(".", Options()).loaded.snapshots for own in snapshot.releases]
    assert [own.value("global") or {} for own in releases] == expected
    assert [own["global"] for own in from_helm(given)] == expected
