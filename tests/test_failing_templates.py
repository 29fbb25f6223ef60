"""A template that helm cannot render does not hide the gates in the chart's other templates."""

from pathlib import Path

import pytest

from tests.support import (
    argo,
    backend,
    behind,
    binding,
    checked,
    cli,
    clusters_with_errors,
    depends,
    kustomize,
    local_chart,
    local_release,
    need,
    not_in,
    obj,
    policy,
    release,
    switched_chart,
    text_of,
    verdicts,
    webhook,
    write,
)

REQUIRED = '{{ required "set a password" .Values.password }}'
SECRET = f"{text_of(obj('v1', 'Secret', 'login'))}stringData:\n  password: {REQUIRED}\n"
ERROR = ("error", "guard", "guard/templates/all.yaml")
JUDGED = "; only the parts that do not fail were judged"


@pytest.fixture(autouse=True)
def _helm():
    need("helm")


def failures():
    """The chart of each failure, and whether its other templates were judged."""
    entries = (entry for entry in checked().unread if "was not rendered" in entry.reason)
    return [(entry.location.path, entry.reason.endswith(JUDGED)) for entry in entries]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("secret.yaml", SECRET),
        ("a folder/secret.yaml", SECRET),
        ("tests/login.yaml", SECRET),
        ("service.yaml", "name: {{ .Values.global.region }}\n"),
        ("service.yaml", 'name: {{ include "common.names.fullname" . }}\n'),
        ("service.yaml", "name: {{ .Values.host }}: {{ .Values.port }}:\n"),
        ("service.yaml", f'{{{{ define "login" }}}}{REQUIRED}{{{{ end }}}}\nname: {{{{ include "login" . }}}}\n'),
        ("NOTES.txt", '{{ fail "set a host" }}'),
        ("check.yaml", f'{{{{ fail "{"set a host, " * 60}" }}}}'),
    ],
)
def test_a_gate_is_judged_though_another_template_fails(name, text):
    switched_chart("guard", {"guard": True})
    write(f"guard/templates/{name}", text)
    assert verdicts(checked()) == [ERROR]
    assert failures() == [("guard/Chart.yaml", True)]
    assert f"guard/templates/{name}" in checked().unread[0].reason


def test_a_page_template_among_the_data_of_the_chart_is_no_syntax_error():
    switched_chart("guard", {"guard": True})
    write("guard/templates/pages.yaml", f'# {{{{ (.Files.Glob "files/**").AsConfig | sha256sum }}}}\n{SECRET}')
    write("guard/files/templates/login.html", "<h1>{{ static_url(page) }}</h1>\n")
    assert [entry.broken for entry in checked().unread] == [False]
    assert verdicts(checked()) == [ERROR]


def test_the_values_of_each_cluster_decide():
    switched_chart("guard", {"guard": False})
    write("guard/templates/secret.yaml", SECRET)
    write("guard/values-prod.yaml", {"guard": True})
    write("guard/values-dev.yaml", {"guard": False})
    assert clusters_with_errors() == [("prod",)]


@pytest.mark.parametrize("path", ["guard/values-prod.yaml", "envs/prod/guard/values.yaml"])
def test_defaults_that_fail_give_no_error_beside_a_values_file(path):
    switched_chart("guard", {"guard": True})
    write("guard/templates/secret.yaml", SECRET)
    write(path, {"guard": False, "password": "one"})
    assert verdicts(checked()) == [("warning", *ERROR[1:])]


def test_a_gate_that_is_switched_off_stays_listed():
    switched_chart("guard", {"guard": False})
    write("guard/templates/secret.yaml", SECRET)
    assert verdicts(checked()) == []
    assert [entry.shows_gate for entry in checked().unread] == [True]


def test_a_gate_whose_own_template_fails_is_not_judged():
    local_chart("guard", f"# {REQUIRED}\n{text_of(policy(), binding())}")
    write("guard/templates/secret.yaml", SECRET)
    assert verdicts(checked()) == []
    assert failures() == [("guard/Chart.yaml", False)]


GATE = text_of(policy(), binding())


