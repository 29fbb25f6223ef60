"""A chart may ask for what `helm template` cannot know: an upgrade, an API, or an object of the cluster."""

import subprocess

import pytest

from tests.support import (
    argo,
    behind,
    binding,
    checked,
    cli,
    local_chart,
    local_release,
    need,
    policy,
    text_of,
    verdicts,
    webhook,
    write,
)

TEMPLATE = "guard/templates/all.yaml"
POLICY, BINDING = text_of(policy()), "---\n" + text_of(binding())
API = '.Capabilities.APIVersions.Has "policy.example.com/v1"'
LOOKUP = 'lookup "v1" "Namespace" "" "policies"'
COMPUTED = '.Capabilities.APIVersions.Has (printf "%s/v1" "example.com")'


@pytest.fixture(autouse=True)
def helm():
    need("helm")


def with_failure_policy(actions):
    return text_of(policy(failurePolicy="MODE"), binding()).replace("MODE", actions)


def ways_to_ask(question):
    """Returns templates that make a hazard only if the answer is yes."""
    helper = f'{{{{ define "is" }}}}{{{{ if {question} }}}}1{{{{ end }}}}{{{{ end }}}}'
    templates = {
        "around the gate": behind(question),
        "beside a definition": '{{ define "name" }}guard{{ end }}' + POLICY + behind(question, BINDING),
        "around its binding": POLICY + behind(question, BINDING),
        "in a later branch": f"{{{{ if false }}}}{{{{ else if {question} }}}}\n{POLICY}{BINDING}{{{{ end }}}}",
        "in a helper": helper + behind('include "is" .'),
        "in a variable": f"{{{{ $answer := {question} }}}}\n" + POLICY + behind("$answer", BINDING),
        "in a variable that a block sets": "{{ $on := false }}"
        + behind(question, "{{ $on = true }}")
        + POLICY
        + behind("$on", BINDING),
        "around a field": with_failure_policy(f"{{{{ if {question} }}}}Fail{{{{ else }}}}Ignore{{{{ end }}}}"),
        "in a field": with_failure_policy(f'{{{{ empty ({question}) | ternary "Ignore" "Fail" }}}}'),
    }
    return pytest.mark.parametrize("template", templates.values(), ids=list(templates))


def by_flux(template, **spec):
    local_chart("guard", template)
    write("release.yaml", local_release("guard", **spec))
    return checked()


def found(severity):
    return [(severity, "guard", TEMPLATE)]


@ways_to_ask(".Release.IsUpgrade")
def test_a_hazard_that_only_an_upgrade_makes_is_an_error(template):
    report = by_flux(template)
    assert (verdicts(report), report.unread, report.not_applied) == (found("error"), (), ())


@pytest.mark.parametrize(("first", "later"), [("Ignore", "Fail"), ("Fail", "Ignore")])
def test_both_an_install_and_an_upgrade_count(first, later):
    report = by_flux(with_failure_policy(f'{{{{ .Release.IsInstall | ternary "{first}" "{later}" }}}}'))
    for flags, expected in (([], first), (["--is-upgrade"], later)):
        printed = subprocess.run(["helm", "template", "guard", *flags], capture_output=True, check=True, text=True)
        assert f"failurePolicy: {expected}" in printed.stdout
    assert (verdicts(report), report.gates) == (found("error"), 1)


def test_a_manifest_in_a_value_may_ask_for_an_upgrade():
    report = by_flux("{{ tpl .Values.extra . }}", values={"extra": behind(".Release.IsUpgrade")})
    assert verdicts(report) == [("error", "guard", "release.yaml")]


def test_an_upgrade_that_helm_refuses_is_listed_and_the_install_is_judged():
    report = by_flux(behind(".Release.IsUpgrade", '{{ fail "The password is needed." }}') + POLICY + BINDING)
    (entry,) = report.unread
    assert (verdicts(report), entry.location.path, entry.broken) == (found("error"), "guard/Chart.yaml", False)
    assert "not as an upgrade" in entry.reason


def test_a_gate_that_only_a_refused_upgrade_may_make_is_not_called_switched_off():
    report = by_flux(behind(".Release.IsUpgrade", '{{ fail "The password is needed." }}' + POLICY + BINDING))
    assert ([entry.location.path for entry in report.unread], report.not_applied) == (["guard/Chart.yaml"], ())


