"""Gates inside other objects, and in the values of remote charts."""

import json
from pathlib import Path
from textwrap import indent

import pytest

from tests.support import (
    ADMISSION,
    OCM,
    argo,
    binding,
    checked,
    cli,
    dump,
    exported,
    flux,
    local_chart,
    need,
    obj,
    policy,
    release,
    resource_set,
    text_of,
    typed_list,
    verdicts,
    webhook,
    write,
)

ERROR = [("error", "guard", "a.yaml")]


def templates(*objects, compliance="musthave"):
    return [{"complianceType": compliance, "objectDefinition": item} for item in objects]


def ocm(*objects, outer="enforce", inner="inform", compliance="musthave", **spec):
    own = {"remediationAction": inner, "object-templates": templates(*objects, compliance=compliance)}
    held = [{"objectDefinition": obj(OCM, "ConfigurationPolicy", "c", spec=own)}]
    return obj(OCM, "Policy", "p", spec={"remediationAction": outer, "policy-templates": held, **spec})


def with_text(holder, text):
    """Writes `text` as a block in the place of the word TEXT."""
    return text_of(holder).replace("[TEXT]", "\n    - TEXT").replace("TEXT\n", "|\n" + indent(text, " " * 10))


def gate(name="guard", **spec):
    return [policy(name, **spec), binding(name)]


LOOP = "<<- range $name := inputs.names >>\n---\n" + text_of(*gate("<< $name | slugify >>")[::-1]) + "<<- end >>\n"
RAW = obj(OCM, "ConfigurationPolicy", "c", spec={"remediationAction": "enforce", "object-templates-raw": "TEXT"})
WRAPPED = {
    "policy": [ocm(*gate())],
    "policy without an action": [ocm(*gate(), outer=None, inner="Enforce")],
    "raw templates": [with_text(RAW, text_of(templates(*gate())))],
    "resources": [resource_set(inputs=[{"n": "guard"}], resources=gate("<< inputs.n >>"))],
    "resourcesTemplate": [with_text(resource_set(inputs=[{"names": ["Guard"]}], resourcesTemplate="TEXT"), LOOP)],
    "template": [
        obj(
            "template.openshift.io/v1",
            "Template",
            "t",
            objects=gate("${N}"),
            parameters=[{"name": "N", "value": "guard"}],
        )
    ],
    "crossplane": [
        obj("kubernetes.crossplane.io/v1alpha2", "Object", f"o{n}", spec={"forProvider": {"manifest": item}})
        for n, item in enumerate(gate())
    ],
    "raw chart": [release("1.0.0", "raw", resources=gate())],
    "typed lists": [release("1.0.0", "raw", resources=list(map(typed_list, gate())))],
    "map of manifests": [release("1.0.0", "app", extraManifests=dict(zip("ab", gate(), strict=True)))],
    "text in values": [
        with_text(
            release("1.0.0", "app", n="guard", extraDeploy=["TEXT"]),
            text_of(*gate("x{{ .Values.n }}")).replace("x{{", "{{"),
        )
    ],
    "engine's chart": [release("3.15.1", disableValidatingWebhook=True, extraObjects=gate())],
    "nested": [ocm(release("1.0.0", "raw", resources=gate()))],
}


@pytest.mark.parametrize("name", WRAPPED)
def test_inner_gate_is_judged_at_its_line_and_fixed_there(name):
    need("helm")
    write("a.yaml", *WRAPPED[name])
    report = checked()
    assert [v[:3] for v in verdicts(report)] == ERROR
    assert not [entry for entry in report.unread if entry.shows_gate]
    before = Path("a.yaml").read_text()
    assert "matchConstraints" in before.splitlines()[report.findings[0].location.line - 1]
    cli("fix", "--write", ".")
    assert not checked(distributions=("kubernetes",)).findings
    assert set(before.splitlines()) <= set(Path("a.yaml").read_text().splitlines())


@pytest.mark.parametrize(
    "fields",
    [
        {"outer": "inform", "inner": "enforce"},
        {"inner": "InformOnly"},
        {"outer": None},
        {"disabled": True},
        {"compliance": "mustnothave"},
    ],
)
def test_policy_that_applies_nothing(fields):
    write("a.yaml", ocm(*gate(), **fields))
    report = checked()
    assert not report.findings
    assert not report.unread


