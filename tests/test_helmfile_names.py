"""A helmfile is followed whatever it is called, and a file that only resembles one is not."""

import json
import textwrap
from pathlib import Path

import pytest
import yaml

from tests.support import argo, checked, local_chart, need, switched_chart, verdicts, write

TEMPLATE = "charts/guard/templates/all.yaml"


def releases(guard=True):
    return f"releases:\n- name: guard\n  chart: ../charts/guard\n  values: [{{guard: {str(guard).lower()}}}]\n"


@pytest.fixture(autouse=True)
def chart(tmp_path, monkeypatch):
    need("helm", "helmfile")
    monkeypatch.chdir(tmp_path)
    switched_chart("charts/guard")


@pytest.mark.parametrize("path", ["deploy/platform.yaml", "deploy/platform.yml", "helmfile.d/10-guard.yaml"])
@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("# The platform.\r", "\r")])
def test_a_helmfile_of_any_name_is_followed(path, start, line_end):
    write(path, start + releases().replace("\n", line_end))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


@pytest.mark.parametrize("path", ["deploy/helmfile.yaml", "deploy/platform.yaml"])
def test_a_helmfile_in_utf_16_gives_the_same_result(path):
    write(path, releases())
    Path(path).write_text(releases(), encoding="utf-16", newline="\r\n")
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


LAYOUTS = {
    "json": lambda text: json.dumps(yaml.safe_load(text), separators=(",", ":")),
    "flow": lambda text: yaml.safe_dump(yaml.safe_load(text), default_flow_style=True),
    "quoted": lambda text: text.replace("releases:", '"releases":').replace("chart:", "'chart':"),
    "spaced": lambda text: text.replace(": ", " : ").replace("releases:", "releases :"),
    "indented": lambda text: textwrap.indent(text, "  "),
}


@pytest.mark.parametrize(
    ("layout", "path"), [*((layout, "deploy/platform.yaml") for layout in LAYOUTS), ("json", "deploy/platform.json")]
)
def test_a_helmfile_in_any_layout_is_followed(layout, path):
    write(path, LAYOUTS[layout](releases()))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_each_helmfile_in_a_folder_of_clusters_is_a_cluster():
    write("clusters/east.yaml", releases())
    write("clusters/west.yaml", releases(guard=False))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "east")]


def test_a_nested_helmfile_belongs_to_the_cluster_of_the_one_that_names_it():
    write("clusters/east.yaml", "helmfiles: [../parts/guard.yaml]\n")
    write("parts/guard.yaml", releases())
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "east")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("deploy/other-tool.yaml", f"project: shop\n{releases()}"),
        ("charts/guard/settings.yaml", releases().replace("../charts", "..")),
        ("deploy/changes.yaml", "releases:\n- {name: first, version: 1.0.0}\n"),
        (".github/workflows/helmfile-apply.yaml", "name: apply\njobs: {}\n"),
        ("deploy/other-tool.json", LAYOUTS["json"](f"project: shop\n{releases()}")),
        ("deploy/helmfile-versions.json", '["1.0.0"]'),
    ],
    ids=["another tool's file", "in a chart", "with no chart", "a workflow", "other JSON", "a JSON list"],
)
def test_a_file_that_only_resembles_a_helmfile_is_not_followed(path, text):
    write(path, text)
    report = checked()
    assert (verdicts(report), report.unread) == ([], ())


def test_values_that_a_deployer_gives_to_a_chart_are_no_helmfile():
    local_chart("charts/apps", "")
    write("settings/apps.yaml", releases())
    write("app.yaml", argo("apps", path="charts/apps", helm={"valueFiles": ["/settings/apps.yaml"]}))
    assert verdicts(checked()) == []


def test_a_charts_path_is_no_pattern():
    need("helm")
    switched_chart("guard[1]")
    switched_chart("guard1")
    write("helmfile.yaml", {"releases": [{"name": "guard", "chart": "./guard[1]", "values": [{"guard": True}]}]})
    assert verdicts(checked()) == [("error", "guard", "guard[1]/templates/all.yaml")]