def test_with_no_deployer_an_upgrade_gives_a_warning():
    local_chart("guard", behind(".Release.IsUpgrade"))
    assert verdicts(checked()) == found("warning")


@pytest.mark.parametrize("question", [".Release.IsUpgrade", LOOKUP])
def test_argo_cd_never_upgrades_and_looks_nothing_up(question):
    local_chart("guard", behind(question))
    write("app.yaml", argo("guard", path="guard"))
    report = checked()
    assert (verdicts(report), report.unread) == ([], ())


@pytest.mark.parametrize(("kind", "severity"), [("Deployment", "error"), ("ValidatingAdmissionPolicy", "warning")])
def test_a_post_renderer_does_not_lose_the_gate_of_an_upgrade(kind, severity):
    need("kustomize")
    patch = {"target": {"kind": kind}, "patch": '[{"op": "add", "path": "/spec/failurePolicy", "value": "Fail"}]'}
    report = by_flux(behind(".Release.IsUpgrade"), postRenderers=[{"kustomize": {"patches": [patch]}}])
    assert verdicts(report) == found(severity)


@ways_to_ask(API)
def test_a_hazard_that_needs_an_unknown_api_is_a_warning(template):
    report = by_flux(template)
    assert (verdicts(report), report.unread) == (found("warning"), ())


def test_an_unknown_api_leaves_a_hazard_certain_that_does_not_need_it():
    text = text_of(policy(validations=[{"expression": "ANSWER"}]), binding())
    assert verdicts(by_flux(text.replace("ANSWER", f'"{{{{ {API} }}}}"'))) == found("error")


def assert_listed(template, question):
    report = by_flux(template)
    ((path, reason),) = [(entry.location.path, entry.reason) for entry in report.unread]
    assert (verdicts(report), path, report.not_applied) == ([], TEMPLATE, ())
    assert question in reason


@ways_to_ask(LOOKUP)
def test_a_gate_that_depends_on_a_lookup_is_listed(template):
    assert_listed(template, "`lookup`")


@ways_to_ask(COMPUTED)
def test_a_gate_that_depends_on_a_computed_api_is_listed(template):
    assert_listed(template, "a computed name")


def test_a_lookup_around_the_call_of_a_helper_with_a_gate_is_listed():
    write("guard/templates/_gate.tpl", f'{{{{ define "gate" }}}}\n{POLICY}{BINDING}{{{{ end }}}}')
    assert_listed(behind(LOOKUP, '{{ include "gate" . }}'), "`lookup`")


def test_the_name_of_the_api_may_be_computed_into_a_variable():
    assert_listed(
        '{{ $api := printf "%s/v1" "example.com" }}' + behind(".Capabilities.APIVersions.Has $api"), "computed"
    )


def test_a_gate_that_depends_on_the_revision_is_listed():
    assert_listed(behind("gt .Release.Revision 1"), "revision")


KEEPS_CERTIFICATE = """{{ $ca := "" }}{{ $secret := lookup "v1" "Secret" .Release.Namespace "tls" }}
{{ if $secret }}{{ $ca = index $secret.data "ca.crt" }}{{ else }}{{ $ca = (genCA "ca" 1).Cert | b64enc }}{{ end }}
# Upgraded: {{ .Release.IsUpgrade }}
"""


def test_a_lookup_that_keeps_a_certificate_is_not_listed_and_makes_no_second_gate():
    hook = webhook(clientConfig={"url": "https://example.com", "caBundle": "CERTIFICATE"})
    report = by_flux(KEEPS_CERTIFICATE + text_of(hook).replace("CERTIFICATE", "{{ $ca }}"))
    assert (report.gates, report.unread) == (1, ())
    assert cli("inventory").stdout.count("hook.example.com") == 1


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (behind(f"not ({LOOKUP})"), found("error")),
        (behind("false", "# {{ .Release.Revision }}\n" + POLICY + BINDING), []),
    ],
)
def test_a_question_that_can_add_no_gate_is_not_listed(template, expected):
    report = by_flux(template)
    assert (verdicts(report), report.unread) == (expected, ())
