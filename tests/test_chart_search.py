"""A chart is rendered if it can put out a gate, wherever the gate stands in it and however it is spelt."""

import json

import pytest
import yaml

from tests.support import (
    ADMISSION,
    argo,
    behind,
    checked,
    crd,
    local_chart,
    need,
    obj,
    rule,
    text_of,
    verdicts,
    webhook,
    write,
)
from vaplint.sources.render.chart_emits import emits_of, with_empty_crds

HOOK = webhook(rules=[rule("nodes", "", ["UPDATE"])])
KIND, TEXT = HOOK["kind"], text_of(HOOK)
SPELLINGS = {
    "BOM": "\ufeff" + TEXT,
    "one line of JSON": json.dumps({"metadata": HOOK["metadata"], **HOOK}),
    "deeply indented JSON": json.dumps(HOOK, indent=12),
    "a quoted key": TEXT.replace("kind:", "'kind' :"),
    "a folded kind": TEXT.replace(KIND, f">-\n  {KIND}"),
    "an explicit key": TEXT.replace("kind:", "? kind\n:"),
    "an escape": TEXT.replace(KIND, f'"\\u0056{KIND[1:]}"'),
    "an escaped line break": TEXT.replace(ADMISSION, f'"{ADMISSION[:9]}\\\n  {ADMISSION[9:]}"'),
    "after a CRD": text_of(crd(), json.dumps(HOOK) + "\n", crd("Other")),
}
# Each file with the template that puts it out.
PLACES = {
    "crds/hook.yaml": "",
    "charts/inner/crds/hook.yaml": "",
    "templates/hook.yaml": "",
    "files/crds/hook.txt": '{{ .Files.Get "files/crds/hook.txt" }}',
    "hook.md": '{{ .Files.Get "hook.md" }}',
}
VERSIONS = ['admissionregistration.k8s.io/{{ "v1" }}', '"{{ include "version" . }}"']


@pytest.fixture(autouse=True)
def helm():
    need("helm")


def gates_found():
    return [verdict[:2] for verdict in verdicts(checked())]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", SPELLINGS)
def test_a_gate_is_found(name, place):
    local_chart("app", PLACES[place])
    write("app/charts/inner/Chart.yaml", {"apiVersion": "v2", "name": "inner", "version": "1.0.0"})
    write(f"app/{place}", SPELLINGS[name])
    assert gates_found() == [("error", "hook")]


@pytest.mark.parametrize("name", ["an escape", "an escaped line break"])
def test_a_gate_is_found_in_a_text_among_the_deployers_values(name):
    local_chart("app", "{{ .Values.extra }}")
    write("app.yaml", argo("app", path="app", helm={"valuesObject": {"extra": SPELLINGS[name]}}))
    assert gates_found() == [("error", "hook")]


def test_a_gate_is_found_in_a_value_that_was_wrapped_over_many_lines():
    local_chart("app", "{{ .Values.extra }}", yaml.safe_dump({"extra": TEXT}, default_style='"', width=10))
    assert gates_found() == [("error", "hook")]


@pytest.mark.parametrize("word", [KIND, "admissionregistration"])
def test_a_gate_is_found_when_a_template_fills_its_kind_or_group_in(word):
    local_chart("app", '{{ .Files.Get "hook.txt" | replace "WORD" .Values.word }}', {"word": word})
    write("app/hook.txt", TEXT.replace(word, "WORD"))
    assert gates_found() == [("error", "hook")]


@pytest.mark.parametrize(
    ("path", "text"),
    [("crds/hook.yaml", TEXT), *(("templates/hook.yaml", TEXT.replace(ADMISSION, own)) for own in VERSIONS)],
    ids=["crds", "computed version", "quoted helper"],
)
def test_a_gate_of_a_chart_that_nothing_applies_is_accounted_for(path, text):
    local_chart("other", obj("v1", "ConfigMap", "a"))
    write("other.yaml", argo("other", path="other"))
    local_chart("app", f'{{{{ define "version" }}}}{ADMISSION}{{{{ end }}}}')
    write(f"app/{path}", text)
    report = checked()
    assert [verdict[:3] for verdict in verdicts(report)] == [("warning", "hook", f"app/{path}")]
    assert [entry.location.path for entry in report.not_applied] == [f"app/{path}"]


@pytest.mark.parametrize(("crds", "severity"), [([crd()], "error"), ([], "warning")], ids=["served", "not seen"])
@pytest.mark.parametrize("holder", ["values.yaml", "the deployer"])
@pytest.mark.parametrize(
    ("template", "value"),
    [
        (behind(".Capabilities.APIVersions.Has .Values.own", TEXT), "policy.example.com/v1"),
        ("{{ tpl .Values.own . }}", behind('.Capabilities.APIVersions.Has "policy.example.com/v1"', TEXT)),
    ],
    ids=["a value names it", "a value asks for it"],
)
def test_a_chart_is_told_of_an_api_that_only_its_values_have(template, value, holder, crds, severity):
    own, given = ({"own": value}, {}) if holder == "values.yaml" else ({"own": ""}, {"own": value})
    local_chart("app", template, own)
    write("app.yaml", argo("app", path="app", helm={"valuesObject": given}), *crds)
    assert gates_found() == [(severity, "hook")]


def test_what_a_schema_or_a_chart_label_names_makes_no_chart_worth_rendering():
    described = text_of(crd(description="apiVersion: argoproj.io/v1alpha1, kind: Application")).encode()
    emits = emits_of(with_empty_crds(described) + b'{{ .Chart.Version | replace "." "_" | replace "v" "" }}')
    assert emits.groups == {"", "apiextensions.k8s.io"}
    assert "CustomResourceDefinition" in emits.kinds
    assert "Application" not in emits.kinds
