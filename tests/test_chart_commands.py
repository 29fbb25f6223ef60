"""What a chart's Job or node installs when it runs is listed as not read, wherever the chart keeps the command."""

import pytest

from tests.support import checked, job_running, local_chart, need, obj, text_of, write

HELM = "helm upgrade --install gatekeeper gatekeeper/gatekeeper"
URL = "https://example.com/open-policy-agent/gatekeeper/v3.22.0/deploy/gatekeeper.yaml"
INSTALLS = "this helm command installs the chart gatekeeper, which may have webhooks or policies"
APPLIES = "this command applies remote manifests of gatekeeper, which may have webhooks or policies"
NAMES = "it names remote manifests of gatekeeper, and vaplint does not see what applies it"
PATCHES = "this command patches a gate's failurePolicy"
PATCH = """kubectl patch validatingwebhookconfiguration a -p '{"webhooks": [{"failurePolicy": "Fail"}]}'"""
NAMESPACE = text_of(obj("v1", "Namespace", "app"))
GATE = obj("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "guard", webhooks=[])


@pytest.fixture(autouse=True)
def helm():
    need("helm")


def unread(path="."):
    return [(entry.location.path, entry.location.line, entry.reason) for entry in checked(path).unread]


@pytest.mark.parametrize("folder", ["top", "top/charts/below"])
@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (HELM, INSTALLS),
        (HELM + ' --version {{ required "set a version" .Values.unused }}', INSTALLS),
        ("{{ if .Values.required }}" + HELM + "{{ end }}", INSTALLS),
        ('{{ "' + HELM + ' --description fail" }}', INSTALLS),
        (f"kubectl apply -f {URL}", APPLIES),
        (f"curl -sL {URL} | kubectl apply -f -", APPLIES),
        (f"extraManifests: [{URL}]", NAMES),
    ],
)
def test_a_command_in_a_template(folder, command, reason):
    local_chart("top", NAMESPACE)
    local_chart(folder, "{{/* A comment\non two lines. */}}\n" + job_running(command))
    assert unread() == [(f"{folder}/templates/all.yaml", 8, reason)]


@pytest.mark.parametrize("command", [HELM, f"kubectl apply -f {URL}", PATCH.replace('"', "")])
@pytest.mark.parametrize(
    "message",
    [
        "{{/* First run: COMMAND */}}",
        "{{- /*\nFirst run:\n  COMMAND\n*/ -}}\n",
        '{{ if false }}{{ fail "First run: COMMAND" }}{{ end }}',
        "{{ if false }}{{ `First run:\n  COMMAND` | fail }}{{ end }}",
        '{{ $_ := required "First run: COMMAND" .Values.unused }}',
        '{{ define "advice" }}First run:\n  $ COMMAND\n{{ end }}',
    ],
)
def test_a_command_in_a_message_is_not_run(message, command):
    local_chart("top", f"{message.replace('COMMAND', command)}\n{NAMESPACE}")
    assert unread() == []


@pytest.mark.parametrize("folder", ["top", "top/charts/below"])
@pytest.mark.parametrize("name", ["values.yaml", "files/run.sh", "files/run.txt", "hack/run.sh"])
@pytest.mark.parametrize(("command", "reason"), [(HELM, INSTALLS), (PATCH, PATCHES)])
def test_a_command_in_a_file_that_the_chart_reads(folder, name, command, reason):
    local_chart("top", NAMESPACE)
    local_chart(folder, job_running('{{ .Files.Get "' + name + '" | quote }}'))
    write(f"{folder}/{name}", f"run: |\n  {command}\n")
    assert unread() == [(f"{folder}/{name}", 2, reason)]


@pytest.mark.parametrize("name", ["templates/NOTES.txt", "templates/tests/try.yaml", "files/run.txt", "README.md"])
def test_a_file_that_no_release_has_is_left_out(name):
    local_chart("top", NAMESPACE)
    write(f"top/{name}", job_running(HELM))
    assert unread() == []


def test_the_config_keeps_a_subchart_out():
    local_chart("top", NAMESPACE)
    local_chart("top/charts/below", job_running(HELM))
    write(".vaplint.yaml", {"version": 1, "exclude": ["top/charts/"]})
    assert unread() == []


def test_a_value_for_a_local_chart():
    local_chart("guard", "{{ if .Values.enabled }}\n" + text_of(GATE) + "{{ end }}\n", {"enabled": False})
    local_chart("top", job_running("helm install guard ./guard --set enabled=true"))
    reason = "this helm command sets a value that the chart's gates may depend on"
    assert ("top/templates/all.yaml", 6, reason) in unread()
