"""Kyverno's predicted gates. The expectations come from its source, v1.10 to v1.19."""

import json
from pathlib import Path

import pytest

from tests.support import checked, cli, not_in, obj, release, rule, workload, write
from vaplint.engines.kyverno.cel_policies import cel_match
from vaplint.engines.kyverno.rules import webhook_rules
from vaplint.engines.kyverno.versions import Versions
from vaplint.kinds.fields import Fields
from vaplint.model.documents import Document, FixedOrigin
from vaplint.model.locations import Location

FAIL, MUTATE = "validate.kyverno.svc-fail/p", "mutate.kyverno.svc-fail/p"
VPOL, NVPOL = "vpol.validate.kyverno.svc-fail/p", "nvpol.validate.kyverno.svc-fail/team/p"
ON, OFF = {"enabled": True}, {"enabled": False}
FORCE = {"forceFailurePolicyIgnore": ON}
NOT_NODES = {"name": "nodes", "expression": "request.resource.resource != 'nodes'"}
PARAMS = {"cel": {"generate": True, "paramKind": {"apiVersion": "example.com/v1", "kind": "Limit"}}}
PLAIN_CEL = {"cel": {"generate": True, "expressions": [{"expression": "true"}]}}
SPARING = not_in("kube-system", "kyverno", "kyverno-system")
IGNORE = {"failurePolicy": "Ignore"}


def block(**resources):
    return {"any": [{"resources": resources}]}


def cpol(kind, spec=None, **body):
    acts = {} if body.keys() & {"mutate", "generate", "verifyImages"} else {"validate": {"deny": {}}}
    own = {"name": "r", "match": block(kinds=[kind]), **acts, **body}
    return obj("kyverno.io/v1", "ClusterPolicy", "p", spec={"rules": [own], **(spec or {})})


def cel(kind="ValidatingPolicy", own=None, match=None, name="p", **spec):
    constraints = {"resourceRules": [own or rule("nodes", "")], **(match or {})}
    namespace = "team" if kind.startswith("Namespaced") else ""
    return obj("policies.kyverno.io/v1", kind, name, namespace, spec={"matchConstraints": constraints, **spec})


def chart(version="3.9.0", **values):
    return release(version, "kyverno", **values)


def deployment(tag, *args, **env):
    made = workload("renamed", "kyverno", f"mirror.example.com:5000/kyverno/kyverno:{tag}", args=list(args))
    made["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": k, "value": v} for k, v in env.items()]
    return made


def config(name="kyverno", **data):
    return obj("v1", "ConfigMap", name, "kyverno", data={key: json.dumps(value) for key, value in data.items()})


def condition(expression):
    return {"name": "other", "expression": expression}


