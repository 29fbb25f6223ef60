"""What helm is given: the chart's files, the cluster's capabilities, and values in their order."""

import base64
import time
from pathlib import Path

import pytest

from tests.charts import FAIL, TEMPLATE, chart, chart_files, errors, helm_release, packed, parent, unread
from tests.support import (
    binding,
    checked,
    constraint,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    release,
    template,
    text_of,
    verdicts,
    write,
)
from vaplint.sources.render.chart_emits import emits_of

SYNC = "clusters/prod/sync.yaml"
IN_CHART = [("guard", TEMPLATE, "prod")]
GENERATES = "defaultCreateVAPForTemplates"


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


def k3s(**spec):
    return obj("helm.cattle.io/v1", "HelmChart", "gatekeeper", "kube-system", spec=spec)


@pytest.mark.parametrize(
    "condition",
    [
        '.Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding"',
        '.Capabilities.APIVersions.Has "templates.gatekeeper.sh/v1"',
        'semverCompare "<1.34-0" .Capabilities.KubeVersion.Version',
    ],
)
def test_a_chart_gets_the_capabilities_of_its_cluster(condition):
    write(".vaplint.yaml", {"version": 1, "kubernetes_version": "1.32"})
    chart("Fail", condition)
    write(SYNC, helm_release(), release())
    assert [error for error in errors() if error[0] == "guard"] == IN_CHART


def test_a_gate_behind_an_api_with_a_computed_name_is_not_read():
    chart("Fail", '.Capabilities.APIVersions.Has (printf "%s/v1" "example.com")')
    write(SYNC, helm_release())
    assert unread("with a computed name") == [TEMPLATE]


def test_a_gate_behind_a_lookup_is_not_read():
    chart("Fail", 'lookup "v1" "Namespace" "" "kube-system"')
    write(SYNC, helm_release())
    assert unread("lookup") == [TEMPLATE]


@pytest.mark.parametrize(
    ("ignoring", "rule", "expected"),
    [("top", "# none", IN_CHART), ("top", "policy.yaml", IN_CHART), ("guard", "templates/pol*", [])],
)
def test_a_linked_dependency_gets_the_values_of_its_parent_and_its_own_helmignore(ignoring, rule, expected):
    chart()
    parent({"name": "guard", "version": "1.0.0", "repository": "file://../guard"})
    write("charts/top/values.yaml", {"guard": FAIL})
    write(f"charts/{ignoring}/.helmignore", rule)
    write(SYNC, helm_release("./charts/top"))
    assert errors() == expected


def test_a_linked_folder_of_templates_is_followed():
    chart("Fail")
    Path("charts/guard/templates").rename("shared")
    Path("charts/guard/templates").symlink_to("../../shared")
    write(SYNC, helm_release())
    assert errors() == [("guard", "shared/policy.yaml", "prod")]


@pytest.mark.parametrize("last", [True, False])
@pytest.mark.parametrize("deployer", ["flux", "k3s"])
def test_the_last_layer_of_values_decides_for_a_remote_gatekeeper(deployer, last):
    first, values = f"{GENERATES}: {str(not last).lower()}", {GENERATES: last}
    if deployer == "flux":
        reference = {"valuesFrom": [{"kind": "ConfigMap", "name": "v"}]}
        settings = obj("v1", "ConfigMap", "v", "gatekeeper-system", data={"values.yaml": first})
        write(SYNC, settings, release(spec=reference, **values))
    else:
        write(SYNC, k3s(chart="gatekeeper", version="3.22.0", valuesContent=first, values=values))
    write("clusters/prod/policies.yaml", template(), constraint())
    assert errors() == [("gatekeeper-noroot", "clusters/prod/policies.yaml", "prod")] * last


def test_a_gate_in_the_chart_content_of_k3s_is_not_read():
    write(SYNC, k3s(chartContent=base64.b64encode(packed(chart_files("Fail"))).decode()))
    assert unread("packed in chartContent") == [SYNC]


@pytest.mark.parametrize(
    "text",
    [
        "kind: {{ .x }}",
        'kind: "Validating{{ .x }}"',
        "kind:\n  {{ .x }}",
        "kind: >-\n  {{ .x }}",
        "{{ if .x }}kind: {{ .y }}",
        '{{ printf "kind: %sPolicy" .x }}',
        '{{ print "kind: " .x }}',
        '{{ dict "kind" .x }}',
        "{{ b64dec .x }}",
        r'{{ printf "a: b\nkind: %s" .x }}',
        "kind: !!binary Um9sZQ==",
    ],
)
def test_a_computed_kind_may_be_any(text):
    assert emits_of(text.encode()).kinds is None


def test_a_line_of_megabytes_with_plain_kinds_is_read_quickly():
    started = time.process_time()
    assert emits_of(b'{"kind": "Role", "apiVersion": "v1"},' * 60_000).kinds == {"Role", "Version"}
    assert time.process_time() - started < 5


@pytest.mark.parametrize("name", ["guard.${CLUSTER}", "${TEAM}.guard", "guard..prod", "guard_.prod"])
def test_a_release_whose_name_helm_would_refuse_as_it_stands_is_rendered(name):
    local_chart("guard", text_of(policy(), binding()))
    write("release.yaml", local_release("guard", releaseName=name))
    report = checked()
    assert (verdicts(report), report.unread) == ([("error", "guard", "guard/templates/all.yaml")], ())