@pytest.mark.parametrize(
    "part",
    [
        obj(ADMISSION, "ValidatingWebhookConfiguration", "w", webhooks=[{"name": "a.b.c", "failurePolicy": "Fail"}]),
        policy(rules=[{"resources": ["pods"]}]),
    ],
)
def test_partial_object_is_listed_and_is_no_fault(part):
    write("a.yaml", ocm(part))
    assert [(entry.broken, entry.shows_gate) for entry in checked().unread] == [(False, True)]


@pytest.mark.parametrize("subject", ["p", "${POLICY}"])
def test_policy_with_no_placement_is_kept_from_the_placed(subject):
    bound = obj(OCM, "PlacementBinding", "b", subjects=[{"kind": "Policy", "name": subject}])
    write("a.yaml", ocm(policy()))
    write("b.yaml", binding())
    assert not [finding for finding in checked().findings if finding.severity == "error"]
    write("b.yaml", binding(), bound)
    assert verdicts(checked()) == ERROR


def placement_binding(action, subject="p", kind="Policy", namespace=""):
    fields = {"subjects": [{"kind": kind, "name": subject}], "bindingOverrides": {"remediationAction": action}}
    return obj(OCM, "PlacementBinding", "b", namespace, **fields)


@pytest.mark.parametrize(
    ("fields", "bindings", "expected"),
    [
        ({"outer": "inform"}, [placement_binding("enforce")], ["error"]),
        ({"outer": None}, [placement_binding(None), placement_binding("Enforce")], ["error"]),
        ({"outer": "inform"}, [placement_binding("enforce", "set", "PolicySet")], ["error"]),
        ({"outer": "inform"}, [placement_binding("${ACTION}")], ["warning"]),
        ({"outer": None, "inner": "enforce"}, [placement_binding("${ACTION}")], ["error"]),
        ({"outer": "inform"}, [placement_binding("enforce", "${POLICY}")], ["warning"]),
        ({"outer": "inform"}, [placement_binding("enforce", "${SET}", "PolicySet")], ["warning"]),
        ({"outer": "inform"}, [placement_binding("enforce", "other-${POLICY}")], []),
        ({"outer": "inform"}, [placement_binding(None, "${POLICY}")], []),
        ({"outer": "inform"}, [placement_binding(None)], []),
        ({"outer": "inform"}, [placement_binding("enforce", "another")], []),
        ({"outer": "inform"}, [placement_binding("enforce", namespace="elsewhere")], []),
        ({"outer": "inform", "inner": "InformOnly"}, [placement_binding("enforce")], []),
    ],
)
def test_a_binding_can_enforce_a_policy_that_only_informs(fields, bindings, expected):
    holder = ocm(*gate(), **fields)
    holder["metadata"]["namespace"] = "policies"
    write("a.yaml", holder)
    write("b.yaml", obj(OCM, "PolicySet", "set", spec={"policies": ["p"]}), *bindings)
    assert [v[:3] for v in verdicts(checked())] == [(severity, "guard", "a.yaml") for severity in expected]


def test_inner_deployer_is_followed():
    need("helm")
    write(
        "clusters/prod/set.yaml",
        resource_set(inputs=[{"app": "one"}], resources=[flux("a", "./apps/<< inputs.app >>")]),
    )
    write("apps/one/a.yaml", *gate())
    assert verdicts(checked()) == [("error", "guard", "apps/one/a.yaml", "prod")]


@pytest.mark.parametrize("form", [dict, typed_list])
def test_gate_in_other_values_stays_listed(form):
    write("a.yaml", release("1.0.0", "app", somewhere=list(map(form, gate()))))
    assert len([entry for entry in checked().unread if "stands inside" in entry.reason]) == 2


@pytest.mark.parametrize(("key", "errors", "unread"), [("extra", ["guard"], []), ("unused", [], ["a.yaml"])])
def test_a_gate_in_a_text_of_values_is_listed_only_if_the_chart_did_not_put_it_out(key, errors, unread):
    need("helm")
    local_chart("app", "{{ range .Values.extra }}\n---\n{{ toYaml . }}\n{{ end }}\n")
    write("a.yaml", argo("app", path="app", helm={"values": text_of({key: [policy(), binding()]})}))
    report = checked()
    assert [finding.gate.name for finding in report.findings] == errors
    assert [entry.location.path for entry in report.unread] == unread


EXPORTED_GATE = exported(webhook(failurePolicy="Ignore"))


