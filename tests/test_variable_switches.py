"""A chart's switch may be encrypted, or a Flux variable that is not in the input. helm would take its text for true."""

import pytest

from tests.support import (
    argo,
    behind,
    binding,
    checked,
    constraint,
    depends,
    flux,
    found,
    kyverno_policy,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    release,
    template,
    text_of,
    verdicts,
    write,
)

TEMPLATE = "charts/guard/templates/all.yaml"
GATE = text_of(policy(), binding())
ENCRYPTED = "ENC[AES256_GCM,data:a/b+c=,iv:d/e,tag:f,type:bool]"


def deploy(*objects, **variables):
    """Without `variables`, the ConfigMap that has them is not in the input."""
    post_build = {"substitute": variables} if variables else {"substituteFrom": [{"kind": "ConfigMap", "name": "own"}]}
    write("clusters/prod/apps.yaml", flux("apps", "./apps", postBuild=post_build))
    write("apps/release.yaml", *objects)
    need("helm", "kustomize")
    return checked()


def listed(report):
    assert {(entry.location.path, entry.shows_gate) for entry in report.unread} <= {("apps/release.yaml", True)}
    return [entry.location.excerpt.strip() for entry in report.unread]


@pytest.mark.parametrize(
    ("opening", "severities"),
    [
        ("{{ if .Values.guard.wanted }}", ["warning"]),
        ('{{ if eq (toString .Values.guard.wanted) "true" }}', []),
        ("{{ with .Values.guard }}{{ if not .wanted }}{{ end }}", ["warning"]),
        ("{{ $on := .Values.guard.wanted }}{{ if $on }}", ["warning"]),
    ],
)
def test_a_switch_of_a_local_chart_is_listed_and_leaves_its_gate_possible(opening, severities):
    local_chart("charts/guard", f"{opening}\n{GATE}{{{{ end }}}}\n")
    own = local_release("charts/guard", values={"guard": {"wanted": "${GUARD}"}})
    report = deploy(own)
    assert verdicts(report) == [(severity, "guard", TEMPLATE, "prod") for severity in severities]
    assert listed(report) == ["wanted: ${GUARD}"]
    known = deploy(own, GUARD="true")
    assert (verdicts(known), listed(known)) == ([("error", "guard", TEMPLATE, "prod")], [])


@pytest.mark.parametrize(("condition", "severities"), [(".Values.guard", ["warning"]), ("not .Values.guard", [])])
@pytest.mark.parametrize(("value", "why"), [(ENCRYPTED, "is encrypted"), ("${GUARD}", "is not in the input")])
def test_an_encrypted_switch_or_variable_is_unknown(condition, severities, value, why):
    local_chart("charts/guard", behind(condition))
    report = deploy(local_release("charts/guard", values={"guard": value}), GUARD=ENCRYPTED)
    assert verdicts(report) == [(severity, "guard", TEMPLATE, "prod") for severity in severities]
    assert [entry.reason.endswith(why) for entry in report.unread] == [True]


def test_an_encrypted_value_that_switches_nothing_weakens_nothing():
    local_chart("charts/guard", behind(".Values.guard"))
    report = deploy(local_release("charts/guard", values={"guard": True, "password": ENCRYPTED}))
    assert (verdicts(report), listed(report)) == ([("error", "guard", TEMPLATE, "prod")], [])


def test_an_encrypted_value_does_not_switch_gatekeepers_webhook_off():
    report = deploy(release(validatingWebhookFailurePolicy="Fail", disableValidatingWebhook=ENCRYPTED))
    assert {verdict[0] for verdict in verdicts(report)} == {"warning"}
    assert f"disableValidatingWebhook: {ENCRYPTED}" in listed(report)


@pytest.mark.parametrize("name", ["${NAME}", "guard.${NAME}", ENCRYPTED])
def test_a_setting_whose_name_is_unknown_may_set_anything_below_its_known_part(name):
    local_chart("charts/guard", behind(".Values.guard.wanted"), {"guard": {"wanted": True}})
    report = deploy(argo("guard", path="charts/guard", helm={"parameters": [{"name": name, "value": "false"}]}))
    assert [verdict[:3] for verdict in verdicts(report)] == [("warning", "guard", TEMPLATE)]
    assert [entry.reason for entry in report.unread] == [
        "the chart values in this setting, whose name is not known, were not read"
    ]


