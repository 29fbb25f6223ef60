"""Which workloads a gate waits for. Of those that a Service selects, only one that answers can clear a cycle."""

import pytest

from tests.support import checked, depends, lint, need, not_in, obj, webhook, workload, write
from vaplint.sources.slim import slim

SHARED = {"control-plane": "controller-manager"}
HTTPS = {"name": "https", "containerPort": 9443}
METRICS = {"name": "metrics", "containerPort": 8080}


def guard(**client):
    """Returns a webhook that denies every pod but those with the label `exempt`."""
    return webhook(
        namespaceSelector=not_in("kube-system"),
        objectSelector={"matchExpressions": [{"key": "exempt", "operator": "DoesNotExist"}]},
        clientConfig=client or {"service": {"name": "hook", "namespace": "hook"}},
    )


def service(*ports):
    return obj("v1", "Service", "hook", "hook", spec={"selector": SHARED, "ports": list(ports)})


def pods(name, namespace="hook", image="example/hook:1", ports=(), exempt=False):
    deployment = workload(name, namespace, image)
    deployment["spec"]["template"]["metadata"]["labels"] = SHARED | ({"exempt": "true"} if exempt else {})
    deployment["spec"]["template"]["spec"]["containers"][0]["ports"] = list(ports)
    return deployment


def cycles(*objects):
    """Returns the severity of each finding, and the workloads on its cycle."""
    findings = lint(*objects).findings
    assert {(f.rule, f.gate.webhook) for f in findings} <= {("admission-cycle", "hook.example.com")}
    return [(f.severity, *(step for step in f.cycle if step.startswith("Deployment"))) for f in findings]


DEADLOCK = [("error", "Deployment hook/hook")]


@pytest.mark.parametrize("image", ["example/hook:1", "example/hook:2", "example/hook@sha256:0a", "example/hook"])
def test_a_workload_that_can_start_stands_in_for_one_with_its_image(image):
    assert cycles(guard(), service(), pods("hook")) == DEADLOCK
    assert cycles(guard(), service(), pods("hook"), pods("canary", image=image, exempt=True)) == []


@pytest.mark.parametrize(
    ("own", "other"), [("example/hook", "example/other"), ("example:5000/hook", "example:5000/other")]
)
def test_another_program_that_can_start_leaves_the_cycle_possible(own, other):
    workloads = pods("hook", image=own), pods("other", image=other, exempt=True)
    assert cycles(guard(), service(), *workloads) == [("warning", "Deployment hook/hook")]


@pytest.mark.parametrize("name", ["another", "hook"])
@pytest.mark.parametrize("exempt", [True, False])
def test_a_workload_with_no_namespace_gives_way_to_one_in_the_services_namespace(name, exempt):
    other = pods(name, None, "example/a-much-longer-name-of-another-operator", [HTTPS], exempt)
    objects = guard(), service({"port": 443, "targetPort": 9443})
    assert cycles(*objects, pods("hook"), other) == DEADLOCK
    assert cycles(*objects, pods("hook", exempt=True), other) == []


def test_a_workload_with_no_namespace_serves_when_no_other_does():
    assert cycles(guard(), service(), pods("hook", None)) == DEADLOCK
    assert cycles(guard(), service(), pods("hook", None, exempt=True)) == []


@pytest.mark.parametrize(
    ("client", "port"),
    [
        ({}, {"port": 443, "targetPort": "https"}),
        ({}, {"port": 443, "targetPort": 9443}),
        ({"service": {"name": "hook", "namespace": "hook", "port": 9443}}, {"port": 9443}),
        ({"url": "https://hook.hook.svc:8443/validate"}, {"port": 8443, "targetPort": "https"}),
    ],
)
@pytest.mark.parametrize("stored", [lambda item: item, lambda item: slim(item, ())], ids=["written", "dumped"])
def test_only_a_workload_with_the_called_port_serves(client, port, stored):
    def judged(exempt):
        ports = port, {"port": 80, "targetPort": "metrics"}
        workloads = (
            pods("hook", ports=[METRICS, HTTPS], exempt=exempt == "hook"),
            pods("controller", ports=[METRICS], exempt=exempt == "controller"),
        )
        return cycles(*map(stored, (guard(**client), service(*ports), *workloads)))

    assert judged(exempt="controller") == DEADLOCK
    assert judged(exempt="hook") == []


def test_a_placeholder_in_a_port_leaves_the_backend_readable():
    objects = service({"port": "${PORT}"}, "${MORE}"), pods("hook", ports=[{"containerPort": {"from": "values"}}])
    assert cycles(guard(), *objects) == DEADLOCK
    assert not lint(guard(), *objects).unread


@pytest.mark.parametrize(
    ("namespace", "expected"), [(None, ["warning"]), ("default", ["error"]), ("cilium", ["error"]), ("kube-system", [])]
)
def test_the_pod_network_of_a_chart_counts_for_certain_only_in_a_stated_namespace(namespace, expected):
    need("helm")
    depends("network", name="cilium", version="1.17.4", repository="https://helm.cilium.io")
    write("hook.yaml", webhook(namespaceSelector=not_in("kube-system", "hook")), service(), pods("hook"))
    if namespace:
        cluster = {"name": "edge", "paths": ["hook.yaml"], "charts": [{"path": "network", "namespace": namespace}]}
        write(".vaplint.yaml", {"version": 1, "clusters": [cluster]})
    findings = checked().findings
    assert [(f.severity, f.rule, f.location.path) for f in findings] == [
        (severity, "admission-cycle", "hook.yaml") for severity in expected
    ]
    assert all(f"DaemonSet {namespace or 'default'}/cilium" in f.cycle for f in findings)
