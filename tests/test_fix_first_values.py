"""`fix` writes the first value of a chart that has none yet."""

from pathlib import Path

import pytest
import yaml

from tests.support import checked, cli, constraint, depends, local_release, need, obj, template, write

URL = "https://open-policy-agent.github.io/gatekeeper/charts"
OFF = {"defaultCreateVAPForTemplates": False, "defaultCreateVAPBindingForConstraints": False}


def umbrella():
    need("helm")
    depends("gk", name="gatekeeper", version="3.22.0", repository=URL)
    write("gk/templates/policies.yaml", template(), constraint())


def helmfile(**fields):
    own = {"name": "gk", "namespace": "gatekeeper-system", "chart": "g/gatekeeper", "version": "3.22.0", **fields}
    write("helmfile.yaml", {"repositories": [{"name": "g", "url": URL}], "releases": [own]})
    write("policies.yaml", template(), constraint())


def fixed(path):
    assert checked().exit_code() == 1
    result = cli("fix", "--write", "--strategy=flag")
    assert (result.exit_code, checked().exit_code()) == (0, 0), result.output
    return yaml.safe_load(Path(path).read_bytes())


@pytest.mark.parametrize("before", [b"", b"# none\n", b"# no line end", b"---\n", b"---\n# none\n", b"# none\r\n"])
def test_a_values_file_without_values_gets_a_block(before):
    umbrella()
    Path("gk/values.yaml").write_bytes(before)
    assert fixed("gk/values.yaml") == {"gatekeeper": OFF}
    after = Path("gk/values.yaml").read_bytes()
    assert after.startswith(before)
    assert b"gatekeeper:" in after.splitlines()
    assert after.count(b"\r\n") == (after.count(b"\n") if b"\r" in before else 0)


def test_without_a_values_file_the_deployer_gets_the_values():
    umbrella()
    write("release.yaml", local_release("gk"))
    assert fixed("release.yaml")["spec"]["values"] == {"gatekeeper": OFF}


def test_with_neither_the_message_names_the_file_to_write():
    umbrella()
    result = cli("fix", "--strategy=flag")
    assert result.exit_code == 1
    assert "set gatekeeper.defaultCreateVAPForTemplates to false in a new gk/values.yaml" in result.stderr


def test_a_text_of_values_that_has_only_comments_keeps_them():
    chart = obj("helm.cattle.io/v1", "HelmChart", "gk", spec={"chart": "gatekeeper", "version": "3.22.0"})
    write("chart.yaml", yaml.safe_dump(chart) + "  valuesContent: | # of k3s\n     # none\n")
    write("policies.yaml", template(), constraint())
    text = fixed("chart.yaml")["spec"]["valuesContent"]
    assert (text.splitlines()[0], yaml.safe_load(text)) == ("# none", OFF)


@pytest.mark.parametrize("fields", [{}, {"values": []}, {"set": [{"name": "replicas", "value": 1}]}])
def test_a_helmfile_release_gets_a_list_of_values(fields):
    helmfile(**fields)
    assert fixed("helmfile.yaml")["releases"][0]["values"] == [OFF]


def test_a_helmfile_release_gets_them_in_its_empty_file():
    helmfile(values=["own.yaml"])
    write("own.yaml", "# none\n")
    assert fixed("own.yaml") == OFF


def test_a_helmfile_release_gets_no_list_that_would_replace_the_one_it_inherits():
    helmfile(inherit=[{"template": "shared"}])
    text = Path("helmfile.yaml").read_text() + "templates:\n  shared:\n    values: [absent.yaml]\n"
    write("helmfile.yaml", text)
    assert "a list item that is not in the source" in cli("fix", "--write", "--strategy=flag").stderr
    assert Path("helmfile.yaml").read_text() == text