def test_a_setting_with_an_unknown_name_below_another_key_weakens_nothing():
    local_chart("charts/guard", behind(".Values.guard.wanted"), {"guard": {"wanted": True}})
    report = deploy(argo("guard", path="charts/guard", helm={"parameters": [{"name": "labels.${NAME}", "value": "a"}]}))
    assert [verdict[:3] for verdict in verdicts(report)] == [("error", "guard", TEMPLATE)]


@pytest.mark.parametrize(("name", "lines"), [("own", ["- kind: ConfigMap"]), ("absent", [])])
def test_optional_values_that_are_encrypted_do_not_count_as_absent(name, lines):
    local_chart("charts/guard", behind(".Values.guard"))
    hidden = obj("v1", "ConfigMap", "own", "flux-system", data={"values.yaml": ENCRYPTED}, sops={"version": "3.9.1"})
    reference = {"kind": "ConfigMap", "name": name, "optional": True}
    assert listed(deploy(local_release("charts/guard", valuesFrom=[reference]), hidden)) == lines


@pytest.mark.parametrize(
    "values",
    [{"zone": "${ZONE}"}, {"metrics": {"wanted": "${METRICS}"}}, {"guard": {"wanted": "for-${TEAM}"}}],
    ids=["only printed", "of another mapping", "never empty"],
)
def test_another_variable_weakens_nothing(values):
    text = "{{ if .Values.guard.wanted }}{{ $zone := .Values.zone }}\n# {{ $zone }}\n" + GATE + "{{ end }}\n"
    local_chart("charts/guard", text, {"guard": {"wanted": True}})
    report = deploy(local_release("charts/guard", values=values))
    assert (verdicts(report), listed(report)) == ([("error", "guard", TEMPLATE, "prod")], [])


@pytest.mark.parametrize(
    ("path", "values"), [("skip", {"inner": {"skip": "${X}"}}), ("global.skip", {"global": {"skip": "${X}"}})]
)
def test_a_switch_of_a_subchart_is_listed(path, values):
    local_chart("charts/guard", "")
    local_chart("charts/guard/charts/inner", behind(f"not .Values.{path}", GATE))
    assert listed(deploy(local_release("charts/guard", values=values | {"skip": "${OTHER}"}))) == ["skip: ${X}"]


def test_gatekeepers_webhook_is_possible_when_a_variable_may_disable_it():
    own = release("3.17.0", validatingWebhookFailurePolicy="Fail", disableValidatingWebhook="${OFF}")

    def severities(report):
        return {f.severity for f in report.findings if f.gate.webhook == "validation.gatekeeper.sh"}

    unknown = deploy(own)
    assert (severities(unknown), listed(unknown)) == ({"warning"}, ["disableValidatingWebhook: ${OFF}"])
    assert severities(deploy(own, OFF="false")) == {"error"}
    assert severities(deploy(own, OFF="true")) == set()


@pytest.mark.parametrize(
    ("values", "severity"),
    [
        ({}, "error"),
        ({"disableAudit": "${OFF}"}, "warning"),
        ({"disableAudit": "${OFF}", "controllerManager": {"disableGenerateOperation": False}}, "error"),
    ],
)
def test_gatekeepers_policies_are_possible_when_a_variable_may_stop_each_pod_that_generates(values, severity):
    report = deploy(release(**values), template(), constraint())
    assert found(report, "param-crd-at-boot") == {"gatekeeper-noroot": severity}


def test_a_variable_that_may_put_gatekeeper_on_the_host_network_leaves_its_deadlock_possible():
    values = {"validatingWebhookFailurePolicy": "Fail", "controllerManager": {"hostNetwork": "${HOST}"}}
    report = deploy(release("3.17.0", **values))
    assert found(report, "webhook-blocks-boot")["validation.gatekeeper.sh"] == "warning"


