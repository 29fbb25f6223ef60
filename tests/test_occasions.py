"""When a gate breaks: by occasion, version and distribution."""

import pytest

from tests.support import backend, binding, cli, crd, dump, found, lint, not_in, obj, policy, rule, webhook, write

OWN = not_in("kube-system", "default")


@pytest.mark.parametrize(
    ("resource", "severity", "first"),
    [("pods", "error", "pods-lost"), ("pods/status", "error", "restart"), ("replicasets", "warning", "upgrade")],
)
def test_a_cycle_closes_on_the_occasion_that_sends_its_write(resource, severity, first):
    (finding,) = lint(webhook(rules=[rule(resource)], namespaceSelector=OWN), *backend()).findings
    assert (finding.rule, finding.severity, finding.when[0]) == ("admission-cycle", severity, first)


@pytest.mark.parametrize(("distribution", "on_restart"), [("kubeadm", False), ("talos", True), ("aks", True)])
def test_a_restart_loses_all_pods_only_on_some_distributions(distribution, on_restart):
    (finding,) = lint(webhook(namespaceSelector=OWN), *backend(), distributions=(distribution,)).findings
    assert ("restart" in finding.when) == on_restart


@pytest.mark.parametrize(
    ("present", "target", "severity"),
    [
        ("1.31", None, None),
        ("1.33", None, "error"),
        ("1.35", None, "warning"),
        ("1.31", "1.32", None),
        ("1.32", "1.33", "error"),
        ("1.31", "1.35", "error"),
        ("1.34", "1.35", "warning"),
    ],
)
def test_a_write_belongs_to_the_upgrade_that_introduces_it(present, target, severity):
    objects = policy(rules=[rule("ipaddresses")]), binding(), crd()
    report = lint(*objects, kubernetes_version=present, upgrade_to=target)
    assert found(report, "param-crd-at-boot").get("guard") == severity


def test_the_config_names_the_upgrade():
    write(".vaplint.yaml", {"version": 1, "kubernetes_version": "1.32", "upgrade_to": "1.33"})
    assert lint(policy(rules=[rule("ipaddresses")]), binding(), crd()).exit_code() == 1


@pytest.mark.parametrize(("distribution", "severity"), [("openshift", "error"), (None, None)])
def test_a_guessed_distributions_own_pods_close_no_cycle(distribution, severity):
    hook = webhook(namespaceSelector=not_in("kube-system", "hook"))
    report = lint(hook, *backend(), distributions=(distribution,) if distribution else ())
    assert found(report, "admission-cycle").get("hook.example.com") == severity


@pytest.mark.parametrize(("distribution", "spared"), [("aks", True), ("gke-autopilot", True), ("gke", False)])
def test_a_provider_keeps_webhooks_off_kube_system(distribution, spared):
    findings = lint(webhook(rules=[rule("leases")]), distributions=(distribution,)).findings
    namespaces = {entry.request.namespace for finding in findings for entry in finding.blocked}
    assert "kube-node-lease" in namespaces
    assert ("kube-system" not in namespaces) == spared


def live(item):
    return item | {"metadata": item["metadata"] | {"uid": "1", "resourceVersion": "1"}}


STOCK = [obj("v1", "Service", "kubernetes", "default"), obj("v1", "Service", "kube-dns", "kube-system")]


@pytest.mark.parametrize(
    ("services", "severity"), [(STOCK, "error"), (STOCK[:1], "warning"), ([*STOCK, backend()[0]], None), ([], None)]
)
def test_a_webhook_without_its_service_denies_for_good(services, severity):
    report = lint(dump(*map(live, (webhook(rules=[rule("ingresses")]), *services))))
    assert found(report, "backend-missing").get("hook.example.com") == severity


def test_a_conversion_webhook_without_its_service_is_a_warning_that_fix_explains():
    conversion = {"strategy": "Webhook", "webhook": {"clientConfig": {"service": {"name": "a", "namespace": "b"}}}}
    report = lint(dump(live(crd(versions=("v1", "v2"), conversion=conversion)), *map(live, STOCK)))
    assert found(report, "backend-missing") == {"limits.policy.example.com": "warning"}
    assert "install Service b/a" in cli("fix").stderr
    assert [cli(command).exit_code for command in ("graph", "recover", "inventory")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("kind", "timeouts", "distribution", "warned"),
    [
        ("Mutating", [10, 10, 10], "kubeadm", 0),
        ("Mutating", [10, 10, 10, 10], "kubeadm", 4),
        ("Validating", [30, 30], "kubeadm", 0),
        ("Validating", [15], "openshift", 1),
    ],
)
def test_fail_open_webhooks_can_outlast_a_request(kind, timeouts, distribution, warned):
    hooks = [webhook(f"h{n}", None, kind, failurePolicy="Ignore", timeoutSeconds=t) for n, t in enumerate(timeouts)]
    assert len(found(lint(*hooks, distributions=(distribution,)), "webhook-timeouts-add-up")) == warned


def test_clusters_of_one_version_each_get_the_writes_that_their_nodes_show():
    def severity(**labels):
        gate = policy(rules=[rule("leases", operations=["UPDATE"], resourceNames=["k3s"])])
        report = lint(gate, binding(), obj("v1", "Node", "a", labels=labels), distributions=("k3s",))
        return found(report, "param-crd-at-boot")["guard"]

    with_etcd = {"node-role.kubernetes.io/etcd": "true"}
    assert [severity(), severity(**with_etcd), severity()] == ["warning", "error", "warning"]
