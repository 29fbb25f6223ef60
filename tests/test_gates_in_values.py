"""A gate that a chart prints from its values is found, and edited, in those values."""

from pathlib import Path

import pytest

from tests.support import (
    argo,
    binding,
    checked,
    cli,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    release,
    text_of,
    write,
)

PRINTING = "{{ range .Values.objects }}\n---\n{{ toYaml . }}\n{{ end }}\n"
OBJECTS = {"objects": [policy(), binding()]}


@pytest.fixture(autouse=True)
def _helm():
    need("helm")


def errors():
    found = (own for own in checked().findings if own.severity == "error")
    return [(own.location.path, own.location.excerpt.strip(), *own.clusters) for own in found]


@pytest.mark.parametrize(
    ("path", "content", "clusters"),
    [
        ("guard/values.yaml", OBJECTS, ()),
        ("guard/values-prod.yaml", OBJECTS, ("prod",)),
        ("clusters/prod/guard.yaml", local_release("guard", values=OBJECTS), ("prod",)),
    ],
)
def test_the_gate_is_found_and_fixed_in_the_values(path, content, clusters):
    local_chart("guard", PRINTING, {"objects": []})
    write(path, content)
    assert errors() == [(path, "matchConstraints:", *clusters)]
    cli("fix", "--write")
    assert (errors(), Path("guard/templates/all.yaml").read_text()) == ([], PRINTING)


def test_the_values_that_win_have_the_gate():
    local_chart("guard", PRINTING, {"objects": [policy(failurePolicy="Ignore"), binding()]})
    write("guard/values-prod.yaml", OBJECTS)
    assert errors() == [("guard/values-prod.yaml", "matchConstraints:", "prod")]


def test_another_gate_of_the_chart_stays_at_its_template():
    local_chart("guard", PRINTING, {"objects": [policy("other", failurePolicy="Ignore")]})
    write("guard/templates/own.yaml", text_of(policy(), binding()))
    assert errors() == [("guard/templates/own.yaml", "matchConstraints:")]


def test_a_suppression_in_the_template_still_counts():
    comment = "# vaplint: ignore param-crd-at-boot this cluster is never restarted\n"
    local_chart("guard", PRINTING.replace("---\n", f"---\n{comment}"), OBJECTS)
    report = checked()
    assert (report.findings, [own.finding.gate.name for own in report.suppressed]) == ((), ["guard"])


VALUES = "guard/values-prod.yaml"
SOURCES = [
    {"repoURL": "https://example.com/fleet.git", "ref": "own"},
    {"repoURL": "https://charts.example.com", "chart": "shop", "helm": {"valueFiles": [f"$own/{VALUES}"]}},
]


def as_variant():
    local_chart("guard", PRINTING, {"objects": []})


def by_application():
    as_variant()
    write("app.yaml", argo("guard", path="guard", helm={"valueFiles": ["values-prod.yaml"]}))


def for_remote_chart():
    write("app.yaml", obj("argoproj.io/v1alpha1", "Application", "shop", "argocd", spec={"sources": SOURCES}))


def by_generator():
    need("kustomize")
    write("guard/release.yaml", release(chart="shop", spec={"valuesFrom": [{"kind": "ConfigMap", "name": "shop"}]}))
    kustomize("guard", "release.yaml", configMapGenerator=[{"name": "shop", "files": ["values.yaml=values-prod.yaml"]}])


def by_helmfile():
    need("helmfile")
    write("helmfile.yaml", {"releases": [{"name": "shop", "chart": "example/shop", "values": [VALUES]}]})


@pytest.mark.parametrize("deploy", [as_variant, by_application, for_remote_chart, by_generator, by_helmfile])
@pytest.mark.parametrize(("values", "broken"), [(OBJECTS, [f"{VALUES}:25"]), ({"objects": []}, [])])
def test_a_syntax_error_in_values_is_broken_input_if_they_hold_a_gate(deploy, values, broken):
    deploy()
    write(VALUES, f"{text_of(values)}image: one: two\n")
    assert [str(entry.location) for entry in checked().unread if entry.broken] == broken
