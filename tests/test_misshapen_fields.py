"""A deployer's field that is a variable, or has the wrong shape, may hide what is applied. It is never passed over."""

import pytest

from tests.support import (
    OCM,
    argo,
    binding,
    checked,
    commit_all,
    flux,
    kyverno_policy,
    local_release,
    need,
    obj,
    policy,
    release,
    resource_set,
    switched_chart,
    verdicts,
    write,
)

TEMPLATE = "charts/guard/templates/all.yaml"
ON = {"name": "guard", "value": "true"}
UNKNOWN = '{{ requiredEnv "SETTINGS" }}'
RELEASE = "releases:\n- name: guard\n  chart: ./charts/guard\n"


@pytest.fixture(autouse=True)
def chart(in_empty_folder):
    need("helm")
    switched_chart("charts/guard")


def listed(path):
    """Returns the text of the line, and the reason, of each entry that is not read."""
    commit_all("https://example.com/fleet.git")
    report = checked()
    assert {entry.location.path for entry in report.unread} <= {path}
    with open(path, encoding="utf-8") as file:
        lines = file.read().splitlines()
    return [(lines[entry.location.line - 1].strip(" -").partition(":")[0], entry.reason) for entry in report.unread]


def application(**spec):
    return obj("argoproj.io/v1alpha1", "Application", "guard", spec=spec)


@pytest.mark.parametrize(
    ("deployer", "field", "shape"),
    [
        (argo("guard", path="charts/guard", helm="${HELM}"), "helm", "mapping"),
        (argo("guard", path="charts/guard", helm={"parameters": ON}), "helm.parameters", "list of mappings"),
        (argo("guard", path="charts/guard", helm={"parameters": ["${ON}"]}), "helm.parameters", "list of mappings"),
        (argo("guard", path="charts/guard", helm={"valueFiles": "on.yaml"}), "helm.valueFiles", "list"),
        (application(source=[{"path": "charts/guard"}]), "source", "mapping"),
        (application(sources={"path": "charts/guard"}), "sources", "list of mappings"),
        (local_release("charts/guard", valuesFrom="${REFERENCES}"), "valuesFrom", "list of mappings"),
        (local_release("charts/guard", postRenderers=[{"kustomize": "${K}"}]), "postRenderers.kustomize", "mapping"),
        (release(spec={"chart": "${CHART}"}), "chart", "mapping"),
        (flux("apps", "charts/guard/none", components="../guard"), "components", "list"),
    ],
)
def test_a_field_of_an_object_is_listed(deployer, field, shape):
    write("deployer.yaml", deployer)
    write("charts/guard/none/settings.yaml", obj("v1", "ConfigMap", "settings"))
    expected = field.rpartition(".")[2], f"the field {field} is not a {shape}, so it was not followed"
    assert expected in listed("deployer.yaml")


@pytest.mark.parametrize("deployer", [application(), flux("apps", "."), release()])
def test_a_spec_that_is_a_variable_is_listed_and_a_patch_is_not(deployer):
    write("deployer.yaml", deployer | {"spec": {"$patch": "replace"}})
    assert not checked().unread
    write("deployer.yaml", deployer | {"spec": "${SPEC}"})
    assert listed("deployer.yaml") == [("spec", "this is not a mapping, so it was not followed")]


@pytest.mark.parametrize("entry", [{"name": "${CLUSTER}-values"}, {"name": "values", "valuesKey": "${CLUSTER}.yaml"}])
def test_optional_values_whose_name_is_a_variable_may_exist(entry):
    reference = {"kind": "ConfigMap", "optional": True, **entry}
    write("deployer.yaml", local_release("charts/guard", valuesFrom=[reference]))
    assert [reason for _, reason in listed("deployer.yaml")] == [
        f"the chart values in ConfigMap {entry['name']} were not read"
    ]


@pytest.mark.parametrize("given", ["${INJECTOR}", [{"failurePolicy": "Fail"}]])
def test_a_value_of_a_catalog_chart_that_should_be_a_mapping_is_listed(given):
    write("deployer.yaml", release("0.28.1", "vault", injector=given))
    reason = "the value injector of the chart vault may change its gates, and is not modelled"
    assert listed("deployer.yaml") == [("injector", reason)]


