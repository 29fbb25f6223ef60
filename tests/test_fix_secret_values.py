"""A patch replaces a text of values as a whole, so `fix` must not copy a Secret's data or a filled-in variable."""

from pathlib import Path

import pytest

from tests.support import cli, flux, kustomize, need, obj, release, write

PASSWORD = "hunter2xyz"
CLOSED = "validatingWebhookFailurePolicy: Fail\n"


@pytest.fixture(autouse=True)
def _kustomize():
    need("kustomize")


def write_base(kind, holder):
    write("base/all.yaml", release(spec={"valuesFrom": [{"kind": kind, "name": "values"}]}))
    write("base/values.yaml", holder)
    kustomize("base", "all.yaml", "values.yaml")


def fixed():
    """What `fix --write` prints, and the files that it changes."""
    before = {path: path.read_text() for path in Path().rglob("*.yaml")}
    output = cli("fix", "--write", "--strategy", "ignore").output
    return output, "".join(path.read_text() for path, text in before.items() if path.read_text() != text)


def test_the_values_in_a_secret_go_into_no_patch():
    write_base("Secret", obj("v1", "Secret", "values", stringData={"values.yaml": f"password: {PASSWORD}\n{CLOSED}"}))
    output, changed = fixed()
    assert "it is in a Secret" in output
    assert PASSWORD not in output + changed


def test_values_whose_variables_are_filled_in_go_into_no_patch():
    write_base(
        "ConfigMap", obj("v1", "ConfigMap", "values", data={"values.yaml": f"password: ${{PASSWORD}}\n{CLOSED}"})
    )
    variables = obj("v1", "Secret", "variables", "flux-system", stringData={"PASSWORD": PASSWORD})
    filling = {"substituteFrom": [{"kind": "Secret", "name": "variables"}]}
    write("clusters/prod/all.yaml", flux("base", "./base", postBuild=filling), variables)
    # The base is not at fault here, so it is not edited.
    opening = {"target": {"kind": "HelmRelease"}, "patch": "- {op: remove, path: /spec/valuesFrom}"}
    write("clusters/dev/all.yaml", flux("base", "./base", patches=[opening]))
    output, changed = fixed()
    assert "password: redacted" not in output + changed
    assert "a variable is filled into that text" in output
