"""A seeded generator of gates. A case is a list of manifests that hold one gate."""

import random

from tests.conformance.world import GROUP
from vaplint.rehearse.gate_loader import NO_MUTATION, manifest

NAME = "kubernetes.io/metadata.name"
GROUPS = ["", "", "apps", "coordination.k8s.io", "rbac.authorization.k8s.io", "autoscaling", "etcd.k0sproject.io"]
RESOURCES = ["pods", "leases", "nodes", "namespaces", "configmaps", "clusterroles", "horizontalpodautoscalers"]
WILD_RESOURCES = [["*"], ["*"], ["*/*"], ["*/*"], ["*/status"], ["*", "pods/*"], ["nodes/*", "pods/binding"]]
NAMESPACE_LABELS = {
    NAME: ["kube-system", "kube-node-lease", "default", "team-a", "team-c"],
    "env": ["prod", "dev"],
    "mesh": ["on"],
}
OBJECT_LABELS = {
    "app": ["web", "db"],
    "k8s-app": ["kube-dns"],
    "kubernetes.io/bootstrapping": ["rbac-defaults"],
    "tier": ["front"],
}
PARAM_KINDS = [("v1", "ConfigMap")] * 3 + [
    (f"{GROUP}/v1", kind) for kind in ("Limit", "Quota", "Quota", "Absent", "Absent")
]
PARAM_KINDS += [(f"{GROUP}/v2", "Limit"), ("v1", "Nonesuch")]
ATOMS = [
    "true",
    "'system:nodes' in request.userInfo.groups",
    "request.userInfo.groups.exists(g, g.startsWith('system:serviceaccounts'))",
    "request.userInfo.username.startsWith('system:')",
    "request.userInfo.username.startsWith('system:node:n')",
    "request.userInfo.username == 'system:apiserver'",
    "request.userInfo.username in ['alice', 'system:kube-scheduler']",
    "request.userInfo.username.matches('^system:kube-')",
    "request.resource.resource == 'leases'",
    "request.resource.group == ''",
    "request.requestResource.version == 'v1'",
    "request.operation == 'CREATE'",
    "request.kind.kind in ['Pod', 'Lease']",
    "request.namespace == 'kube-system'",
    "has(request.namespace)",
    "request.?namespace.orValue('').startsWith('kube-')",
    "request.subResource == 'status'",
    "has(request.subResource)",
    "request.name == 'kubernetes'",
    "object.metadata.name.startsWith('system:')",
    "object.metadata.namespace != 'default'",
    "object.kind == 'Node'",
    "has(object.metadata.labels)",
    "oldObject.metadata.name.lowerAscii() == 'db'",
    "authorizer.group('').resource('pods').check('get').allowed()",
]
LIBRARY_ATOMS = [
    "object != null",
    "oldObject == null",
    "null != oldObject",
    "oldObject == null || oldObject.metadata.name != 'db'",
    "object != null && object.metadata.name.startsWith('system:')",
    "has(oldObject.metadata)",
    "oldObject.?metadata.?name.orValue('') == 'db'",
    "namespaceObject == null",
    "namespaceObject.metadata.name != 'kube-system'",
    "has(namespaceObject.metadata)",
    "has(namespaceObject.metadata.labels)",
    "sets.contains(request.userInfo.groups, ['system:masters'])",
    "sets.intersects(request.userInfo.groups, ['system:nodes', 'developers'])",
    "sets.equivalent([request.operation], ['CREATE', 'CREATE'])",
    "['leases', 'pods', 'leases'].indexOf(request.resource.resource) == 0",
    "['leases', 'pods', 'leases'].lastIndexOf(request.resource.resource) > 0",
    "['d', request.resource.resource, 'p'].isSorted()",
    "['leases', request.resource.resource].min() == ['d', 'leases'].max()",
    "request.resource.group.indexOf('.k8s.io') > 0",
    "request.resource.resource.substring(0, 1) == request.resource.resource.charAt(0).lowerAscii()",
    "request.resource.group.find('^[a-z]+') in ['apps', 'rbac']",
    "request.resource.group.findAll('[^.]+').size() > 2",
    "request.userInfo.username.contains('node')",
    "request.userInfo.username.matches('^system:node:')",
]
# Of each thousand seeds, the first 200 use ATOMS alone, so that their recorded verdicts stay comparable.
PLAIN_SEEDS = 200


