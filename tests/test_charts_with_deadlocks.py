"""Public deadlocks of Capsule, Kruise, vault-secrets-webhook, Volcano, NetBird and Connaisseur, as HelmReleases."""

from pathlib import Path

import pytest

from tests.support import NAME, checked, obj, write

CHARTS = {
    "capsule": ("https://projectcapsule.github.io/charts", "capsule-system"),
    "connaisseur": ("https://sse-secure-systems.github.io/connaisseur/charts", "connaisseur"),
    "kruise": ("https://openkruise.github.io/charts", "kruise-system"),
    "kubernetes-operator": ("https://netbirdio.github.io/helms", "netbird"),
    "vault-secrets-webhook": ("https://kubernetes-charts.banzaicloud.com", "vault-infra"),
    "volcano": ("https://volcano-sh.github.io/helm-charts", "batch"),
}
OWN_CERTIFICATE = {"secretsFailurePolicy": "Fail", "certificate": {"generate": False, "useCertManager": True}}
SPARE_SYSTEM = {"webhook": {"namespaceSelectors": [{"key": NAME, "operator": "NotIn", "values": ["kube-system"]}]}}
NODE_HOOK = {"webhooks": {"hooks": {"nodes": {"enabled": True}}}}
SECRETS = "secrets.vault-secrets-webhook.admission.banzaicloud.com"


def judged(chart, version, values):
    url, namespace = CHARTS[chart]
    source = {"chart": chart, "version": version, "sourceRef": {"kind": "HelmRepository", "name": chart}}
    spec = {"chart": {"spec": source}, "values": values}
    write("source.yaml", obj("source.toolkit.fluxcd.io/v1", "HelmRepository", chart, namespace, spec={"url": url}))
    write("release.yaml", obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", chart, namespace, spec=spec))
    report = checked()
    assert not report.unread
    return {finding.gate.webhook: finding.location for finding in report.findings if finding.severity == "error"}


@pytest.mark.parametrize(
    ("chart", "version", "values", "webhook"),
    [
        ("capsule", "0.3.1", {}, "nodes.capsule.clastix.io"),
        ("capsule", "0.7.0", {}, "nodes.projectcapsule.dev"),
        ("capsule", "0.12.4", NODE_HOOK, "nodes.projectcapsule.dev"),
        ("capsule", "0.13.9", NODE_HOOK, "nodes.validating.projectcapsule.dev"),
        ("connaisseur", "2.10.0", {}, "connaisseur-svc.connaisseur.svc"),
        ("kruise", "1.5.2", {"installation": {"createNamespace": False}}, "mpod.kb.io"),
        ("kubernetes-operator", "0.2.2", {}, "mpod-v1.netbird.io"),
        ("volcano", "1.7.0", {}, "mutatepod.volcano.sh"),
    ],
)
def test_a_reported_deadlock_is_an_error_at_the_release(chart, version, values, webhook):
    place = judged(chart, version, values)[webhook]
    assert place.path == "release.yaml"
    key = Path(place.path).read_text().splitlines()[place.line - 1].split(":")[0].strip()
    assert key in ({"version", "enabled", "secretsFailurePolicy", "createNamespace"} if values else {"version"})


@pytest.mark.parametrize(
    ("chart", "version", "values"),
    [
        ("capsule", "0.3.1", {"webhooks": {"nodes": {"failurePolicy": "Ignore"}}}),
        ("capsule", "0.7.0", {"webhooks": {"hooks": {"nodes": {"failurePolicy": "Ignore"}}}}),
        ("capsule", "0.12.4", {}),
        ("capsule", "0.13.9", {}),
        ("capsule", "0.14.0", {}),
        ("connaisseur", "2.10.0", {"application": {"features": {"namespacedValidation": {"mode": "validate"}}}}),
        ("kruise", "1.5.2", {}),
        ("kruise", "1.8.3", {}),
        ("kubernetes-operator", "0.2.2", SPARE_SYSTEM),
        ("vault-secrets-webhook", "1.20.0", OWN_CERTIFICATE),
        ("vault-secrets-webhook", "1.23.1", {}),
        ("volcano", "1.9.0", {}),
        ("volcano", "1.15.1", {}),
    ],
)
def test_a_repaired_or_healthy_release_has_no_error(chart, version, values):
    assert judged(chart, version, values) == {}


def test_a_secret_webhook_that_blocks_its_own_certificate_is_an_error():
    assert judged("vault-secrets-webhook", "1.19.0", OWN_CERTIFICATE)[SECRETS].path == "release.yaml"
