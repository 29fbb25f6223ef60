"""A folder may be deployed from the rest of its repository, even if it has a deployer of its own."""

import pytest

from tests.support import argo, binding, checked, flux, git, kustomize, need, obj, policy, verdicts, write

GUARD = "apps/guard/all.yaml"
APPLIED = [("error", "guard", GUARD)]
NOT_APPLIED = [("warning", "guard", GUARD, "(not applied)")]


@pytest.fixture(autouse=True)
def folder_with_a_deployer():
    git("init")
    write(GUARD, policy(), binding())
    write("apps/shop/deployer.yaml", argo("shop", path="apps/shop/manifests"))
    write("apps/shop/manifests/settings.yaml", obj("v1", "ConfigMap", "settings"))


@pytest.mark.parametrize(
    ("path", "deployer", "expected"),
    [
        ("clusters/prod/guard.yaml", argo("guard", path="apps/guard"), APPLIED),
        ("clusters/prod/guard.yaml", flux("apps", "./apps"), APPLIED),
        ("clusters/prod/shop.yaml", argo("deployers", path="apps/shop"), NOT_APPLIED),
        ("examples/guard.yaml", argo("guard", path="apps/guard"), NOT_APPLIED),
    ],
)
def test_a_deployer_outside_the_folder(path, deployer, expected):
    write(path, deployer)
    assert verdicts(checked("apps")) == expected


@pytest.mark.parametrize(("member", "expected"), [("guard", APPLIED), ("shop", NOT_APPLIED)])
def test_its_kustomization_chooses_among_the_folders(member, expected):
    need("kustomize")
    kustomize("apps/guard", "all.yaml")
    kustomize("apps/shop", "deployer.yaml")
    kustomize("overlay", f"../apps/{member}")
    write("clusters/prod/apps.yaml", flux("apps", "./overlay"))
    assert [verdict[:3] for verdict in verdicts(checked("apps"))] == [verdict[:3] for verdict in expected]


@pytest.mark.parametrize(
    ("definition", "outside"),
    [
        ({"kind": "Component", "resources": ["all.yaml"]}, {"components": ["../apps/guard"]}),
        ({"kind": "Kustomization", "resources": []}, {"resources": [f"../{GUARD}"]}),
    ],
)
@pytest.mark.parametrize("is_included", [True, False])
def test_a_kustomization_outside_may_include_a_component_or_a_file_that_is_left_out(definition, outside, is_included):
    need("kustomize")
    write("apps/guard/kustomization.yaml", definition)
    write("overlay/kustomization.yaml", outside if is_included else {"resources": []})
    write("clusters/prod/apps.yaml", flux("apps", "./overlay"))
    errors = [verdict[:3] for verdict in verdicts(checked("apps")) if verdict[0] == "error"]
    assert errors == APPLIED * is_included


def test_the_gates_and_faults_of_the_rest_are_not_reported():
    write("clusters/prod/guard.yaml", argo("guard", path="apps/guard"), policy("other"), binding("other"))
    write("clusters/prod/kustomized/kustomization.yaml", "resources: [\n")
    report = checked("apps")
    assert (verdicts(report), report.unread) == (APPLIED, ())


@pytest.mark.parametrize(("folder", "clusters"), [("guard", ()), ("clusters/prod", ("prod",))])
def test_the_folders_above_the_repository_name_no_cluster(folder, clusters, monkeypatch):
    write(f"clusters/home/fleet/{folder}/all.yaml", policy(), binding())
    write("clusters/home/fleet/argocd/guard.yaml", argo("guard", path=folder))
    monkeypatch.chdir("clusters/home/fleet")
    git("init")
    assert verdicts(checked("argocd")) == [("error", "guard", f"{folder}/all.yaml", *clusters)]
