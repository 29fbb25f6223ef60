"""vaplint writes a tool's input as JSON, which the tool reads as YAML. Every character has to survive that."""

import subprocess

import pytest

from tests.support import (
    binding,
    checked,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    text_of,
    verdicts,
    write,
)

pytestmark = pytest.mark.parametrize("character", ["\x7f", "\x85", "\x9f", "\u2028", "\uffff", "\U0001f600"], ids=ascii)
TEMPLATE = "chart/templates/all.yaml"


def chart_that_wants(text):
    condition = '{{ if eq .Values.note "' + text.encode("unicode_escape").decode().replace("\\x", "\\u00") + '" }}\n'
    local_chart("chart", condition + text_of(policy(), binding()) + "{{ end }}\n")


def test_in_the_values_of_a_release(character):
    need("helm")
    chart_that_wants(f"a {character} b")
    write("clusters/prod/release.yaml", local_release("chart", values={"note": f"a {character} b"}))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


def test_in_the_description_of_a_chart(character):
    need("helm")
    local_chart("chart", text_of(policy(), binding()))
    write("chart/Chart.yaml", {"apiVersion": "v2", "name": "chart", "version": "1.0.0", "description": character})
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_in_a_kustomization_if_kustomize_itself_takes_it(character):
    need("kustomize")
    write("app/gate.yaml", policy(), binding())
    write("app/note.yaml", obj("builtin", "AnnotationsTransformer", "note", annotations={"note": character}))
    kustomize("app", "gate.yaml", commonAnnotations={"note": character}, transformers=["note.yaml"])
    is_built = subprocess.run(["kustomize", "build", "app"], capture_output=True, check=False).returncode == 0
    report = checked()
    assert (verdicts(report), not report.unread) == ([("error", "guard", "app/gate.yaml", "app")], is_built)


def test_in_a_file_that_a_helmfile_reads(character):
    need("helm", "helmfile")
    chart_that_wants(str(len(f"a {character} b".encode())))
    write("logo.txt", f"a {character} b")
    write("values.gotmpl", 'note: {{ readFile "logo.txt" | len | quote }}\n')
    write("helmfile.yaml", "releases: [{name: guard, chart: ./chart, values: [values.gotmpl]}]\n")
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]