@pytest.mark.parametrize(
    ("text", "key", "reason"),
    [
        (f"releases: {UNKNOWN}\n", "releases", "the field releases is not a list of mappings"),
        (f"{RELEASE}  values: {UNKNOWN}\n", "values", "the chart values in this field were not read"),
        (f"{RELEASE}  values: {{guard: true}}\n", "values", "the chart values in this field were not read"),
        (f"{RELEASE}  set: {UNKNOWN}\n", "set", "the chart values in this field were not read"),
        (f"{RELEASE}  set: [guard=true]\n", "set", "the chart values in this setting were not read"),
        (f"{RELEASE}  jsonPatches: {UNKNOWN}\n", "jsonPatches", "the field jsonPatches is not a list"),
        (f"{RELEASE}  inherit: [{{template: {UNKNOWN} }}]\n", "inherit", "the release template that this names"),
        (f"{RELEASE}defaultInherit: own\ntemplates:\n  own: {UNKNOWN}\n", "defaultInherit", "the release template"),
        (f"{RELEASE}helmDefaults: {UNKNOWN}\n", "helmDefaults", "the field helmDefaults is not a mapping"),
        (f"{RELEASE}helmDefaults:\n  args: [{UNKNOWN}]\n", "args", "the chart values in these arguments"),
        (f"{RELEASE}helmfiles: {UNKNOWN}\n", "helmfiles", "the field helmfiles is not a list"),
    ],
)
def test_a_field_of_a_helmfile_is_listed(text, key, reason):
    need("helmfile")
    write("helmfile.yaml.gotmpl", text)
    assert [(own, said[: len(reason)]) for own, said in listed("helmfile.yaml.gotmpl")] == [(key, reason)]


@pytest.mark.parametrize("arguments", [f"--kube-context={UNKNOWN}", f"--kube-context, {UNKNOWN}"])
def test_an_unknown_value_of_a_flag_that_gives_no_values_is_harmless(arguments):
    need("helmfile")
    write("helmfile.yaml.gotmpl", f"{RELEASE}helmDefaults:\n  args: [{arguments}]\n")
    assert listed("helmfile.yaml.gotmpl") == []


def test_fleet_deploys_unless_it_is_told_not_to():
    write("charts/guard/fleet.yaml", {"helm": {"values": {"guard": True}}, "targetCustomizations": [
        {"name": "all", "clusterSelector": {}, "doNotDeploy": "false"}
    ]})  # fmt: skip
    assert [verdict[:3] for verdict in verdicts(checked())] == [("error", "guard", TEMPLATE)]


@pytest.mark.parametrize(
    ("path", "data", "key"),
    [
        ("kustomization.yaml", {"helmCharts": {"name": "guard", "valuesInline": {"guard": True}}}, "helmCharts"),
        ("strict/kustomization.yaml", {"resources": "transformer.yaml"}, "resources"),
        (
            "parent/Chart.yaml",
            {"name": "parent", "version": "1.0.0", "dependencies": {"name": "guard"}},
            "dependencies",
        ),
    ],
)
def test_a_list_without_its_dash_is_reported_where_the_renderer_would_refuse_it(path, data, key):
    write("kustomization.yaml", {"transformers": ["strict"]})
    write("strict/kustomization.yaml", {"resources": []})
    write(path, data)
    assert listed(path) == [(key, f"{key}: expected a list")]


@pytest.mark.parametrize(
    "wrapper",
    [
        obj(OCM, "Policy", "a", spec="${X}"),
        obj(OCM, "Policy", "a", spec={"policy-templates": "${X}"}),
        obj(OCM, "Policy", "a", spec={"policy-templates": ["${X}"]}),
        obj("template.openshift.io/v1", "Template", "a", objects="${X}"),
        obj("kubernetes.crossplane.io/v1alpha2", "Object", "a", spec={"forProvider": "${X}"}),
        resource_set(resources="${X}"),
        resource_set(steps=[{"resources": "${X}"}]),
    ],
)
def test_a_variable_in_the_place_of_a_wrappers_objects_is_listed(wrapper):
    write("a.yaml", wrapper)
    (entry,) = checked().unread
    assert (entry.reason, entry.broken) == ("this is neither a mapping nor a list, so it was not followed", False)
    assert "${X}" in entry.location.excerpt


def test_an_object_template_without_its_dash_is_judged():
    spec = {"remediationAction": "enforce", "object-templates": {"objectDefinition": policy()}}
    write("a.yaml", obj(OCM, "ConfigurationPolicy", "guard", spec=spec), binding())
    assert verdicts(checked()) == [("error", "guard", "a.yaml")]


@pytest.mark.parametrize(
    ("own", "values", "gate"),
    [
        (release("3.17.0"), {"validatingWebhookObjectSelector": [], "podLabels": []}, "validation.gatekeeper.sh"),
        (release("3.17.0"), {"validatingWebhookMatchConditions": {}}, "validation.gatekeeper.sh"),
        (release("3.5.2", "kyverno"), {"config": {"webhooks": {"namespaceSelector": {"matchExpressions": {}}}}}, "all"),
    ],
)
def test_an_empty_chart_value_of_the_other_shape_counts_as_not_set(own, values, gate):
    own["spec"]["values"] = {"validatingWebhookFailurePolicy": "Fail", **values}
    policies = [kyverno_policy("Pod", "all")] if gate == "all" else []
    write("deployer.yaml", own, *policies)
    report = checked()
    assert not report.unread
    assert {f.gate.webhook.rpartition("/")[2] for f in report.findings if f.severity == "error"} == {gate}