@pytest.mark.parametrize(
    "text",
    [
        f"{SECRET}---\n{GATE}",
        f"{GATE}---\n{SECRET}",
        f"{GATE}---\n{SECRET}".replace("set a password", "a password must be set"),
        f"---\n{SECRET}{{{{- if true }}}}\n  more: 1\n{{{{- end -}}}}\n  # The end.\n---\n{GATE}",
        f"{SECRET}---\n# For {{{{ .Release.Name }}}}.\n{GATE}",
        SECRET + '{{ define "on" }}{{ $a := 1 }}yes{{ end }}\n---\n{{ $a := include "on" . }}\n' + behind("$a"),
        behind(".Values.guard", f"{SECRET}---\n{GATE}"),
        behind(".Values.guard", f"{SECRET}---\n") + GATE,
        f"{SECRET}---\n{GATE}".replace("\n", "\r\n"),
        '{{- $password := required "set a password" .Values.password -}}\n' + GATE,
        "{{ $on := .Values.guard }}\n" + behind("$on", GATE) + "---\n" + behind(".Values.login.enabled", SECRET),
        f'{{{{ define "on" }}}}yes{{{{ end }}}}\n{SECRET}---\n' + behind('include "on" .'),
    ],
)
def test_a_gate_is_judged_though_another_part_of_its_template_fails(text):
    local_chart("guard", text, {"guard": True})
    report = checked()
    assert verdicts(report) == [ERROR]
    assert text.splitlines()[report.findings[0].location.line - 1].strip().startswith("matchConstraints:")
    assert failures() == [("guard/Chart.yaml", True)]


@pytest.mark.parametrize(
    "text",
    [
        behind(".Values.off", f"{SECRET}{{{{ else }}}}\n{SECRET}") + "---\n" + behind(".Values.off"),
        behind("not .Values.off", f"{SECRET}{{{{ else }}}}\n{SECRET}---\n{GATE}"),
        behind("not .Values.mode", '{{ fail "set a mode" }}') + GATE,
        '{{ $mode := required "set a mode" .Values.mode }}\n' + behind('ne $mode "off"'),
    ],
)
def test_the_rest_of_a_failing_template_makes_no_gate_that_its_values_would_not(text):
    local_chart("guard", text)
    report = checked()
    assert verdicts(report) == []
    assert [entry.shows_gate for entry in report.unread] == [True]


@pytest.mark.parametrize("certificate", [REQUIRED, '"{{ .Values.tls.ca }}"', "{{ .Values.ca | b64enc | quote }}"])
@pytest.mark.parametrize("in_helper", [False, True])
def test_a_webhook_whose_certificate_is_missing_is_judged_with_its_backend(certificate, in_helper):
    hook = webhook(namespaceSelector=not_in("kube-system"))
    hook["webhooks"][0]["clientConfig"]["caBundle"] = "eA=="
    text = behind("true", text_of(hook, *backend()))
    local_chart("hook", text)
    whole = checked().findings
    line = f"caBundle: {certificate}"
    write("hook/templates/_helpers.tpl", f'{{{{ define "ca" }}}}{line}\n{{{{ end }}}}')
    write("hook/templates/all.yaml", text.replace("caBundle: eA==", '{{ include "ca" . }}' if in_helper else line))
    assert [finding.severity for finding in whole] == ["error"]
    assert [(own.rule, own.severity, own.location) for own in checked().findings] == [
        (own.rule, own.severity, own.location) for own in whole
    ]
    assert failures() == [("hook/Chart.yaml", True)]


def test_one_gate_does_not_hide_another():
    switched_chart("guard", {"guard": True})
    write("guard/templates/other.yaml", f"# {REQUIRED}\n{text_of(policy('other'), binding('other'))}")
    assert verdicts(checked()) == [ERROR]


def test_a_second_try_of_each_failing_gate_does_not_use_up_the_runs():
    switched_chart("guard", {"guard": True})
    for number in range(15):
        write(f"guard/templates/other-{number}.yaml", f"{SECRET}---\n# {REQUIRED}\n{text_of(policy(f'p{number}'))}")
    assert verdicts(checked()) == [ERROR]


