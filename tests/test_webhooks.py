import pytest

from tests.support import (
    backend,
    binding,
    crd,
    dump,
    found,
    lint,
    not_in,
    obj,
    policy,
    release,
    rule,
    text_of,
    webhook,
    workload,
)

CYCLE = "admission-cycle"
BOOT = "webhook-blocks-boot"
EXCLUDED = not_in("kube-system", "hook")


def test_a_webhook_outside_the_cluster_is_no_gate_at_boot():
    assert not lint(webhook(rules=[rule()], clientConfig={"url": "https://example.com/"})).findings
    external = obj("v1", "Service", "hook", "hook", spec={"type": "ExternalName"})
    assert not lint(webhook(rules=[rule()]), external).findings
    assert lint(webhook(rules=[rule()], clientConfig={"url": "https://hook.hook.svc/"})).exit_code() == 1


@pytest.mark.parametrize(("host_network", "severity"), [(False, "error"), (True, "warning")])
def test_only_a_backend_on_the_pod_network_needs_the_cni(host_network, severity):
    report = lint(webhook(namespaceSelector=not_in("hook")), *backend(hostNetwork=host_network))
    assert found(report, BOOT) == {"hook.example.com": severity}


@pytest.mark.parametrize("resource", ["pods", "pods/binding", "pods/status", "endpointslices", "serviceaccounts/token"])
def test_each_write_of_a_cold_start_closes_a_cycle(resource):
    (finding,) = lint(
        webhook(rules=[rule(resource)], namespaceSelector=not_in("kube-system", "default")), *backend()
    ).findings
    assert (finding.rule, finding.severity, finding.blocked[0].request.path) == (CYCLE, "error", resource)


def test_an_unseen_backend_has_unknown_labels():
    hook = webhook(namespaceSelector=not_in("kube-system"), objectSelector={"matchLabels": {"inject": "yes"}})
    assert found(lint(hook), CYCLE) == {"hook.example.com": "warning"}
    assert not lint(hook, *backend()).findings


def test_dns_is_known_by_its_image():
    (finding,) = lint(
        webhook(namespaceSelector=EXCLUDED), *backend(), workload("dns", "dns", "coredns/coredns")
    ).findings
    assert "cluster DNS" in finding.cycle


def test_the_issuer_of_its_own_certificate():
    service, deployment = backend(volumes=[{"name": "tls", "secret": {"secretName": "hook-tls"}}])
    issuer = workload("issuer", "cert-manager", "jetstack/cert-manager-controller")
    certificate = obj("cert-manager.io/v1", "Certificate", "hook", "hook", spec={"secretName": "hook-tls"})
    objects = webhook(namespaceSelector=EXCLUDED), service, deployment, issuer
    assert "the certificate issuer" in lint(*objects, certificate).findings[0].cycle
    assert not lint(*objects).findings


def test_a_gate_that_stands_twice_does_not_wait_for_itself():
    copies = (webhook(namespaceSelector=not_in("kube-system"), timeoutSeconds=seconds) for seconds in (1, 2))
    (finding,) = lint(*copies, *backend()).findings
    assert (finding.rule, finding.gate.name, finding.other_gates) == ("admission-cycle", "hook", ())
    assert finding.notes == ("the cluster gets this gate more than once, and each copy must change",)


def test_a_dense_component_is_reported_once():
    names = [f"hook{number}" for number in range(25)]
    objects = [item for n in names for item in (webhook(n, namespaceSelector=not_in("kube-system", n)), *backend(n))]
    (finding,) = lint(*objects).findings
    assert (len(finding.other_gates), len(finding.cycle)) == (24, 9)
    assert "more than one must change" in finding.notes[0]


@pytest.mark.parametrize(("others", "severity"), [([], "error"), ([crd()], "warning"), ([dump(crd())], None)])
def test_a_policy_that_denies_its_own_crd(others, severity):
    report = lint(policy(rules=[rule("customresourcedefinitions")]), binding(), *others)
    assert found(report, CYCLE).get("guard") == severity


