"""A test or an example that includes a source does not stand for it."""

import pytest

from tests.support import (
    ADMISSION,
    COMPONENT,
    argo,
    binding,
    checked,
    flux,
    kustomize,
    need,
    obj,
    policy,
    switched_chart,
    verdicts,
    write,
)

HARMLESS = [{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": '[{"op": "remove", "path": "/spec/paramKind"}]'}]


def faulty_base(folder):
    need("kustomize")
    write(f"{folder}/all.yaml", policy(), binding())
    kustomize(folder, "all.yaml")


def link_to_guard(folder, link):
    """Writes a chart that depends on the chart `guard`, and switches its gate off."""
    dependency = {"name": "guard", "version": "1.0.0", "repository": f"file://{link}"}
    write(
        f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": "demo", "version": "1.0.0", "dependencies": [dependency]}
    )
    write(f"{folder}/values.yaml", {"guard": {"guard": False}})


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
    link_to_guard(fixture, link)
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


def test_a_chart_is_judged_when_one_in_its_own_folder_links_it():
    need("helm")
    switched_chart("guard", {"guard": True})
    link_to_guard("guard/harness", "..")
    write("guard/harness/values.yaml", {"guard": {"guard": True}})
    report = checked()
    assert (verdicts(report), report.unread) == ([("error", "guard", "guard/templates/all.yaml")], ())


def test_an_example_of_a_deployer_does_not_make_the_rest_unapplied():
    write("deploy/all.yaml", policy(), binding())
    write("examples/basic/settings.yaml", obj("v1", "ConfigMap", "settings"))
    write("examples/app.yaml", argo("demo", path="examples/basic"))
    assert verdicts(checked()) == [("error", "guard", "deploy/all.yaml")]


@pytest.mark.parametrize(
    ("path", "deployer"),
    [
        ("examples/app.yaml", argo("demo", path="guard", helm={"valuesObject": {"guard": False}})),
        ("test/helmfile.yaml", {"releases": [{"name": "guard", "chart": "../guard", "values": [{"guard": False}]}]}),
    ],
    ids=["Argo CD", "helmfile"],
)
def test_a_chart_is_judged_without_the_values_of_an_example_deployer(path, deployer):
    need("helm", "helmfile")
    switched_chart("guard", {"guard": True})
    write(path, deployer)
    assert verdicts(checked()) == [("error", "guard", "guard/templates/all.yaml")]


def test_a_base_is_judged_without_the_patches_of_an_example_deployer():
    faulty_base("policies")
    write("examples/app.yaml", argo("demo", path="policies", kustomize={"patches": HARMLESS}))
    assert verdicts(checked()) == [("error", "guard", "policies/all.yaml")]


@pytest.mark.parametrize("path", ["charts/guard", "policies"])
def test_an_example_deployer_that_changes_nothing_adds_no_finding(path):
    need("helm")
    faulty_base(path) if path == "policies" else switched_chart(path, {"guard": True})
    write("examples/app.yaml", argo("demo", path=path))
    assert [own[:2] for own in verdicts(checked())] == [("error", "guard")]


@pytest.mark.parametrize("east", ["east", "clusters/east"])
def test_an_example_does_not_stand_for_a_real_deployer_that_it_applies(east):
    faulty_base("policies")
    write("west/sync.yaml", flux("west", "./settings"))
    write("settings/all.yaml", obj("v1", "ConfigMap", "settings"))
    write(f"{east}/sync.yaml", flux("root", f"./{east}"), flux("east", "./policies"))
    patch = {"target": {"name": ".*"}, "patch": '[{"op": "replace", "path": "/spec/path", "value": "./settings"}]'}
    write("examples/sync.yaml", flux("demo", f"./{east}", patches=[patch]))
    assert [own[:3] for own in verdicts(checked())] == [("error", "guard", "policies/all.yaml")]


def test_an_example_deployer_is_still_judged():
    need("helm")
    switched_chart("guard", {"guard": False})
    write("examples/app.yaml", argo("demo", path="guard", helm={"valuesObject": {"guard": True}}))
    assert verdicts(checked()) == [("error", "guard", "guard/templates/all.yaml")]


def test_a_deployer_that_applies_itself_is_no_example():
    faulty_base("apps/base")
    kustomize("apps/east", "../base", patches=HARMLESS)
    write("old/all.yaml", policy("old"), binding("old"))
    write("test/apps.yaml", argo("root", path="test"), argo("guard", path="apps/east"))
    assert verdicts(checked()) == [("warning", "old", "old/all.yaml", "(not applied)")]


def test_a_file_that_a_fixture_packs_is_judged_on_its_own():
    need("kustomize")
    write("policies/all.yaml", policy(), binding())
    kustomize("test", configMapGenerator=[{"name": "input", "files": ["../policies/all.yaml"]}])
    assert [own[:3] for own in verdicts(checked())] == [("error", "guard", "policies/all.yaml")]


def test_a_component_that_nothing_includes_does_not_stand_for_its_base():
    faulty_base("deploy")
    kustomize("components/soft", "../../deploy", patches=HARMLESS, **COMPONENT)
    assert verdicts(checked()) == [("error", "guard", "deploy/all.yaml", "deploy")]


def test_the_gate_of_a_component_that_nothing_includes_is_a_warning():
    faulty_base("components/guard")
    kustomize("components/guard", "all.yaml", **COMPONENT)
    assert verdicts(checked()) == [("warning", "guard", "components/guard/all.yaml", "(not applied)")]


def test_a_component_that_only_patches_is_passed_over_when_nothing_includes_it():
    need("kustomize")
    write(
        "components/soft/patch.yaml",
        obj(ADMISSION, "ValidatingAdmissionPolicy", "guard", spec={"failurePolicy": "Ignore"}),
    )
    kustomize("components/soft", patches=[{"path": "patch.yaml"}], **COMPONENT)
    write("settings.yaml", obj("v1", "ConfigMap", "settings"))
    report = checked()
    assert (report.findings, report.unread) == ((), ())


@pytest.mark.parametrize(("folder", "is_broken"), [("docs/examples/template/apps", False), ("apps", True)])
def test_a_missing_file_breaks_no_example_in_a_repository_with_named_clusters(folder, is_broken):
    need("kustomize")
    write("clusters/prod/guard.yaml", policy(failurePolicy="Ignore"), binding())
    kustomize("clusters/prod", "guard.yaml")
    kustomize(folder, "../vars")
    report = checked()
    listed = [(entry.location.path, entry.broken) for entry in report.unread]
    assert (listed, report.exit_code()) == ([(f"{folder}/kustomization.yaml", is_broken)], 2 * is_broken)
