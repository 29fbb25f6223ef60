import pytest

from tests.support import (
    ADMISSION,
    argo,
    binding,
    constraint,
    dump,
    found,
    lint,
    obj,
    policy,
    release,
    rule,
    template,
    text_of,
    webhook,
    workload,
    write,
)
from vaplint.lint import analyse
from vaplint.model.config import Options

OFF = {"defaultCreateVAPForTemplates": False, "defaultCreateVAPBindingForConstraints": False}
OPT_IN = dict.fromkeys(OFF, True)
FLAG = "--default-create-vap-for-templates=false"


def scoped(point):
    entry = {"action": "deny", "enforcementPoints": [{"name": point}]}
    return constraint(enforcementAction="scoped", scopedEnforcementActions=[entry])


def pod(name, *args, version="v3.22.0"):
    return workload(f"gatekeeper-{name}", "gatekeeper-system", f"openpolicyagent/gatekeeper:{version}", args=list(args))


def verdict(*objects, **options):
    kinds = {item["kind"] for item in objects}
    rest = [default for default in (template(), constraint()) if default["kind"] not in kinds]
    return found(lint(*objects, *rest, **options), "param-crd-at-boot").get("gatekeeper-noroot")


AUDIT = ("--operation=audit", "--operation", "generate")
CASES = {
    "3.19 does not generate": ([release("3.19.3")], None),
    "3.20 does": ([release("3.20.0")], "error"),
    "3.19 with an opt-in": ([release("3.19.3", **OPT_IN)], "error"),
    "3.17 fails open": ([release("3.17.1", **OPT_IN)], None),
    "3.17 with Fail": ([release("3.17.1", **OPT_IN), template(failurePolicy="Fail")], "error"),
    "a range below 3.20": ([release("~3.19.0")], None),
    "a range above": ([release(">=3.14.0 <4")], "error"),
    "the image overrides the chart": ([release("3.19.0", image={"release": "v3.21.0"})], "error"),
    "no installation in the input": ([], "error"),
    "Ignore in the template": ([release(), template(failurePolicy="Ignore")], None),
    "generateVAP false": ([release(), template(generateVAP=False)], None),
    "generation off": ([release(**OFF)], None),
    "generateVAP wins over the flag": (
        [release(defaultCreateVAPForTemplates=False), template(generateVAP=True)],
        "error",
    ),
    "the failure policy value before 3.24": ([release(defaultK8sNativeValidationFailurePolicy="Ignore")], "error"),
    "the same from 3.24": ([release("3.24.0", defaultK8sNativeValidationFailurePolicy="Ignore")], None),
    "binding flag with leftovers": ([release(defaultCreateVAPBindingForConstraints=False)], "warning"),
    "binding flag from 3.22.1": ([release("3.22.2", defaultCreateVAPBindingForConstraints=False)], None),
    "scoped beats the flag": ([release("3.23.0", defaultCreateVAPBindingForConstraints=False), scoped("*")], "error"),
    "scoped away with leftovers": ([release(), scoped("audit.gatekeeper.sh")], "warning"),
    "scoped away from 3.22.1": ([release("3.23.0"), scoped("audit.gatekeeper.sh")], None),
    "narrow webhook rules": ([release(validatingWebhookCustomRules=[rule("ingresses")])], None),
    "the same without sync": ([release("3.21.0", validatingWebhookCustomRules=[rule("ingresses")])], "error"),
    "exempt labels": ([release(validatingWebhookExemptNamespacesLabels={"a": ["b"]})], "error"),
    "the CEL driver off": ([release(enableK8sNativeValidation=False)], "error"),
    "exempt namespaces": ([release(controllerManager={"exemptNamespaces": ["kube-system"]})], "error"),
    "a narrow Constraint": ([release(), constraint(match={"namespaces": ["shop"]})], "error"),
    "warn": ([release(), constraint(enforcementAction="warn")], "error"),
    "dryrun": ([release(), constraint(enforcementAction="dryrun")], "error"),
    "dryrun before 3.20": ([release("3.19.0", **OPT_IN), constraint(enforcementAction="dryrun")], None),
    "webhook disabled": ([release(disableValidatingWebhook=True)], "error"),
    "audit disabled": ([release(disableAudit=True)], "warning"),
    "only DELETE": ([release(enableDeleteOperations=True), template(target={"operations": ["DELETE"]})], "warning"),
    "flag on the generating pod": ([pod("audit", *AUDIT, FLAG)], None),
    "flag on the other pod": ([pod("audit", *AUDIT), pod("controller-manager", "--operation=webhook", FLAG)], "error"),
    "Go ignores a detached false": ([pod("audit", *AUDIT, FLAG.partition("=")[0], "false")], "error"),
    "values not read": ([release(spec={"valuesFrom": [{"kind": "Secret", "name": "values"}]})], "warning"),
}


@pytest.mark.parametrize("name", CASES)
def test_generation(name):
    objects, severity = CASES[name]
    assert verdict(*objects) == severity


