"""A field that an overlay's patch brings is found, and edited, in that patch."""

from pathlib import Path

import pytest

from tests.support import binding, checked, cli, kustomize, need, policy, release, rule, write

PATCH = "overlays/prod/patch.yaml"


@pytest.fixture(autouse=True)
def _kustomize():
    need("kustomize")


def write_overlay(base, patch):
    write("base/all.yaml", *base)
    kustomize("base", "all.yaml")
    write(PATCH, patch)
    kustomize("overlays/prod", "../../base", patches=[{"path": "patch.yaml"}])


def errors():
    found = (own for own in checked().findings if own.severity == "error")
    return [(own.gate.name, own.location.path, own.location.excerpt.strip(), *own.clusters) for own in found]


def test_the_rules_that_a_patch_sets_are_found_in_it():
    patch = policy()
    patch["spec"] = {"matchConstraints": patch["spec"]["matchConstraints"]}
    write_overlay([policy(rules=[rule("ingresses")]), binding()], patch)
    assert errors() == [("guard", PATCH, "matchConstraints:", "prod")]


def test_a_patch_of_another_field_leaves_the_rules_in_the_base():
    write_overlay([policy(failurePolicy="Ignore"), binding()], policy() | {"spec": {"failurePolicy": "Fail"}})
    assert errors() == [("guard", "base/all.yaml", "matchConstraints:", "prod")]


@pytest.mark.parametrize("in_base", [[], [policy("other"), binding("other")]])
def test_a_gate_in_the_values_of_a_patch_is_found_and_fixed_there(in_base):
    patch = release(chart="shop", extraObjects=[policy(), binding()])
    write_overlay([release(chart="shop", extraObjects=in_base)], patch)
    assert errors() == [("guard", PATCH, "matchConstraints:", "prod")]
    others = [Path(path) for path in ("base/all.yaml", "overlays/prod/kustomization.yaml")]
    texts = [path.read_text() for path in others]
    cli("fix", "--write")
    assert (errors(), [path.read_text() for path in others]) == ([], texts)
