"""An unknown value puts a chart's gate in doubt only if it could change that gate. helm is asked with both answers."""

import subprocess

import pytest

from tests.support import (
    behind,
    binding,
    checked,
    depends,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    text_of,
    verdicts,
    write,
)

GATE = text_of(policy(), binding())
OTHER = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: other\n"
HELPER = '{{ define "gate" }}\n---\n' + behind("not .Values.secret") + "{{ end }}"


def severity_with_unknown(path, template):
    """Deploys the chart `top` with one value from a Secret that is not in the repository."""
    need("helm")
    reference = {"kind": "Secret", "name": "absent", "valuesKey": "text", "targetPath": path}
    write("release.yaml", local_release("top", valuesFrom=[reference]))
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