@pytest.mark.parametrize(
    ("beside", "is_reported"),
    [([], True), ([EXPORTED_GATE], True), ([dump(EXPORTED_GATE)], False)],
    ids=["no gate", "one that was fetched by name", "a list"],
)
def test_a_gate_inside_an_export_is_reported_unless_the_gates_of_its_cluster_are_there(beside, is_reported):
    write("a.yaml", exported(obj("v1", "ConfigMap", "addons", "default", data={"a.yaml": text_of(policy())})), *beside)
    reason = "the ValidatingAdmissionPolicy guard stands inside this ConfigMap, which was not followed"
    assert [(entry.location.path, entry.reason) for entry in checked().unread] == [("a.yaml", reason)] * is_reported


@pytest.mark.parametrize(
    "beside", [[], [{"apiVersion": "v1alpha1", "kind": "HostnameConfig"}]], ids=["alone", "beside an object"]
)
def test_a_gate_in_a_document_that_is_no_object_is_listed(beside):
    write("a.yaml", obj("v1", "ConfigMap", "settings"))
    write("talos.yaml", *beside, {"cluster": {"inlineManifests": [{"name": "guard", "contents": text_of(policy())}]}})
    (entry,) = checked().unread
    assert entry.reason == "the ValidatingAdmissionPolicy guard stands inside this file, which was not followed"
    assert "kind: ValidatingAdmissionPolicy" in Path("talos.yaml").read_text().splitlines()[entry.location.line - 1]


@pytest.mark.parametrize(("inner", "listed"), [("Ignore", []), ("Fail", ["b.yaml"])])
def test_a_judged_gate_stands_for_its_namesake_in_a_config_map_only_if_they_are_the_same(inner, listed):
    write("a.yaml", webhook(failurePolicy="Ignore"))
    write("b.yaml", obj("v1", "ConfigMap", "operator", data={"hook.yaml": text_of(webhook(failurePolicy=inner))}))
    assert [entry.location.path for entry in checked().unread] == listed


INLINE = {"cluster": {"inlineManifests": [{"name": "guard", "contents": text_of(policy())}]}}
FRAGMENT = obj(ADMISSION, "ValidatingAdmissionPolicy", "guard", spec={"failurePolicy": "Ignore"})


@pytest.mark.parametrize(
    ("holder", "is_listed"),
    [
        ({"clusterName": "prod", "patches": [text_of(INLINE)]}, True),
        (obj("cluster.x-k8s.io/v1beta1", "ClusterClass", "a", spec={"patches": [{"value": text_of(policy())}]}), True),
        ({"kustomize": {"patches": [{"patch": text_of(FRAGMENT)}]}}, False),
        ({"kustomize": {"patches": [{"patch": text_of(release())}]}}, False),
        (flux("a", "./absent", patches=[{"patch": text_of(policy())}]), False),
    ],
    ids=["talhelper", "ClusterClass", "a part of a gate", "a patch of a deployer", "a deployer's patch"],
)
def test_a_patch_is_listed_only_if_it_may_bring_a_whole_gate_along(holder, is_listed):
    write("a.yaml", obj("v1", "ConfigMap", "settings"))
    write("b.yaml", holder)
    assert [entry.location.path for entry in checked().unread if "inside" in entry.reason] == ["b.yaml"] * is_listed


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("patch.json", json.dumps([{"op": "add", "path": "/cluster", "value": INLINE["cluster"]}])),
        ("node.bu", text_of({"storage": {"files": [{"contents": {"inline": text_of(policy())}}]}})),
        ("guard.yaml.envsubst", text_of(policy("${NAME}"))),
        ("prod.tfvars", f"manifest = <<END\n{text_of(policy())}END\n"),
    ],
    ids=["a JSON patch", "Butane", "envsubst", "Terraform's variables"],
)
def test_a_gate_in_another_tools_file_is_listed(path, text):
    write("a.yaml", obj("v1", "ConfigMap", "settings"))
    write(path, text)
    assert [(entry.location.path, entry.shows_gate) for entry in checked().unread] == [(path, True)]


@pytest.mark.parametrize("path", ["a.yaml", "talos.yaml"], ids=["in one file", "in two"])
@pytest.mark.parametrize(("inner", "count"), [("Ignore", 0), ("Fail", 1)])
def test_a_judged_gate_stands_for_its_namesake_in_a_machines_config_only_if_they_are_the_same(path, inner, count):
    config = {"cluster": {"inlineManifests": [{"name": "hook", "contents": text_of(webhook(failurePolicy=inner))}]}}
    write("a.yaml", webhook(failurePolicy="Ignore"), *([config] if path == "a.yaml" else []))
    write("talos.yaml", *([config] if path == "talos.yaml" else []))
    assert [entry.location.path for entry in checked().unread] == [path] * count
