"""Common charts in the catalog: a default install gives no error, and the values that cause a deadlock do."""

from pathlib import Path

import pytest

from tests.support import checked, obj, release, write

CHARTS = {
    "aws-load-balancer-controller": ("https://aws.github.io/eks-charts", "1.12.0"),
    "cert-manager": ("https://charts.jetstack.io", "v1.21.1"),
    "ingress-nginx": ("https://kubernetes.github.io/ingress-nginx", "4.15.1"),
    "istiod": ("https://istio-release.storage.googleapis.com/charts", "1.30.3"),
    "kueue": ("oci://registry.k8s.io/kueue/charts", "0.19.2"),
    "metallb": ("https://metallb.github.io/metallb", "0.16.1"),
    "opentelemetry-operator": ("https://open-telemetry.github.io/opentelemetry-helm-charts", "0.122.0"),
}


def installed(chart, url=None, **values):
    url = url or CHARTS[chart][0]
    source = obj("source.toolkit.fluxcd.io/v1", "HelmRepository", chart, f"{chart}-system", spec={"url": url})
    write(f"{chart}.yaml", source, release(CHARTS[chart][1], chart, **values))


def places(report, severity):
    """Returns each webhook with a finding of that severity, and the line of the release that it points at."""
    return {
        f.gate.webhook: Path(f.location.path).read_text().splitlines()[f.location.line - 1].strip()
        for f in report.findings
        if f.severity == severity
    }


def test_default_installs_are_read_and_give_no_error():
    for chart in CHARTS:
        installed(chart)
    report = checked()
    assert not report.unread
    assert places(report, "error") == {}


@pytest.mark.parametrize("chart", ["cert-manager", "metallb"])
def test_bitnami_chart_of_the_same_name_is_not_read(chart):
    installed(chart, "https://charts.bitnami.com/bitnami")
    assert [unread.location.path for unread in checked().unread] == [f"{chart}.yaml"]


def test_load_balancer_controller_holds_services_until_its_webhook_is_off():
    installed("aws-load-balancer-controller")
    assert places(checked(), "warning") == {"mservice.elbv2.k8s.aws": "version: 1.12.0"}
    installed("aws-load-balancer-controller", enableServiceMutatorWebhook=False)
    assert not checked().findings


def test_kueue_that_manages_its_own_namespace_blocks_its_own_pods():
    config = "{integrations: {frameworks: [pod, deployment]}, managedJobsNamespaceSelector: {}}"
    installed("kueue", managerConfig={"controllerManagerConfigYaml": config})
    errors = places(checked(), "error")
    assert errors["mpod.kb.io"] == "version: 0.19.2"


def test_opentelemetry_operator_that_fails_closed_blocks_its_own_pods():
    installed("opentelemetry-operator", admissionWebhooks={"pods": {"failurePolicy": "Fail"}})
    assert places(checked(), "error") == {"mpod.kb.io": "version: 0.122.0"}