def charts(version, values):
    """Gatekeeper, installed in every way that is understood."""
    text, name = text_of(values), "oci://example.com/charts/gatekeeper"
    oci = obj("source.toolkit.fluxcd.io/v1", "OCIRepository", "engine", spec={"url": name, "ref": {"tag": version}})
    by_reference = {"chartRef": {"kind": "OCIRepository", "name": "engine"}, "values": values}
    k0s = {"name": "g", "chartname": "opa/gatekeeper", "version": version, "values": text}
    parameters = [{"name": key, "value": str(value).lower()} for key, value in values.items()]
    return [
        [oci, obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", "engine", spec=by_reference)],
        [
            release(version, spec={"valuesFrom": [{"kind": "ConfigMap", "name": "v"}]}),
            obj("v1", "ConfigMap", "v", data={"values.yaml": text}),
        ],
        *(
            [argo("g", chart="gatekeeper", targetRevision=version, helm=helm)]
            for helm in ({"values": text}, {"valuesObject": values}, {"parameters": parameters})
        ),
        [
            obj(
                "helm.cattle.io/v1",
                "HelmChart",
                "g",
                spec={"chart": "gatekeeper", "version": version, "valuesContent": text},
            )
        ],
        [
            obj(
                "helm.k0sproject.io/v1beta1",
                "Chart",
                "g",
                spec={"chartName": "opa/gatekeeper", "version": version, "values": text},
            )
        ],
        [obj("k0s.k0sproject.io/v1beta1", "ClusterConfig", "k0s", spec={"extensions": {"helm": {"charts": [k0s]}}})],
    ]


@pytest.mark.parametrize(
    ("version", "values", "severity"), [("3.19.0", {}, None), ("3.20.0", {}, "error"), ("3.20.0", OFF, None)]
)
def test_version_and_values_are_learnt_from_every_kind_of_release(version, values, severity):
    assert {verdict(*objects) for objects in charts(version, values)} == {severity}


def test_another_project_named_gatekeeper_installs_nothing():
    assert lint(release("0.1.54")).gates == 0


def test_the_version_flag_wins():
    assert verdict(release(), gatekeeper_version="3.19.0") is None


def test_library_kinds_are_known_and_a_template_in_the_input_wins():
    kind = "K8sPSPPrivilegedContainer"
    rego_only = template(kind)
    del rego_only["spec"]["targets"][0]["code"][1]
    assert lint(constraint(kind)).exit_code() == 1
    assert not lint(constraint(kind), rego_only).findings
    assert not lint(constraint("K8sBlockNodePort"), template()).findings


def test_an_unknown_kind_and_a_lone_chart_are_unread():
    assert "Mystery" in lint(constraint("Mystery")).unread[0].reason
    assert "no Constraint is in the input" in lint(release()).unread[0].reason


@pytest.mark.parametrize(("failure_policy", "count"), [("Fail", 1), ("Ignore", 0)])
def test_a_generated_policy_in_a_dump_is_the_truth(failure_policy, count):
    kind = {"apiVersion": "constraints.gatekeeper.sh/v1beta1", "kind": "NoRoot"}
    live = policy("gatekeeper-noroot", paramKind=kind, failurePolicy=failure_policy)
    report = lint(dump(live, binding("gatekeeper-noroot"), template(), constraint(), pod("audit", *AUDIT)))
    assert [finding.location.excerpt.strip() for finding in report.findings] == [
        "- engine: K8sNativeValidation"
    ] * count


def test_the_webhook_in_the_input_is_what_is_copied():
    hook = webhook(rules=[rule("ingresses")])
    hook["webhooks"][0]["name"] = "validation.gatekeeper.sh"
    copied = obj(ADMISSION, hook["kind"], "gatekeeper-validating-webhook-configuration", webhooks=hook["webhooks"])
    assert verdict(pod("audit", *AUDIT), copied) is None


def test_the_charts_webhooks_follow_its_values():
    assert found(lint(release(**OFF)), "webhook-blocks-boot") == {"check-ignore-label.gatekeeper.sh": "warning"}
    closed = lint(release(**OFF, validatingWebhookFailurePolicy="Fail"))
    assert found(closed, "webhook-blocks-boot")["validation.gatekeeper.sh"] == "error"
    assert "validation.gatekeeper.sh" in found(
        lint(release(**OFF, validatingWebhookTimeoutSeconds=5)), "webhook-stalls-leases"
    )


@pytest.mark.parametrize(("version", "code"), [("3.15.1", 1), ("3.17.1", 0)])
def test_an_old_chart_ignores_match_conditions(version, code):
    never = [{"name": "never", "expression": "false"}]
    chart = release(version, mutatingWebhookFailurePolicy="Fail", mutatingWebhookMatchConditions=never)
    assert lint(chart).exit_code() == code


def test_a_generated_policy_loses_the_scope_of_the_webhook():
    report = lint(release(validatingWebhookScope="Namespaced"), template(), constraint())
    (finding,) = (finding for finding in report.findings if finding.rule == "param-crd-at-boot")
    assert {"nodes", "clusterroles"} <= {entry.request.resource for entry in finding.blocked}


def test_a_constraint_gives_one_binding_however_many_copies_of_gatekeeper_and_its_template_there_are():
    for number in range(3):
        own = release()
        own["metadata"]["name"] += f"-{number}"
        write(f"copy-{number}.yaml", own, template(failurePolicy=["Fail", "Ignore", None][number]))
    write("constraint.yaml", constraint())
    (analysis,) = analyse(".", Options()).analyses
    assert len(analysis.cluster.policies) > 1
    assert {len(gate.bindings) for gate in analysis.cluster.policies} == {1}