def test_a_feature_of_kyverno_is_listed():
    features = {"generateValidatingAdmissionPolicy": {"enabled": "${GENERATE}"}, "logging": {"format": "${FORMAT}"}}
    report = deploy(release("3.5.2", "kyverno", features=features), kyverno_policy("Pod"))
    assert listed(report) == ["enabled: ${GENERATE}"]
    report = deploy(release("3.5.2", "kyverno", features="${FEATURES}"), kyverno_policy("Pod"))
    assert listed(report) == ["features: ${FEATURES}"]


def test_a_kyverno_policy_whose_kind_is_a_variable_is_listed():
    (entry,) = deploy(kyverno_policy("${KIND}")).unread
    assert (entry.location.path, entry.broken) == ("apps/release.yaml", False)
    assert entry.reason.endswith("kinds: it holds a placeholder")


@pytest.mark.parametrize(
    ("injector", "lines", "severities"),
    [
        ({"enabled": "${INJECT}"}, ["enabled: ${INJECT}"], set()),
        ({"enabled": True, "replicas": "${REPLICAS}"}, [], {"error"}),
    ],
)
def test_a_switch_of_a_catalog_chart_is_listed(injector, lines, severities):
    report = deploy(release("0.12.0", "vault", injector={"failurePolicy": "Fail", **injector}))
    assert listed(report) == lines
    assert {finding.severity for finding in report.findings} == severities


def helper(name, text):
    return f'{{{{ define "{name}" }}}}{text}{{{{ end }}}}\n'


@pytest.mark.parametrize(
    ("helpers", "text"),
    [
        (helper("off", "{{ if .Values.skip }}yes{{ end }}"), '{{ if not (include "off" .) }}\nGATE{{ end }}'),
        (helper("off", "{{ .Values.skip }}"), '{{ $off := include "off" . }}{{ if eq $off "false" }}\nGATE{{ end }}'),
        (
            helper("off", '{{ include "inner" . }}')
            + helper("inner", "{{ with .Values }}{{ if .skip }}y{{ end }}{{ end }}"),
            '{{ if not (include "off" .) }}\nGATE{{ end }}',
        ),
        (helper("gate", "\nGATE"), '{{ if not .Values.skip }}{{ include "gate" . }}{{ end }}'),
        (
            helper("gate", "\nGATE") + helper("all", '{{ if not .Values.skip }}{{ template "gate" . }}{{ end }}'),
            '{{ include "all" . }}',
        ),
    ],
    ids=["tested", "printed", "nested", "in the caller", "on the way"],
)
@pytest.mark.parametrize("library", [False, True])
def test_a_switch_in_or_around_a_helper_is_listed(helpers, text, library):
    local_chart("charts/guard", text.replace("GATE", GATE))
    holder = "charts/guard/charts/lib" if library else "charts/guard"
    write(f"{holder}/templates/_helpers.tpl", helpers.replace("GATE", GATE))
    if library:
        write(f"{holder}/Chart.yaml", {"apiVersion": "v2", "name": "lib", "version": "1.0.0", "type": "library"})
    own = local_release("charts/guard", values={"skip": "${SKIP}"})
    unknown = deploy(own)
    assert (verdicts(unknown), listed(unknown)) == ([], ["skip: ${SKIP}"])
    assert verdicts(deploy(own, SKIP="false")) == [("error", "guard", TEMPLATE, "prod")]


def test_a_helper_that_only_gives_a_name_is_no_switch():
    local_chart("charts/guard", '# {{ include "own" . }}\n' + GATE)
    naming = helper("own", "{{/* {{ if }} */}}{{ if .Values.name }}{{ .Values.name }}{{ end }}")
    write("charts/guard/templates/more.yaml", naming + text_of(policy("unbound")))
    write("charts/guard/templates/other.yaml", '{{ if include "own" . }}{{ end }}')
    report = deploy(local_release("charts/guard", values={"name": "${NAME}"}))
    assert (verdicts(report), listed(report)) == ([("error", "guard", TEMPLATE, "prod")], [])


