"""A gate or a deployer in a file that kustomize packs into a ConfigMap or a Secret is listed as not read."""

from pathlib import Path

import pytest

from tests.support import (
    binding,
    checked,
    cli,
    flux,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    release,
    text_of,
    verdicts,
    webhook,
    write,
)

TOP = "addons/kustomization.yaml"
generators = pytest.mark.parametrize(
    ("generator", "reason"),
    [
        ("configMapGenerator", "the ValidatingAdmissionPolicy guard stands inside this ConfigMap"),
        ("secretGenerator", "a gate stands inside this Secret"),
    ],
)


@pytest.fixture(autouse=True)
def tool():
    need("kustomize")


def listed():
    return [(entry.location.path, entry.reason.removesuffix(", which was not followed")) for entry in checked().unread]


@generators
@pytest.mark.parametrize("name", ["guard.yaml", "files/guard.txt"])
@pytest.mark.parametrize("beside", [obj("v1", "Namespace", "shop"), webhook(failurePolicy="Ignore")])
def test_a_packed_gate_is_listed_once_whether_or_not_the_build_is_needed(generator, reason, name, beside):
    write(f"addons/{name}", policy())
    write("addons/beside.yaml", beside)
    kustomize("addons", "beside.yaml", **{generator: [{"name": "addons", "files": [name]}]})
    assert listed() == [(TOP, reason)]


@generators
def test_it_is_listed_at_its_generator_through_a_deployers_patches(generator, reason):
    write("addons/guard.yaml", policy())
    kustomize("addons", **{generator: [{"name": "other"}, {"name": "addons", "files": ["key=guard.yaml"]}]})
    write("clusters/prod/sync.yaml", flux("addons", "./addons", targetNamespace="addons"))
    assert listed() == [(TOP, reason)]
    assert "name: addons" in Path(TOP).read_text().splitlines()[checked().unread[0].location.line - 1]


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_a_gate_in_a_literal_of_a_secret_is_listed_and_no_literal_is_shown(form):
    kustomize("addons", secretGenerator=[{"name": "addons", "literals": ["key=hunter2", f"a={text_of(policy())}"]}])
    output = cli("check", "--format", form).output
    assert "a gate stands inside this Secret" in output
    assert "hunter2" not in output


def test_a_packed_deployer_is_listed():
    write("addons/release.yaml", release())
    kustomize("addons", configMapGenerator=[{"name": "addons", "files": ["release.yaml"]}])
    assert listed() == [(TOP, "the HelmRelease gatekeeper stands inside this ConfigMap")]


@generators
def test_packed_values_whose_gates_a_chart_puts_out_are_not_listed(generator, reason):
    need("helm")
    local_chart("app", "{{ range .Values.extra }}\n---\n{{ toYaml . }}\n{{ end }}\n")
    write("addons/values.yaml", {"extra": [policy(), binding()]})
    kind = reason.split()[-1]
    write("addons/release.yaml", local_release("app", valuesFrom=[{"kind": kind, "name": "values"}]))
    kustomize("addons", "release.yaml", **{generator: [{"name": "values", "files": ["values.yaml"]}]})
    write("clusters/prod/sync.yaml", flux("addons", "./addons"))
    assert [verdict[:2] for verdict in verdicts(checked())] == [("error", "guard")]
    assert not listed()
