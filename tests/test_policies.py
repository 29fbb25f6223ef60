import pytest

from tests.support import ADMISSION, binding, checked, crd, dump, found, lint, not_in, obj, policy, rule, text_of, write

RULE = "param-crd-at-boot"
CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap"}
REF = {"name": "limits", "namespace": "policy", "parameterNotFoundAction": "Deny"}


@pytest.mark.parametrize(
    ("others", "outcome", "words"),
    [
        ([], "window", "not in the input"),
        ([crd()], "window", "is in the input"),
        ([dump(crd("Other"))], "deadlock", "missing from this cluster"),
        ([crd(versions=["v2"])], "deadlock", "not served"),
    ],
)
def test_message_says_which_case_holds(others, outcome, words):
    (finding,) = lint(policy(), binding(), *others).findings
    assert (finding.rule, finding.severity, finding.outcome) == (RULE, "error", outcome)
    assert words in finding.message


def test_one_crd_fetched_by_name_is_no_full_list():
    single = crd("Other")
    single["metadata"]["uid"] = "1"
    assert lint(policy(), binding(), single).findings[0].outcome == "window"


def test_fatal_request_makes_a_crash_loop_with_a_witness():
    (finding,) = lint(policy(rules=[rule("clusterroles")]), binding()).findings
    assert (finding.outcome, finding.when) == ("crash-loop", ("upgrade",))
    assert finding.cycle[0] == finding.cycle[-1] == "policy guard"
    assert "an API server that stays up" in finding.cycle


def test_a_sender_that_outlasts_the_window_makes_no_crash_loop():
    assert lint(policy(rules=[rule("flowschemas")]), binding()).findings[0].outcome == "window"


@pytest.mark.parametrize(
    ("objects", "note"),
    [
        ([policy(), binding(matchResources={"namespaceSelector": not_in("kube-system")})], "binding's matchResources"),
        ([policy(matchConditions=[{"name": "a", "expression": "false"}]), binding()], "matchConditions"),
        ([policy(), binding(validationActions=["Warn"])], "Warn and Audit"),
        ([policy(match={"namespaceSelector": not_in("kube-system")}), binding()], "kube-node-lease"),
        ([policy(rules=[rule("nodes")], match={"namespaceSelector": not_in("x")}), binding()], "cluster-scoped"),
    ],
)
def test_a_vain_attempt_is_explained(objects, note):
    assert any(note in text for text in lint(*objects).findings[0].notes)


@pytest.mark.parametrize("version", ["v1alpha1", "v1beta1", "v1"])
def test_mutating_policies_in_every_version(version):
    text = (
        text_of(policy(), binding()).replace("Validating", "Mutating").replace(ADMISSION, f"{ADMISSION[:-2]}{version}")
    )
    assert found(lint(text), RULE) == {"guard": "error"}


def test_a_binding_binds_only_its_own_kind_of_policy():
    assert not lint(policy(), text_of(binding()).replace("Validating", "Mutating")).findings


@pytest.mark.parametrize(
    ("options", "severity"),
    [
        ({}, "warning"),
        ({"distributions": ("k0s",)}, "error"),
        ({"distributions": ("k0s",), "kubernetes_version": "1.34.3"}, "warning"),
        ({"distributions": ("k3s",)}, None),
    ],
)
def test_etcd_members_matter_by_distribution_and_version(options, severity):
    assert found(lint(policy(rules=[rule("etcdmembers")]), binding(), **options), RULE).get("guard") == severity


def test_k0s_on_kine_has_no_etcd_members():
    config = obj("k0s.k0sproject.io/v1beta1", "ClusterConfig", "k0s", spec={"storage": {"type": "kine"}})
    assert not lint(policy(rules=[rule("etcdmembers")]), binding(), config).findings


def test_a_detected_version_looks_one_upgrade_ahead_and_a_given_one_does_not():
    objects = policy(rules=[rule("ipaddresses")]), binding()
    node = obj("v1", "Node", "n1", status={"nodeInfo": {"kubeletVersion": "v1.32.3"}})
    assert found(lint(*objects, node), RULE) == {"guard": "warning"}
    assert not lint(*objects, kubernetes_version="1.32").findings


@pytest.mark.parametrize(
    ("signal", "name"),
    [
        (obj("v1", "Node", "n", status={"nodeInfo": {"kubeletVersion": "v1.33.1+rke2r1"}}), "rke2"),
        (obj("v1", "Node", "n", status={"nodeInfo": {"osImage": "Talos (v1.9)"}}), "talos"),
        (obj("v1", "Node", "n", labels={"eks.amazonaws.com/nodegroup": "a"}), "eks"),
        (obj("v1", "Node", "n", labels={"cloud.google.com/gke-nodepool": "a"}), "gke"),
        (obj("v1", "Node", "n", labels={"kubernetes.azure.com/mode": "system"}), "aks"),
        (obj("v1", "ConfigMap", "kubeadm-config", "kube-system"), "kubeadm"),
        (obj("v1", "Namespace", "openshift-kube-apiserver"), "openshift"),
        (obj("helm.cattle.io/v1", "HelmChartConfig", "traefik"), "k3s rke2"),
        (crd("EtcdMember", "etcd.k0sproject.io"), "k0s"),
    ],
)
def test_distribution_is_detected(signal, name):
    finding = lint(policy(rules=[rule()]), binding(), dump(crd()), signal).findings[0]
    assert {entry.request.profile for entry in finding.blocked} == {"kubernetes", *name.split()}
    assert "restart" in finding.when