def test_a_switch_in_a_file_that_a_template_evaluates_is_listed():
    local_chart("charts/guard", '{{ tpl (.Files.Get "files/templates/gate.yaml") . }}')
    write("charts/guard/files/templates/gate.yaml", behind("not .Values.skip", GATE))
    assert listed(deploy(local_release("charts/guard", values={"skip": "${SKIP}"}))) == ["skip: ${SKIP}"]


SWITCHES_OF_DEPENDENCIES = pytest.mark.parametrize(
    ("switch", "key"), [({"condition": "unset.wanted, own.wanted"}, "own"), ({"tags": ["wanted"]}, "tags")]
)


@SWITCHES_OF_DEPENDENCIES
def test_the_switch_of_a_subchart_leaves_its_gate_possible(switch, key):
    local_chart("charts/guard", "")
    local_chart("charts/guard/charts/inner", GATE)
    depends("charts/guard", name="inner", version="1.0.0", **switch)
    own = local_release("charts/guard", values={key: {"wanted": "${ON}"}, "other": {"wanted": "${OTHER}"}})
    unknown, place = deploy(own), "charts/guard/charts/inner/templates/all.yaml"
    assert (verdicts(unknown), listed(unknown)) == ([("warning", "guard", place, "prod")], ["wanted: ${ON}"])
    assert verdicts(deploy(own, ON="true")) == [("error", "guard", place, "prod")]


@SWITCHES_OF_DEPENDENCIES
@pytest.mark.parametrize("is_nested", [False, True])
def test_the_switch_of_a_remote_dependency_leaves_its_gate_possible(switch, key, is_nested):
    holder = "charts/guard/charts/inner" if is_nested else "charts/guard"
    local_chart("charts/guard", "")
    local_chart(holder, "", {"gatekeeper": {"validatingWebhookFailurePolicy": "Fail"}})
    depends(holder, name="gatekeeper", version="3.17.0", **switch)
    values = {key: {"wanted": "${ON}"}}
    own = local_release("charts/guard", values={"inner": values} if is_nested and key == "own" else values)
    unknown = deploy(own)
    assert [(entry.location.path, entry.location.excerpt.strip()) for entry in unknown.unread] == [
        ("apps/release.yaml", "wanted: ${ON}")
    ]
    assert found(unknown, "webhook-blocks-boot")["validation.gatekeeper.sh"] == "warning"
    assert found(deploy(own, ON="true"), "webhook-blocks-boot")["validation.gatekeeper.sh"] == "error"
    assert deploy(own, ON="false").findings == ()


@pytest.mark.parametrize(
    ("target", "is_listed"),
    [
        ({"kind": "ValidatingAdmissionPolicy", "name": "${NAME}"}, True),
        ({"kind": "${KIND}", "name": "guard"}, True),
        ({"kind": "Ingress", "name": "${NAME}"}, False),
    ],
)
def test_a_patch_whose_target_is_a_variable_is_listed_if_it_could_change_a_gate(target, is_listed):
    write("gates/all.yaml", policy(failurePolicy="Ignore"), binding())
    patch = {"target": target, "patch": "- {op: replace, path: /spec/failurePolicy, value: Fail}"}
    own = flux("gates", "./gates", patches=[patch])
    unknown = deploy(own)
    assert (verdicts(unknown), listed(unknown)) == ([], ["- target:"] * is_listed)
    known = deploy(own, NAME="guard", KIND="ValidatingAdmissionPolicy")
    assert (verdicts(known), listed(known)) == ([("error", "guard", "gates/all.yaml", "prod")] * is_listed, [])


def test_a_patch_whose_target_escapes_its_variable_is_applied():
    write("gates/all.yaml", policy("${NAME}", failurePolicy="Ignore"), binding("${NAME}"))
    target = {"kind": "ValidatingAdmissionPolicy", "name": r"\${NAME}"}
    patch = {"target": target, "patch": "- {op: replace, path: /spec/failurePolicy, value: Fail}"}
    report = deploy(flux("gates", "./gates", patches=[patch], postBuild={"substitute": {"NAME": "guard"}}))
    assert (verdicts(report), listed(report)) == ([("error", "guard", "gates/all.yaml", "prod")], [])