NODE, POD = cpol("Node"), cpol("Pod")
NO_WRITES = block(operations=["CREATE", "UPDATE"])
BOOTSTRAP = {"excludeBootstrapResources": ON}
SELECTED = {"objectSelector": {"matchLabels": {"checked": "yes"}}}
EXCEPTION = {"exceptions": [{"policyName": "p", "ruleNames": ["r"]}], "match": block(selector={})}
CASES = {
    "a wildcard subresource": ([cpol("Lease/*")], []),
    "a version that is not served": ([cpol("v2/Node")], []),
    "a wildcard group": ([cpol("coordination.*/v1/Lease")], [FAIL]),
    "excluded operations": ([cpol("Node", exclude=NO_WRITES)], []),
    "excluded operations before 1.13": ([cpol("Node", exclude=NO_WRITES), chart("3.2.6")], [FAIL]),
    "an exclusion spelled otherwise": ([cpol("Node", exclude=block(kinds=["v1/Node"]))], [FAIL]),
    "operations": ([cpol("", match=block(kinds=["Node"], operations=["DELETE"]))], []),
    "operations before 1.12": ([cpol("", match=block(kinds=["Node"], operations=["DELETE"])), chart("3.1.4")], [FAIL]),
    "a generated kind": ([cpol("NetworkPolicy", generate={"kind": "Lease"})], [FAIL]),
    "a cloned kind": ([cpol("NetworkPolicy", generate={"foreach": [{"cloneList": {"kinds": ["Node"]}}]})], [FAIL]),
    "mutating existing objects": ([cpol("Node", mutate={"targets": [{"kind": "Secret"}]})], [FAIL]),
    "images without checks": ([cpol("Node", verifyImages=[{"required": False, "verifyDigest": False}])], [MUTATE]),
    "a field before its version": ([cpol("Node", {"webhookConfiguration": IGNORE}), chart("3.2.6")], [FAIL]),
    "a field in its version": ([cpol("Node", {"webhookConfiguration": IGNORE}), chart("3.3.4")], []),
    "a value before its version": ([NODE, chart("3.8.2", features=BOOTSTRAP)], [FAIL]),
    "a range of versions": ([NODE, chart("3.8.x", features=BOOTSTRAP)], [FAIL]),
    "a value in its version": ([NODE, chart(features=BOOTSTRAP)], []),
    "featuresOverride": ([NODE, chart(admissionController={"featuresOverride": FORCE})], []),
    "the text false": ([NODE, chart(features={"forceFailurePolicyIgnore": {"enabled": "false"}})], [FAIL]),
    "extraArgs": ([NODE, chart(admissionController={"container": {"extraArgs": {"forceFailurePolicyIgnore": 1}}})], []),
    "a list for a new chart": ([POD, chart(config={"webhooks": [{"namespaceSelector": SPARING}]})], [FAIL]),
    "a list for an old chart": ([POD, chart("3.1.4", config={"webhooks": [{"namespaceSelector": SPARING}]})], []),
    "a map for an old chart": ([POD, chart("3.2.6", config={"webhooks": {"namespaceSelector": SPARING}})], [FAIL]),
    "null for the webhooks": ([POD, chart(config={"webhooks": None})], [FAIL]),
    "a flag": ([NODE, deployment("v1.19.0", "--forceFailurePolicyIgnore")], []),
    "a flag that is off": ([NODE, deployment("v1.19.0", "--forceFailurePolicyIgnore=False")], [FAIL]),
    "a variable": ([NODE, deployment("v1.19.0", FLAG_FORCE_FAILURE_POLICY_IGNORE="true")], []),
    "an old image": ([POD, deployment("v1.11.4")], [FAIL]),
    "a ConfigMap without webhooks": ([POD, deployment("v1.19.0", INIT_CONFIG="own"), config("own", a=1)], [FAIL]),
    "a list in the ConfigMap": (
        [POD, deployment("v1.19.0"), config(webhooks=[{"namespaceSelector": SPARING}])],
        [FAIL],
    ),
    "a map in the ConfigMap": ([POD, deployment("v1.19.0"), config(webhooks={"namespaceSelector": SPARING})], []),
    "global conditions": ([NODE, cel(), chart(config={"matchConditions": [NOT_NODES]})], [VPOL]),
    "resourceNames": ([cel(own=rule("leases", resourceNames=["mine"]))], [VPOL]),
    "conditions": ([cel(matchConditions=[NOT_NODES, condition("[1].all(image, image > 0)")])], []),
    "Kyverno's own CEL": ([cel(matchConditions=[NOT_NODES, condition("variables.on")])], [VPOL]),
    "namespaceObject": ([cel(matchConditions=[condition("namespaceObject != null && false")])], [VPOL]),
    "selectors": ([cel(own=rule("leases"), match={"namespaceSelector": {"matchLabels": {"a": "b"}}})], []),
    "selectors before 1.16": ([cel(match=SELECTED), chart("3.5.2")], [VPOL]),
    "forced Ignore before 1.17": ([cel(), chart("3.6.1", features=FORCE)], [VPOL]),
    "a namespaced kind": ([cel("NamespacedValidatingPolicy", rule("leases"))], []),
    "a namespaced kind before 1.19": ([cel("NamespacedValidatingPolicy", rule("leases")), chart("3.8.2")], [NVPOL]),
    "images": ([cel("ImageValidatingPolicy")], [f"ivpol.{p}.kyverno.svc-fail/p" for p in ("mutate", "validate")]),
    "a generating kind": ([cel("GeneratingPolicy")], []),
    "a generated vpol": ([cel(autogen={"validatingAdmissionPolicy": ON})], []),
    "a generated cpol": ([cpol("Node", validate=PLAIN_CEL)], []),
    "generation that is off": ([cpol("Node", validate=PLAIN_CEL), chart("3.4.4")], [FAIL]),
    "a kind that is not unique": ([cpol("Node*", validate=PLAIN_CEL, exclude=block(kinds=["*Role"]))], [FAIL]),
    "an exception": (
        [cpol("Node", validate=PLAIN_CEL), obj("kyverno.io/v2", "PolicyException", "e", "team", spec=EXCEPTION)],
        [FAIL],
    ),
    "excluded namespaces": (
        [cpol("Lease", validate=PARAMS, exclude=block(namespaces=["kube-system", "kube-node-lease"]))],
        ["cpol-p"],
    ),
    "generation before 1.14": (
        [
            cpol("Lease", IGNORE, validate={"cel": {"paramKind": PARAMS["cel"]["paramKind"]}}),
            chart("3.3.4", features={"generateValidatingAdmissionPolicy": ON}),
        ],
        ["p"],
    ),
}


