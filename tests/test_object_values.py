"""An unknown value puts a chart's gate in doubt only if it could change that gate. helm is asked with both answers."""

import subprocess

import pytest

from tests.support import (
    behind,
    binding,
    checked,
    depends,
    found,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    text_of,
    verdicts,
    webhook,
    write,
)

GATE = text_of(policy(), binding())
OTHER = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: other\n"
HELPER = '{{ define "gate" }}\n---\n' + behind("not .Values.secret") + "{{ end }}"


def deploy_with_unknown(path):
    """Deploys the chart `top` with one value from a Secret that is not in the repository."""
    reference = {"kind": "Secret", "name": "absent", "valuesKey": "text", "targetPath": path}
    write("release.yaml", local_release("top", valuesFrom=[reference]))


def severity_with_unknown(path, template):
    need("helm")
    deploy_with_unknown(path)
    ((severity, *gate),) = verdicts(checked())
    assert gate == ["guard", template]
    command = ["helm", "template", "top", "--set"]
    outputs = [subprocess.check_output([*command, f"{path}={text}"], text=True) for text in ("true", "false")]
    can_remove_it = not all("kind: ValidatingAdmissionPolicy\n" in output for output in outputs)
    assert severity == ("warning" if can_remove_it else "error")
    return severity


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OTHER + "data: {a: '{{ .Values.secret }}'}\n---\n" + GATE, "error"),
        (GATE + "---\n" + OTHER + "data: {a: '{{ tpl (toString .Values.secret) . }}'}\n", "error"),
        (behind(".Values.secret", OTHER) + "---\n" + GATE, "error"),
        (behind(".Values.secret", OTHER + "---\n# The next one.\n") + GATE, "error"),
        ("{{ $a := .Values.secret }}\n" + behind("$a", OTHER) + "---\n" + GATE, "error"),
        (behind(".Values.unused", OTHER + "data: {a: '{{ .Values.secret }}'}\n---\n" + GATE), "error"),
        (behind("not .Values.secret", OTHER + "---\n" + GATE), "warning"),
        (behind(".Values.secret", OTHER + "{{ else }}\n" + OTHER + "---\n" + GATE), "warning"),
        ("{{ $a := .Values.secret }}{{ $b := not $a }}\n" + OTHER + "---\n" + behind("$b"), "warning"),
        ("{{ $a := 1 }}\n" + behind(".Values.secret", OTHER + "{{ $a = 0 }}") + "---\n" + behind("$a"), "warning"),
        (
            behind(".Values.secret", OTHER + '{{ $_ := unset .Values "unused" }}') + "---\n" + behind(".Values.unused"),
            "warning",
        ),
        (
            "{{ range list 1 }}\n" + OTHER + behind("$.Values.secret", "{{ break }}") + f"---\n{GATE}{{{{ end }}}}",
            "warning",
        ),
        (OTHER + '{{ include "gate" . }}\n---\n' + text_of(obj("v1", "Namespace", "a")), "warning"),
    ],
    ids=[
        "in an earlier object",
        "in a later object that calls tpl",
        "around another object",
        "around another object and the separator after it",
        "in a variable that only another object uses",
        "beside the gate, within a known condition",
        "around both",
        "in the branch before the gate's",
        "through two variables",
        "around an assignment",
        "around a change of the values",
        "around the end of a loop",
        "in a helper that prints the gate",
    ],
)
def test_where_a_template_reads_the_unknown_value(text, expected):
    local_chart("top", text)
    if "include" in text:
        write("top/templates/_gate.tpl", HELPER)
    assert severity_with_unknown("secret", "top/templates/all.yaml") == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ('include "plain" .', "error"),
        ('include "outer" (dict "context" $)', "warning"),
        ('include "reads" .', "warning"),
        ('include "calls" .', "warning"),
        ('include "given" .Values.secret', "warning"),
        ('include "wrapped" (dict "context" $)', "warning"),
        ('include "evaluates" .', "warning"),
        ('include "calls itself" .', "error"),
    ],
)
def test_a_helper_counts_with_the_values_that_it_reads(condition, expected):
    helpers = {
        "plain": "{{ .Values.unused }}",
        "outer": '{{ include (print "re" "ads") .context }}',
        "reads": "{{ if not .Values.secret }}on{{ end }}",
        "calls": '{{ template "reads" . }}',
        "given": "{{ if not . }}on{{ end }}",
        "wrapped": "{{ if not .context.Values.secret }}on{{ end }}",
        "evaluates": "{{ tpl .Values.text . }}",
        "calls itself": '{{ if .Values.again }}{{ include "calls itself" . }}{{ end }}on',
    }
    local_chart("top", behind(condition), {"unused": True, "text": helpers["reads"]})
    write("top/templates/_all.tpl", "".join(f'{{{{ define "{k}" }}}}{v}{{{{ end }}}}' for k, v in helpers.items()))
    assert severity_with_unknown("secret", "top/templates/all.yaml") == expected


@pytest.mark.parametrize(
    ("above", "line", "expected"),
    [
        ("", "caBundle: {{ .Values.secret | quote }}", "error"),
        ("", '{{- with .Values.secret }}\n    caBundle: "{{ . }}"\n    {{- end }}', "error"),
        ("{{ $ca := 1 }}{{ if .Values.secret }}{{ $ca = 2 }}{{ end }}", "caBundle: {{ $ca | quote }}", "error"),
        ("{{/* {{ .Values.secret }} */}}", "", "error"),
        ("", "{{- if .Values.secret }}\n    caBundle: eA==\n  failurePolicy: Ignore\n{{- end }}", "warning"),
        ("", "{{- if .Values.secret }}\n    caBundle: {{ 1 }}\n  failurePolicy: Ignore\n{{- end }}", "warning"),
    ],
)
def test_an_unknown_certificate_leaves_a_webhook_certain(above, line, expected):
    need("helm")
    hook = webhook()
    hook["webhooks"][0]["clientConfig"]["LINE"] = 1
    local_chart("top", f"{above}\n{text_of(hook)}".replace("LINE: 1", line))
    deploy_with_unknown("secret")
    assert set(found(checked(), "webhook-blocks-boot").values()) == {expected}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("password", "error"),
        ("paused", "error"),
        ("inner.password", "error"),
        ("inner.leaf.password", "error"),
        ("global.password", "error"),
        ("inner.enabled", "warning"),
        ("inner.leaf.paused", "warning"),
        ("tags.all", "warning"),
        ("global.halted", "warning"),
        ("inner.global.halted", "warning"),
        ("inner.leaf.global.halted", "warning"),
    ],
)
def test_which_unknown_value_reaches_the_gate_of_a_subchart(path, expected):
    leaf = "top/charts/middle/charts/leaf"
    local_chart("top", "")
    local_chart("top/charts/middle", "")
    local_chart(leaf, behind("not (or .Values.paused .Values.global.halted)"))
    depends("top", name="middle", version="1.0.0", alias="inner", condition="inner.enabled")
    depends("top/charts/middle", name="leaf", version="1.0.0", tags=["all"])
    assert severity_with_unknown(path, f"{leaf}/templates/all.yaml") == expected
