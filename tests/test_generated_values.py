"""Chart values that a kustomize generator packs into a ConfigMap are found, and edited, in their own file."""

from pathlib import Path

import pytest

from tests.support import binding, checked, cli, flux, kustomize, need, policy, release, write

FAIL = "replicas: 1\nvalidatingWebhookFailurePolicy: Fail\n"


@pytest.fixture(autouse=True)
def _kustomize():
    need("kustomize")


def write_base(values=FAIL, entry="values.yaml", kind="ConfigMap", chart="gatekeeper"):
    reference = {"kind": kind, "name": "settings", "valuesKey": entry.partition("=")[0]}
    write("base/release.yaml", release(chart=chart, spec={"valuesFrom": [reference]}))
    write("base/values.yaml", values)
    generator = {f"{kind[0].lower()}{kind[1:]}Generator": [{"name": "settings", "files": [entry]}]}
    kustomize("base", "release.yaml", **generator)


def places():
    """The place of each error with its clusters."""
    errors = (own for own in checked().findings if own.severity == "error")
    return sorted({(own.location.path, own.location.line, *own.clusters) for own in errors})


@pytest.mark.parametrize("entry", ["values.yaml", "first.yaml=values.yaml", "values.yaml=./values.yaml"])
@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_a_finding_points_at_the_value_in_its_file(entry, line_end):
    write_base(FAIL.replace("\n", line_end), entry)
    assert places() == [("base/values.yaml", 2)]


@pytest.mark.parametrize("behavior", ["merge", "replace"])
def test_the_file_of_an_overlay_takes_the_place_of_that_of_its_base(behavior):
    write_base()
    write("overlays/prod/values.yaml", f"# prod\n{FAIL}")
    generator = {"name": "settings", "behavior": behavior, "files": ["values.yaml"]}
    kustomize("overlays/prod", "../../base", configMapGenerator=[generator])
    kustomize("overlays/dev", "../../base")
    assert places() == [("base/values.yaml", 2, "dev"), ("overlays/prod/values.yaml", 3, "prod")]


def test_a_file_with_variables_is_found_after_flux_has_filled_them_in():
    write_base(FAIL.replace("1", "${REPLICAS}"))
    write("clusters/prod/apps.yaml", flux("apps", "./base", postBuild={"substitute": {"REPLICAS": "2"}}))
    assert places() == [("base/values.yaml", 2, "prod")]


def test_values_that_a_patch_has_replaced_are_not_those_of_the_file():
    write_base("replicas: 3\n")
    patch = f"- op: replace\n  path: /data/values.yaml\n  value: {FAIL!r}\n".replace("'", '"')
    kustomize("overlays/prod", "../../base", patches=[{"target": {"kind": "ConfigMap"}, "patch": patch}])
    assert [place[0] for place in places()] == ["base/kustomization.yaml"]


def test_the_file_of_a_secret_is_not_quoted():
    write_base(kind="Secret")
    assert [place[0] for place in places()] == ["base/kustomization.yaml"]


def test_a_syntax_error_is_reported_at_its_line():
    write_base(f"{FAIL}image: one: two\n")
    assert [str(entry.location) for entry in checked().unread if entry.broken] == ["base/values.yaml:3"]


def test_fix_edits_the_file_and_adds_no_patch():
    write_base({"extraObjects": [policy(), binding()]}, chart="shop")
    kustomization = Path("base/kustomization.yaml").read_text()
    cli("fix", "--write")
    assert "[kube-node-lease, kube-system]" in Path("base/values.yaml").read_text()
    assert Path("base/kustomization.yaml").read_text() == kustomization
    assert places() == []
