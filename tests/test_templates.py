"""A file that does not parse is a template, a broken manifest, or no manifest at all."""

import pytest

import vaplint
from tests.support import ADMISSION, binding, lint, policy, write
from vaplint.parse import TemplateError, load_value

HEAD = f"apiVersion: {ADMISSION}\nkind: ValidatingWebhookConfiguration\n"


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("doc: |\n  {{ x }}\nwebhooks:\n  - name: a\n   sideEffects: None\n", 7),
        ("message: 'Not allowed: {{ request.object.metadata.name }}'\nkinds: [Node\nb: c\n", 5),
        ('kinds: [Node\nmessage: "Not allowed:\n  {{ request.name }}"\n', 4),
        ("a: [b}  # see: {{ x }}\n", 3),
    ],
)
def test_braces_in_a_string_do_not_excuse_a_syntax_error(body, line):
    report = lint(HEAD + body, policy(), binding())
    (fault,) = report.unread
    assert (report.exit_code(), fault.location.line, fault.reason[:12]) == (2, line, "invalid YAML")


def test_a_broken_kyverno_policy_with_a_variable_fails_the_run():
    body = "spec:\n  message: 'Not allowed: {{ request.object.metadata.name }}'\n  kinds: [Node\n  a: b\n"
    report = lint(policy(), binding(), "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\n" + body)
    assert [(fault.broken, fault.reason[:12]) for fault in report.unread] == [(True, "invalid YAML")]


@pytest.mark.parametrize(
    "body",
    [
        "name: {{ .Release.Name }}\n",
        'name: "{{ include "name" . }}"\n',
        "{{- if .Values.on }}\na: b\n{{- end }}\n",
        "{% if on %}\na: b\n{% endif %}\n",
        "a: |\n{{ .Values.text | indent 2 }}\n",
        "a:\n- b: |\n    text\n  c: {{ .Values.c }}\n",
        "a: [{{ .Values.a }}]\n",
    ],
)
def test_a_template_is_listed_and_is_not_broken(body):
    (fault,) = lint(policy(), binding(), HEAD + body).unread
    assert (fault.reason, fault.broken) == ("it is a template", False)
    with pytest.raises(TemplateError):
        load_value("values.yaml", body.encode())


def test_an_editor_snippet_that_quotes_a_manifest_is_no_manifest():
    body = f'["apiVersion: {ADMISSION}", "kind: ValidatingAdmissionPolicy"]'
    write("snippets.json", f'{{\n "vap": {{ // snippet\n  "body": {body},\n }}\n}}\n')
    write("a.yaml", policy(), binding())
    report = vaplint.check(".")
    assert (report.unread, [(f.gate.name, f.location.path) for f in report.findings]) == ((), [("guard", "a.yaml")])