@pytest.mark.parametrize(
    ("others", "severity"),
    [
        ([], "warning"),
        ([dump(obj("v1", "ConfigMap", "other", "policy"))], "error"),
        ([obj("v1", "ConfigMap", "limits", "policy")], None),
        ([obj("v1", "ConfigMap", "limits")], None),
    ],
)
def test_a_missing_parameter_is_certain_only_in_a_dump(others, severity):
    report = lint(policy(paramKind=CONFIG_MAP), binding(paramRef=REF), *others)
    assert found(report, "param-unusable").get("guard") == severity


def test_a_condition_that_must_fail_denies_unless_the_binding_only_warns():
    conditions = [{"name": "ns", "expression": "request.namespace != 'kube-system'"}]
    guard = policy(rules=[rule("nodes")], paramKind=None, matchConditions=conditions)
    (finding,) = lint(guard, binding()).findings
    assert (finding.rule, finding.severity) == ("condition-fails", "error")
    assert "request.namespace" in finding.location.excerpt
    assert not lint(guard, binding(validationActions=["Warn"])).findings


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("validations:", "failurePolicy: fail\n  validations:", "did you mean 'Fail'"),
        ("validations:", "failurePolicy: no\n  validations:", "expected text, found a boolean"),
        ("resources: [leases]", "resources: leases", "expected a list, found text"),
        ("CREATE,", "PATCH,", "'PATCH' is not valid"),
        ("matchConstraints", "matchConstraint", "did you mean 'matchConstraints'"),
        ("kind: ValidatingAdmissionPolicy", "kind: ValidatingAdmisionPolicy", "unknown kind"),
        ("admissionregistration", "admissionregistraton", "expected a version of"),
    ],
)
def test_a_slip_is_named_with_its_line_and_spares_the_rest(old, new, words):
    text = text_of(policy()).replace(old, new, 1)
    line = text[: text.index(new)].count("\n") + 1
    report = lint(text, binding(), policy("other"), binding("other"))
    (fault,) = report.unread
    assert (fault.broken, fault.location.line, report.exit_code()) == (True, line, 2)
    assert words in fault.reason
    assert found(report, RULE) == {"other": "error"}


@pytest.mark.parametrize("phase", ["Mutating", "Validating"])
def test_an_unknown_kind_with_webhooks_is_taken_for_their_configuration(phase):
    (fault,) = lint(obj("admissionregistration.k8s.io/v1", f"{phase}AdmissionWebhook", "guard", webhooks=[])).unread
    assert f"{phase}WebhookConfiguration" in fault.reason
    assert "Policy" not in fault.reason


def test_fragments_placeholders_and_sops_files_are_not_broken():
    fragment = obj(ADMISSION, "ValidatingAdmissionPolicy", "patch", spec={"failurePolicy": "Ignore"})
    encrypted = obj(
        ADMISSION, "ValidatingAdmissionPolicy", "hidden", spec={"failurePolicy": "ENC[AES256,data:x]"}, sops={}
    )
    helm = "kind: ValidatingAdmissionPolicy\nmetadata:\n  name: {{ .Values.name }}\n"
    report = lint(fragment, encrypted, helm, policy(failurePolicy="${POLICY}"), binding())
    assert found(report, RULE) == {"guard": "warning"}
    assert [entry.broken for entry in report.unread] == [False, False]
    assert (report.exit_code(), report.exit_code(strict=True)) == (0, 2)


def test_a_placeholder_of_argocd_vault_plugin_is_unknown():
    report = lint(policy(failurePolicy="<path:kv/data/guard#policy>"), binding(policyName="<path:kv/data/guard#name>"))
    assert (found(report, RULE), report.unread) == ({"guard": "warning"}, ())


def test_a_binding_that_nearly_names_a_policy_gets_a_notice():
    report = lint(policy("lease-guard"), binding("lease-gaurd"), binding("unrelated"))
    assert (report.exit_code(), len(report.notices)) == (0, 1)
    assert "did you mean the policy 'lease-guard'" in report.notices[0].message


def test_a_policy_that_each_cluster_has_is_not_said_to_be_in_another():
    for name in ("east", "west"):
        write(f"clusters/{name}/all.yaml", policy("lease-guard"), binding("lease-gaurd"))
    assert [(notice.location.path, notice.message) for notice in checked().notices] == [
        (f"clusters/{name}/all.yaml", "this binding binds nothing; did you mean the policy 'lease-guard'?")
        for name in ("east", "west")
    ]


@pytest.mark.parametrize(
    ("name", "named", "severities"),
    [
        ("guard", "${POLICY}", ["warning"]),
        ("${POLICY}", "guard", ["warning"]),
        ("prod-guard", "${ENV}-guard", ["warning"]),
        ("team-${ENV}", "team-a-$(SUFFIX)", ["warning"]),
        ("${ENV}-guard", "${ENV}-guard", ["error"]),
        ("guard", "${ENV}-other", []),
        ("guard", "guard-${ENV}", []),
        ("one-${ENV}", "two-${ENV}", []),
        ("guard", "guards", []),
    ],
)
def test_a_placeholder_may_make_a_binding_name_its_policy(name, named, severities):
    report = lint(policy(name), binding(policyName=named))
    assert [(finding.severity, finding.gate.name) for finding in report.findings] == [(own, name) for own in severities]


def test_a_binding_that_names_its_policy_binds_no_other():
    assert not lint(policy("${NAME}"), policy("open", failurePolicy="Ignore"), binding("open")).findings