def test_any_number_of_other_templates_may_fail():
    switched_chart("guard", {"guard": True})
    for number in range(30):
        write(f"guard/templates/secret-{number}.yaml", SECRET)
    assert verdicts(checked()) == [ERROR]


def test_a_failing_template_still_defines_its_helpers_and_can_be_included():
    checksum = '# {{ include (print $.Template.BasePath "/secret.yaml") . | sha256sum }}\n'
    local_chart("guard", checksum + behind('include "is-on" .'))
    write("guard/templates/secret.yaml", f'{{{{ define "is-on" }}}}yes{{{{ end }}}}\n{SECRET}')
    assert verdicts(checked()) == [ERROR]


def test_the_backend_of_a_webhook_is_rendered_too():
    local_chart("hook", behind("true", text_of(webhook(namespaceSelector=not_in("kube-system")))))
    write("hook/templates/backend.yaml", behind("true", text_of(*backend())))
    whole = checked().findings
    write("hook/templates/secret.yaml", SECRET)
    assert [finding.severity for finding in whole] == ["error"]
    assert checked().findings == whole


@pytest.mark.parametrize("failing", ["parent", "guard"])
@pytest.mark.parametrize("alias", [{}, {"alias": "second"}])
def test_the_gate_of_a_dependency_is_judged(failing, alias):
    switched_chart("guard", {"guard": True})
    depends("parent", name="guard", version="1.0.0", repository="file://../guard", **alias)
    write(f"{failing}/templates/secret.yaml", SECRET)
    assert verdicts(checked()) == [ERROR]


def test_a_gate_in_the_values_is_judged():
    printing = "{{ range .Values.objects }}\n---\n{{ toYaml . }}\n{{ end }}\n"
    local_chart("guard", printing, {"objects": [policy(), binding()]})
    write("guard/templates/secret.yaml", SECRET)
    assert [own[:2] for own in verdicts(checked())] == [("error", "guard")]


def test_a_gate_in_a_data_file_is_judged_however_many_other_templates_fail():
    local_chart("guard", '{{ .Files.Get "files/gate.yaml" }}')
    write("guard/files/gate.yaml", policy(), binding())
    for number in range(20):
        write(f"guard/templates/secret-{number}.yaml", SECRET)
    assert [own[:2] for own in verdicts(checked())] == [("error", "guard")]


def test_a_template_without_actions_is_judged_once():
    local_chart("guard", text_of(policy(), binding()))
    write("guard/templates/other.yaml", behind("true", text_of(policy("other"), binding("other"))))
    write("guard/templates/secret.yaml", SECRET)
    assert verdicts(checked()) == [ERROR, ("error", "other", "guard/templates/other.yaml")]


@pytest.mark.parametrize(
    "text",
    [
        text_of(obj("v1", "Namespace", "kube-system")),
        '{{ $_ := set .Values "guard" false }}\n',
        '{{ $_ := set $ "Values" (dict "guard" false) }}\n',
        '{{ define "profile" }}{{ $_ := mergeOverwrite $.Values (dict) }}{{ end }}{{ include "profile" . }}\n',
    ],
)
def test_a_failing_template_that_could_change_the_verdict_leaves_a_warning(text):
    switched_chart("guard", {"guard": True})
    write("guard/templates/setup.yaml", f"{text}# {REQUIRED}\n")
    assert verdicts(checked()) == [("warning", *ERROR[1:])]


@pytest.mark.parametrize(("key", "severity"), [("ingress", "error"), ("guard", "warning")])
def test_a_change_of_values_matters_only_if_a_gate_reads_them(key, severity):
    local_chart("guard", behind(".Values.guard.enabled"), {"guard": {"enabled": True}, "ingress": {"enabled": True}})
    write("guard/templates/setup.yaml", f'{{{{ $_ := set .Values.{key} "enabled" false }}}}\n# {REQUIRED}\n')
    assert verdicts(checked()) == [(severity, *ERROR[1:])]


