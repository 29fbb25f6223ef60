"""Seeded, realistic Kubernetes objects."""

from random import Random
from typing import Any

Data = dict[str, Any]
_WORDS = ("the", "of", "is", "value", "field", "when", "set", "name", "object", "kind", "must", "default", "controller")
_ADMISSION = "admissionregistration.k8s.io/v1"


def _object(api_version: str, kind: str, name: str, namespace: str = "", **body: Any) -> Data:
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), "labels": {"app": name}}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def _prose(rng: Random, words: int) -> str:
    return " ".join(rng.choices(_WORDS, k=words))


def deployment(rng: Random, name: str, namespace: str) -> Data:
    def container(index: int) -> Data:
        return {
            "name": f"part-{index}",
            "image": f"example/{name}:1.{rng.randrange(30)}",
            "env": [{"name": f"SETTING_{n}", "value": _prose(rng, 3)} for n in range(rng.randrange(8, 24))],
            "ports": [{"containerPort": 8080 + index, "name": "http"}],
            "resources": {"limits": {"cpu": "500m", "memory": "256Mi"}},
            "readinessProbe": {"httpGet": {"path": "/ready", "port": "http"}, "periodSeconds": 5},
        }

    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container(0), container(1)]}}
    return _object(
        "apps/v1", "Deployment", name, namespace, spec={"selector": {"matchLabels": {"app": name}}, "template": pod}
    )


def service(name: str, namespace: str) -> Data:
    return _object("v1", "Service", name, namespace, spec={"selector": {"app": name}, "ports": [{"port": 443}]})


def application(rng: Random, name: str, namespace: str) -> list[Data]:
    settings = {f"key-{index}": _prose(rng, 9) for index in range(rng.randrange(10, 40))}
    return [
        deployment(rng, name, namespace),
        service(name, namespace),
        _object("v1", "ConfigMap", name, namespace, data=settings),
    ]


def namespace(name: str) -> Data:
    return _object("v1", "Namespace", name)


def crd(rng: Random, group: str, kind: str, width: int) -> Data:
    def schema(depth: int) -> Data:
        if depth == 0:
            return {"description": _prose(rng, 14), "type": "string"}
        return {
            "description": _prose(rng, 10),
            "type": "object",
            "properties": {f"field{n}": schema(depth - 1) for n in range(width)},
        }

    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema(3)}}
    spec = {
        "group": group,
        "scope": "Cluster",
        "names": {"kind": kind, "plural": f"{kind.lower()}s"},
        "versions": [version],
    }
    return _object("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{kind.lower()}s.{group}", spec=spec)


def _rule(group: str, resource: str) -> Data:
    return {"apiGroups": [group], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": [resource]}


def policy(rng: Random, index: int, at_fault: bool) -> list[Data]:
    """With its binding and its paramKind's CRD."""
    name, group = f"policy-{index}", f"team{index}.example.com"
    spec = {
        "paramKind": {"apiVersion": f"{group}/v1", "kind": "Limit"},
        "matchConstraints": {
            "resourceRules": [_rule("*", "*") if at_fault else _rule("networking.k8s.io", "ingresses")]
        },
        "validations": [{"expression": "object.metadata.name.size() < params.spec.length"}],
    }
    binding = {
        "policyName": name,
        "validationActions": ["Deny"],
        "paramRef": {"name": "main", "parameterNotFoundAction": "Allow"},
    }
    return [
        _object(_ADMISSION, "ValidatingAdmissionPolicy", name, spec=spec),
        _object(_ADMISSION, "ValidatingAdmissionPolicyBinding", name, spec=binding),
        crd(rng, group, "Limit", 1),
    ]


def webhook(rng: Random, index: int, at_fault: bool) -> list[Data]:
    """With its Service and Deployment."""
    name, home = f"hook-{index}", f"team-{index}"
    entry = {
        "name": f"{name}.example.com",
        "clientConfig": {"service": {"name": name, "namespace": home}},
        "rules": [_rule("", "pods")],
        **({} if at_fault else {"namespaceSelector": {"matchLabels": {name: "enabled"}}}),
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    configuration = _object(_ADMISSION, "ValidatingWebhookConfiguration", name, webhooks=[entry])
    return [configuration, service(name, home), deployment(rng, name, home)]


def conditional_webhook(rng: Random, index: int) -> list[Data]:
    """Returns a webhook on everything, with a condition of its own, and its Service and Deployment."""
    configuration, *backend = webhook(rng, index, True)
    expression = f"request.userInfo.username != 'system:serviceaccount:team-{index}:hook' && request.name != 'x{index}'"
    conditions = [{"name": "not-itself", "expression": expression}]
    configuration["webhooks"][0] |= {"rules": [_rule("*", "*")], "matchConditions": conditions}
    return [configuration, *backend]


_SOURCE = {"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}


def sync(name: str, path: str) -> Data:
    spec = {"path": path, "sourceRef": _SOURCE}
    return _object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "flux-system", spec=spec)


def replicas(name: str, count: int) -> Data:
    """Returns a patch for an application's Deployment."""
    return _object("apps/v1", "Deployment", name, name, spec={"replicas": count})


def release(name: str, chart: str) -> Data:
    spec = {"chart": {"spec": {"chart": chart, "sourceRef": _SOURCE}}}
    return _object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, "shop", spec=spec)


def remote_release(name: str) -> list[Data]:
    """Returns a release with its repository and its values."""
    chart = {"spec": {"chart": name, "sourceRef": {"kind": "HelmRepository", "name": name}}}
    spec = {"chart": chart, "valuesFrom": [{"kind": "ConfigMap", "name": name}]}
    return [
        _object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, "shop", spec=spec),
        _object("source.toolkit.fluxcd.io/v1", "HelmRepository", name, "shop", spec={"url": "https://example.com"}),
        _object("v1", "ConfigMap", name, "shop", data={"values.yaml": "replicas: 2"}),
    ]
