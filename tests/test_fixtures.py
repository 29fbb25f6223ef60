"""A test or an example that includes a source does not stand for it."""

import pytest

from tests.support import argo, binding, checked, kustomize, need, policy, switched_chart, verdicts, write

HARMLESS = [{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": '[{"op": "remove", "path": "/spec/paramKind"}]'}]


def faulty_base(folder):
    need("kustomize")
    write(f"{folder}/all.yaml", policy(), binding())
    kustomize(folder, "all.yaml")


@pytest.mark.parametrize("fixture", ["test/e2e", "examples/demo", "hack/local"])
@pytest.mark.parametrize(("base", "clusters"), [("deploy", ["deploy"]), ("overlays/prod", ["prod"]), ("policies", [])])
def test_a_base_is_judged_without_the_patches_of_a_fixture(fixture, base, clusters):
    faulty_base(base)
    kustomize(fixture, f"../../{base}", patches=HARMLESS)
    assert verdicts(checked()) == [("error", "guard", f"{base}/all.yaml", *clusters)]


def test_a_file_is_judged_without_the_patches_of_a_fixture():
    need("kustomize")
    write("prod/all.yaml", policy(), binding())
    kustomize("test", "../prod/all.yaml", patches=HARMLESS)
    assert verdicts(checked()) == [("error", "guard", "prod/all.yaml", "prod")]


@pytest.mark.parametrize(("fixture", "link"), [("examples/demo", "../../guard"), ("guard/tests/harness", "../..")])
def test_a_chart_is_judged_without_the_values_of_a_fixture(fixture, link):
    need("helm")
    switched_chart("guard", {"guard": True})
    dependency = {"name": "guard", "version": "1.0.0", "repository": f"file://{link}"}
    write(
        f"{fixture}/Chart.yaml", {"apiVersion": "v2", "name": "demo", "version": "1.0.0", "dependencies": [dependency]}
    )
    write(f"{fixture}/values.yaml", {"guard": {"guard": False}})
    assert verdicts(checked()) == [("error", "guard", "guard/templates/all.yaml")]


def test_a_base_that_a_real_overlay_includes_too_is_not_judged_on_its_own():
    faulty_base("base")
    for folder in ("test/e2e", "overlays/prod"):
        kustomize(folder, "../../base", patches=HARMLESS)
    assert verdicts(checked()) == []


@pytest.mark.parametrize("deployer", ["kustomization", "Argo CD"])
def test_a_folder_named_like_a_fixture_stands_for_its_base_once_it_is_deployed(deployer):
    faulty_base("apps/base")
    kustomize("apps/test", "../base", patches=HARMLESS)
    if deployer == "kustomization":
        kustomize("clusters/east", "../../apps/test")
    else:
        write("app.yaml", argo("guard", path="apps/test"))
    assert verdicts(checked()) == []


def test_a_fixture_stands_for_its_own_base():
    faulty_base("test/base")
    kustomize("test/e2e", "../base", patches=HARMLESS)
    assert verdicts(checked()) == []