def test_what_a_deployer_does_not_find_for_lack_of_values_is_not_listed():
    switched_chart("guard", {"guard": True})
    write("guard/templates/secret.yaml", SECRET)
    write("guard/templates/app.yaml", argo("app", path="apps/x{{ .Values.cluster }}"))
    assert [entry.location.path for entry in checked().unread] == ["guard/Chart.yaml"]
    assert verdicts(checked()) == [ERROR]


@pytest.mark.parametrize(("reads", "severity"), [("true", "error"), (".Values.guard", "warning")])
def test_unknown_values_weaken_only_the_gates_that_read_them(reads, severity):
    local_chart("guard", behind(reads), {"guard": True})
    write("guard/templates/secret.yaml", SECRET)
    write("clusters/prod/guard.yaml", local_release("guard", valuesFrom=[{"kind": "Secret", "name": "login"}]))
    assert verdicts(checked()) == [(severity, *ERROR[1:], "prod")]


def test_a_patch_that_was_not_applied_leaves_a_warning():
    need("kustomize")
    switched_chart("app/charts/guard", {"guard": True})
    write("app/charts/guard/templates/secret.yaml", SECRET)
    patch = "- {op: add, path: /spec/failurePolicy, value: Ignore}"
    patches = [{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": patch}]
    kustomize("app", helmCharts=[{"name": "guard"}], patches=patches)
    assert [own[:2] for own in verdicts(checked())] == [("warning", "guard")]


def test_fix_repairs_the_gate():
    switched_chart("guard", {"guard": True})
    write("guard/templates/secret.yaml", SECRET)
    cli("fix", "--write")
    assert "[kube-node-lease, kube-system]" in Path("guard/templates/all.yaml").read_text()
    assert verdicts(checked()) == [("warning", *ERROR[1:])]


def test_fix_takes_no_edit_after_which_the_template_fails_too(monkeypatch):
    switched_chart("guard", {"guard": True})
    write("guard/templates/secret.yaml", SECRET)
    path = Path("guard/templates/all.yaml").resolve()
    template = path.read_bytes()
    monkeypatch.setattr("vaplint.fix.planner.rewrite", lambda _: {str(path): template + b"key: value: value\n"})
    assert cli("fix", "--write").exit_code == 1
    assert path.read_bytes() == template


def failing_app_of_apps(*deployers):
    """A template with no action would be read without helm."""
    local_chart("apps", "{{/* an action */}}\n" + text_of(*deployers))
    write("apps/templates/secret.yaml", SECRET)


def test_a_known_chart_that_a_failing_chart_deploys_is_judged():
    failing_app_of_apps(release(validatingWebhookFailurePolicy="Fail"))
    errors = {(own.gate.webhook, own.location.path) for own in checked().findings if own.severity == "error"}
    assert errors == {("validation.gatekeeper.sh", "apps/templates/all.yaml")}
    assert failures() == [("apps/Chart.yaml", False)]


@pytest.mark.parametrize(("default", "given"), [(False, True), (True, False)])
def test_a_chart_that_a_failing_chart_deploys_is_judged_with_its_values_and_without(default, given):
    switched_chart("guard", {"guard": default})
    failing_app_of_apps(argo("guard", path="guard", helm={"valuesObject": {"guard": given}}))
    assert verdicts(checked()) == [ERROR]


def test_no_deployer_is_followed_from_defaults_that_a_values_file_completes():
    failing_app_of_apps(release(validatingWebhookFailurePolicy='{{ .Values.mode | default "Fail" }}'))
    write("apps/values-prod.yaml", {"password": "x", "mode": "Ignore"})
    assert clusters_with_errors() == []


def test_a_deployer_gives_a_warning_if_a_template_that_was_left_out_may_change_its_values():
    failing_app_of_apps(release(validatingWebhookFailurePolicy='{{ .Values.hook.mode | default "Fail" }}'))
    write("apps/values.yaml", {"hook": {}})
    write("apps/templates/setup.yaml", f'{{{{ $_ := set .Values.hook "mode" "Ignore" }}}}\n# {REQUIRED}\n')
    assert {own.severity for own in checked().findings if own.gate.webhook == "validation.gatekeeper.sh"} == {"warning"}
