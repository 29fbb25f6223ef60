"""Some deployers take a chart's values as one text. A patch replaces that text, and must lose nothing of it."""

import json
import shlex
from pathlib import Path

import pytest
import yaml

from tests.support import checked, cli, constraint, dump, exported, kustomize, need, obj, template, text_of, write
from vaplint.fix.changes import json_patch
from vaplint.model.changes import Change
from vaplint.model.documents import Place
from vaplint.parse import open_source

UPSTREAM = "--distribution=kubernetes"
# The policies of this version have no matchConditions, so the fix is a value of the chart.
KYVERNO = """# reviewed
config:
  defaultRegistry: registry.example.com
  webhooks:
    - namespaceSelector:
        matchExpressions:
          - {key: team, operator: NotIn, values: [lab]}
"""
PODS = {"name": "pods", "match": {"any": [{"resources": {"kinds": ["Pod"]}}]}, "validate": {"deny": {}}}
POLICY = obj("kyverno.io/v1", "ClusterPolicy", "pods", spec={"validationFailureAction": "Enforce", "rules": [PODS]})


def helm_chart(chart, version, values):
    spec = {"chart": chart, "version": version, "targetNamespace": chart, "valuesContent": values}
    return obj("helm.cattle.io/v1", "HelmChart", chart, "kube-system", spec=spec)


def patched_text(strategy, *objects):
    """Returns the values that the printed command leaves in a cluster."""
    write("dump.yaml", dump(*map(exported, objects)))
    lines = cli("fix", UPSTREAM, "--strategy", strategy).stdout.splitlines()
    (command,) = [line for line in lines if line.startswith("kubectl")]
    operations = json.loads(shlex.split(command)[-1])
    assert {operation["path"] for operation in operations} == {"/spec/valuesContent"}
    return operations[-1]["value"]


def assert_keeps_kyverno_values(text):
    assert text.startswith(KYVERNO)
    terms = yaml.safe_load(text)["config"]["webhooks"][0]["namespaceSelector"]["matchExpressions"]
    assert [term["key"] for term in terms] == ["team", "kubernetes.io/metadata.name"]


def test_a_command_keeps_the_neighbours_of_the_value_that_it_changes():
    assert_keeps_kyverno_values(patched_text("selector", helm_chart("kyverno", "3.1.4", KYVERNO), POLICY))


@pytest.mark.parametrize("values", ["replicas: 2\n", "# first\nimage:\n  pullPolicy: Always\n"])
def test_a_command_adds_a_value_after_what_is_written(values):
    policies = template(), constraint(), template("B"), constraint("B")
    text = patched_text("flag", helm_chart("gatekeeper", "3.22.0", values), *policies)
    assert text == values + "defaultCreateVAPForTemplates: false\ndefaultCreateVAPBindingForConstraints: false\n"


def test_the_patch_of_an_overlay_keeps_the_values_of_its_base():
    need("kustomize")
    write("base/kyverno.yaml", helm_chart("kyverno", "3.1.4", KYVERNO))
    kustomize("base", "kyverno.yaml")
    write("prod/policy.yaml", POLICY)
    kustomize("prod", "../base", "policy.yaml")
    assert cli("fix", "--write", UPSTREAM, "--strategy=selector", "prod").exit_code == 0
    (patch,) = yaml.safe_load(Path("prod/kustomization.yaml").read_text())["patches"]
    assert_keeps_kyverno_values(yaml.safe_load(patch["patch"])[-1]["value"])
    assert checked("prod").exit_code() == 0


@pytest.mark.parametrize("written", ["", "# none yet\n"])
def test_a_text_without_values_gets_its_first(written):
    chart = next(open_source("", text_of(helm_chart("kyverno", "3.1.4", written)).encode()).find(None))
    change = Change(Place(chart, ("spec", "valuesContent", "config", "webhooks")), "append", {"a": 1})
    assert json_patch([change])[0]["value"] == written + "config:\n  webhooks:\n    - a: 1\n"