def test_a_policy_that_denies_the_controller_of_its_crd():
    rules = [
        {"apiGroups": ["apiextensions.k8s.io"], "resources": ["customresourcedefinitions"], "verbs": ["create"]},
        {"apiGroups": ["policy.example.com"], "resources": ["*"], "verbs": ["get"]},
    ]
    subject = {"kind": "ServiceAccount", "name": "operator", "namespace": "ops"}
    controller = (
        obj("rbac.authorization.k8s.io/v1", "ClusterRole", "operator", rules=rules),
        obj(
            "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "b", roleRef={"name": "operator"}, subjects=[subject]
        ),
        workload("operator", "ops", serviceAccountName="operator"),
    )
    guard = policy(rules=[rule("pods")], match={"namespaceSelector": not_in("kube-system")}), binding()
    assert "Deployment ops/operator" in lint(*guard, *controller).findings[0].cycle
    assert not lint(*guard).findings


@pytest.mark.parametrize(("versions", "severity"), [(["v2", "v1"], "error"), (["v1", "v2"], "warning"), (["v1"], None)])
def test_a_param_kind_that_needs_conversion(versions, severity):
    conversion = {
        "strategy": "Webhook",
        "webhook": {"clientConfig": {"service": {"name": "hook", "namespace": "hook"}}},
    }
    guard = policy(rules=[rule("pods")], match={"namespaceSelector": not_in("kube-system")})
    bound = binding(paramRef={"name": "a", "parameterNotFoundAction": "Allow"})
    assert (
        found(lint(guard, bound, crd(versions=versions, conversion=conversion), *backend()), CYCLE).get("guard")
        == severity
    )


@pytest.mark.parametrize(
    ("timeouts", "stalled"),
    [
        ({"Validating": [4, 4]}, 0),
        ({"Mutating": [3, 2]}, 2),
        ({"Mutating": [1], "Validating": [4, 1]}, 2),
        ({"Validating": [9, 1]}, 1),
    ],
)
def test_mutating_timeouts_add_up_and_validating_ones_do_not(timeouts, stalled):
    hooks = [
        webhook(f"{kind.lower()}{index}", [rule()], kind, failurePolicy="Ignore", timeoutSeconds=seconds)
        for kind, own in timeouts.items()
        for index, seconds in enumerate(own)
    ]
    assert len(found(lint(*hooks), "webhook-stalls-leases")) == stalled


def test_v1beta1_fails_open_by_default():
    assert not lint(text_of(webhook()).replace("k8s.io/v1", "k8s.io/v1beta1")).findings


def kyverno(kinds, **spec):
    own = {
        "name": "r",
        "match": {"any": [{"resources": {"kinds": kinds}}]},
        "validate": spec.pop("validate", {"deny": {}}),
    }
    return obj("kyverno.io/v1", "ClusterPolicy", "rules", spec={"rules": [own], **spec})


@pytest.mark.parametrize(
    ("objects", "code"),
    [
        ([kyverno(["Pod"])], 0),
        ([kyverno(["*"])], 1),
        ([kyverno(["v1/Node"])], 1),
        ([kyverno(["Node"], failurePolicy="Ignore")], 0),
        ([kyverno(["Node"], admission=False)], 0),
        (
            [kyverno(["Node"]), release("3.9.0", "kyverno", features={"excludeBootstrapResources": {"enabled": True}})],
            0,
        ),
        ([kyverno(["Node"]), release("3.5.0", "kyverno", features={"forceFailurePolicyIgnore": {"enabled": True}})], 0),
        ([kyverno(["Pod"]), release("3.1.0", "kyverno")], 1),
        ([kyverno(["Pod"]), obj("v1", "ConfigMap", "kyverno", "kyverno", data={"webhooks": "[{}]"})], 1),
        ([release("3.5.0", "kyverno", features={"autoUpdateWebhooks": {"enabled": False}})], 1),
        (
            [
                obj(
                    "policies.kyverno.io/v1",
                    "ValidatingPolicy",
                    "v",
                    spec={"matchConstraints": {"resourceRules": [rule()]}},
                )
            ],
            1,
        ),
    ],
)
def test_kyvernos_webhooks_follow_its_policies_and_configuration(objects, code):
    assert lint(*objects).exit_code() == code


@pytest.mark.parametrize("generate", [True, False])
def test_kyverno_generates_a_policy_only_when_asked(generate):
    cel = {"generate": generate, "paramKind": {"apiVersion": "policy.example.com/v1", "kind": "Limit"}}
    report = lint(kyverno(["Lease"], validate={"cel": cel}, failurePolicy="Ignore"))
    assert found(report, "param-crd-at-boot") == ({"cpol-rules": "error"} if generate else {})