def fields_of(data):
    return Fields.of(Document(data, FixedOrigin(Location("input.yaml"))))


def gates(*objects, severity="error"):
    write("input.yaml", *objects)
    findings = [f for f in checked().findings if f.severity == severity]
    assert all(f.location.path == "input.yaml" for f in findings)
    return sorted({f.gate.webhook or f.gate.name for f in findings})


@pytest.mark.parametrize("case", CASES)
def test_the_gates_that_deadlock(case):
    objects, expected = CASES[case]
    assert gates(*objects) == expected


@pytest.mark.parametrize(
    ("install", "name"),
    [
        (chart(features={"autoUpdateWebhooks": OFF, **FORCE}), "kyverno"),
        (deployment("v1.19.0", "--autoUpdateWebhooks=false"), "renamed"),
    ],
)
def test_the_catch_all_webhooks_fail_closed(install, name):
    assert gates(install) == [f"{phase}.kyverno.svc-fail/{name}" for phase in ("mutate", "validate")]


@pytest.mark.parametrize(("version", "expected"), [("3.8.2", [f"{VPOL}+q"]), ("3.9.0", [])])
def test_a_shared_webhook_may_take_the_selectors_of_another_policy(version, expected):
    narrow = cel(own=rule("leases"), match={"namespaceSelector": {"matchLabels": {"a": "b"}}})
    write("input.yaml", narrow, cel(own=rule("widgets"), name="q"), chart(version))
    assert sorted({f.gate.webhook for f in checked().findings}) == expected


@pytest.mark.parametrize("values", [{"webhooks": [{}]}, {"create": False, "name": "own"}])
def test_a_configuration_that_cannot_be_known_is_unread(values):
    write("input.yaml", POD, chart("3.5.2", config=values))
    assert [unread.location.path for unread in checked().unread] == ["input.yaml"]


@pytest.mark.parametrize(("version", "has_field"), [("3.1.4", False), ("3.9.0", True)])
def test_fix_writes_only_fields_that_the_version_has(version, has_field):
    write("input.yaml", NODE, chart(version))
    output = cli("fix", ".").output + Path("input.yaml").read_text(encoding="utf-8")
    assert ("webhookConfiguration:" in output) == has_field


def test_pod_controllers_join_a_policy_only_when_every_rule_allows_it():
    def resources(policy):
        return {name for own in webhook_rules(fields_of(policy), Versions())["validate"] for name in own.resources}

    assert "deployments" in resources(POD)
    assert resources(cpol("Pod", exclude=block(names=["a"]))) == {"pods", "pods/ephemeralcontainers"}


def test_pod_controllers_join_a_cel_policy_about_pods():
    pods = rule("pods", "", apiVersions=["v1"])
    policy = cel(own=pods, autogen={"podControllers": {"controllers": ["jobs"]}})
    assert [own.resources for own in cel_match(fields_of(policy), Versions()).rules] == [("pods",), ("jobs",)]