class Draw(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.atoms = ATOMS if seed % 1000 < PLAIN_SEEDS else LIBRARY_ATOMS
        self.condition_chance = 0.45 if self.atoms is ATOMS else 1


def case(seed, mutating_policies=False):
    rng = Draw(seed)
    kind = rng.choice(["Validating", "Validating", "Mutating"])
    if rng.random() < 0.45:
        return [_webhook(rng, kind)]
    return _policy(rng, kind if mutating_policies else "Validating")


def _some(rng, choices):
    return sorted({rng.choice(choices) for _ in range(rng.randint(1, 3))})


def _maybe(rng, chance, key, make):
    return {key: make()} if rng.random() < chance else {}


def _rule(rng, wide, named):
    return {
        "apiGroups": ["*"] if rng.random() < wide else _some(rng, GROUPS),
        "apiVersions": ["*"] if rng.random() < 0.75 else _some(rng, ["v1", "v1", "v2", "v1beta1"]),
        "operations": ["*"] if rng.random() < 0.6 else _some(rng, ["CREATE", "UPDATE", "DELETE"]),
        "resources": rng.choice(WILD_RESOURCES) if rng.random() < wide else _some(rng, RESOURCES),
        **_maybe(rng, 0.25, "scope", lambda: rng.choice(["Cluster", "Namespaced", "*"])),
        **_maybe(rng, 0.1 * named, "resourceNames", lambda: _some(rng, ["kubernetes", "kube-scheduler", "web"])),
    }


def _selector(rng, labels):
    key = rng.choice(sorted(labels))
    operator = rng.choice(["In", "NotIn", "NotIn", "Exists", "DoesNotExist", "DoesNotExist", "matchLabels"])
    if operator == "matchLabels":
        return {"matchLabels": {key: rng.choice(labels[key])}}
    values = {"values": _some(rng, labels[key])} if operator.endswith("In") else {}
    return {"matchExpressions": [{"key": key, "operator": operator, **values}]}


def _selectors(rng):
    return {
        **_maybe(rng, 0.35, "namespaceSelector", lambda: _selector(rng, NAMESPACE_LABELS)),
        **_maybe(rng, 0.2, "objectSelector", lambda: _selector(rng, OBJECT_LABELS)),
        **_maybe(rng, 0.3, "matchPolicy", lambda: rng.choice(["Exact", "Equivalent"])),
    }


def _match(rng):
    return {
        "resourceRules": [_rule(rng, 0.85, True) for _ in range(rng.randint(1, 2))],
        **_maybe(rng, 0.25, "excludeResourceRules", lambda: [_rule(rng, 0.3, True)]),
        **_selectors(rng),
    }


def _expression(rng, depth=0):
    shape = rng.random()
    if shape < 0.3 and depth < 2:
        return f"({_expression(rng, depth + 1)} {rng.choice(['&&', '||', '||'])} {_expression(rng, depth + 1)})"
    return f"!({rng.choice(rng.atoms)})" if shape < 0.7 else rng.choice(rng.atoms)


def _common(rng):
    def conditions():
        return [{"name": f"c{index}", "expression": _expression(rng)} for index in range(rng.randint(1, 2))]

    return {
        **_maybe(rng, 0.5, "failurePolicy", lambda: rng.choice(["Fail"] * 6 + ["Ignore"])),
        **_maybe(rng, rng.condition_chance, "matchConditions", conditions),
    }


def _webhook(rng, kind):
    entry = {
        "name": "guard.example.com",
        "clientConfig": {"service": {"namespace": "guard", "name": "guard"}},
        "rules": [_rule(rng, 0.85, False) for _ in range(rng.randint(1, 2))],
        **_selectors(rng),
        **_common(rng),
    }
    return manifest(f"{kind}WebhookConfiguration", "guard", webhooks=[entry])


def _param_ref(rng):
    by_label = {"selector": {"matchLabels": {"role": rng.choice(["limits", "none"])}}}
    return {
        **rng.choice([{"name": "limits"}, {"name": "missing"}, by_label]),
        **_maybe(rng, 0.45, "namespace", lambda: rng.choice(["policy", "team-b"])),
        "parameterNotFoundAction": rng.choice(["Deny", "Deny", "Allow"]),
    }


def _policy(rng, kind):
    def param_kind():
        return dict(zip(("apiVersion", "kind"), rng.choice(PARAM_KINDS), strict=True))

    def binding(index):
        actions = {"validationActions": rng.choice([["Deny"], ["Deny"], ["Warn"], ["Audit"]])}
        spec = {
            "policyName": "guard",
            **_maybe(rng, 0.9, "paramRef", lambda: _param_ref(rng)),
            **_maybe(rng, 0.35, "matchResources", lambda: rng.choice([_match, _selectors])(rng)),
            **(actions if kind == "Validating" else {}),
        }
        return manifest(f"{kind}AdmissionPolicyBinding", f"guard-{index}", spec=spec)

    body = {"validations": [{"expression": "true"}]} if kind == "Validating" else NO_MUTATION
    spec = {"matchConstraints": _match(rng), **_maybe(rng, 0.9, "paramKind", param_kind), **_common(rng), **body}
    return [manifest(f"{kind}AdmissionPolicy", "guard", spec=spec), *map(binding, range(rng.randint(1, 2)))]
