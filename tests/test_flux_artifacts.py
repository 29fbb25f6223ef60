"""A Flux ArtifactGenerator composes what a Kustomization or a HelmRelease applies."""

import json

import pytest

from tests.support import binding, checked, flux, kustomize, need, obj, policy, switched_chart, verdicts, write

SYNC = "clusters/prod/sync.yaml"
ARTIFACT = {"kind": "ExternalArtifact", "name": "shop-prod"}
SOURCES = [
    {"alias": "repo", "kind": "GitRepository", "name": "flux-system"},
    {"alias": "chart", "kind": "OCIRepository", "name": "gatekeeper"},
]
NOT_LAID_OVER = "this copy was not laid over the other files of its artifact"
SETTINGS = obj("v1", "ConfigMap", "settings")
RELEASE = obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop", "flux-system", spec={"chartRef": ARTIFACT})


def copy(source, target, **fields):
    return {"from": source, "to": f"@artifact/{target}", **fields}


def generator(*copies, name=ARTIFACT["name"], **spec):
    own = {"sources": SOURCES, "artifacts": [{"name": name, "copy": list(copies)}], **spec}
    return obj("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "all", "flux-system", spec=own)


def result():
    """The verdicts, and the reason for each input that was not read."""
    report = checked()
    assert not [entry for entry in report.unread if entry.broken]
    return verdicts(report), [entry.reason for entry in report.unread]


@pytest.mark.parametrize(
    ("source", "target", "path"),
    [
        ("@repo/infra/base/**", "guard/", "./guard"),
        ("@repo/infra/base/**", "", "./"),
        ("@repo/infra/base/", "", "./base"),
        ("@repo/infra/base", "deep/", "./deep/base"),
        ("@repo/", "", "./infra/base"),
        ("@repo/**", "all/", "./all/infra/base"),
        ("@repo/infra/base/", "", "./"),
        ("@repo/infra/base/", "infra/base/", "./infra/base"),
        ("@repo/infra/base/**", "all/guard/", "./all"),
    ],
)
def test_a_copied_folder_leads_back_into_the_repository(source, target, path):
    write("infra/base/guard.yaml", policy(), binding())
    write("infra/other/guard.yaml", SETTINGS)
    write(SYNC, generator(copy(source, target)), flux("shop", path, sourceRef=ARTIFACT))
    assert result() == ([("error", "guard", "infra/base/guard.yaml", "prod")], [])


def test_each_folder_that_is_copied_below_the_path_is_applied_with_the_patches():
    need("kustomize")
    write("base/guard.yaml", policy(), binding())
    kustomize("base", "guard.yaml")
    write("more/guard.yaml", policy("other"), binding("other"))
    write("most/guard.yaml", policy("opened"), binding("opened"))
    write("spare/guard.yaml", policy("spare"), binding("spare"))
    operation = [{"op": "add", "path": "/spec/failurePolicy", "value": "Ignore"}]
    patches = [{"target": {"kind": "ValidatingAdmissionPolicy", "name": "opened"}, "patch": json.dumps(operation)}]
    copies = copy("@repo/base/", ""), copy("@repo/more/**", "a/b/"), copy("@repo/most/", "a/")
    write(SYNC, generator(*copies), flux("shop", "./", sourceRef=ARTIFACT, patches=patches))
    assert result() == (
        [
            ("error", "guard", "base/guard.yaml", "prod"),
            ("error", "other", "more/guard.yaml", "prod"),
            ("warning", "spare", "spare/guard.yaml", "(not applied)"),
        ],
        [],
    )


def test_a_copied_file_may_be_the_kustomization_that_chooses_among_the_folders():
    write("base/guard.yaml", policy(), binding())
    kustomize("top", "base")
    copies = copy("@repo/base/", ""), copy("@repo/top/kustomization.yaml", "")
    write(SYNC, generator(*copies), flux("shop", "./", sourceRef=ARTIFACT))
    assert [entry.reason for entry in checked().unread].count(NOT_LAID_OVER) == 2


def test_a_copy_beside_the_applied_folder_is_not_listed():
    write("apps/base/settings.yaml", SETTINGS)
    write("apps/shop/guard.yaml", policy(), binding())
    copies = copy("@repo/apps/base/**", "base/"), copy("@repo/apps/shop/**", "shop/")
    write(SYNC, generator(*copies), flux("shop", "./shop", sourceRef=ARTIFACT))
    assert result() == ([("error", "guard", "apps/shop/guard.yaml", "prod")], [])


@pytest.mark.parametrize(
    ("source", "path"),
    [
        ("@repo/more/**", "./"),
        ("@repo/more/", "./"),
        ("@repo/more/*.yaml", "./"),
        ("@repo/more/guard.yaml", "./"),
        ("@repo/**", "./more"),
    ],
)
def test_what_a_further_copy_adds_counts_as_applied(source, path):
    write("base/settings.yaml", SETTINGS)
    write("more/guard.yaml", policy(), binding())
    write(SYNC, generator(copy("@repo/base/**", ""), copy(source, "")), flux("shop", path, sourceRef=ARTIFACT))
    found, reasons = result()
    assert [verdict[:3] for verdict in found] == [("error", "guard", "more/guard.yaml")]
    assert reasons == [NOT_LAID_OVER]


@pytest.mark.parametrize(
    ("pattern", "is_applied"),
    [
        ("guard.yaml", False),
        ("drafts", False),
        ("drafts/**", False),
        ("infra/drafts/*.yaml", False),
        ("**/{drafts,tests}/**", False),
        ("*.md", True),
        ("infra", True),
        ("infra/*.yaml", True),
        ("guard.yaml/**/more", True),
    ],
)
def test_an_excluded_file_is_not_applied(pattern, is_applied):
    write("infra/settings.yaml", SETTINGS)
    write("infra/drafts/guard.yaml", policy(), binding())
    write(SYNC, generator(copy("@repo/infra/**", "", exclude=[pattern])), flux("shop", "./", sourceRef=ARTIFACT))
    assert (("error", "guard", "infra/drafts/guard.yaml", "prod") in result()[0]) == is_applied


@pytest.mark.parametrize("folder", ["infra", "infra/shop"])
def test_without_its_excluded_kustomization_a_folder_is_applied_whole(folder):
    need("kustomize")
    kustomize(folder, "settings.yaml")
    write(f"{folder}/settings.yaml", SETTINGS)
    write(f"{folder}/guard.yaml", policy(), binding())
    made = generator(copy("@repo/infra/**", "", exclude=["kustomization.yaml"]))
    write(SYNC, made, flux("shop", "./", sourceRef=ARTIFACT))
    assert result() == ([("error", "guard", f"{folder}/guard.yaml", "prod")], [])


def test_a_path_pattern_makes_an_artifact_for_each_folder():
    write("apps/Shop/envs/prod/guard.yaml", policy(), binding())
    write("apps/Shop/envs/dev/guard.yaml", policy("other"), binding("other"))
    own = copy("@repo/apps/{app}/envs/{env}/**", "")
    made = generator(own, name="{app}-{env}", pathPattern="@repo/apps/{app}/envs/{env}")
    write(SYNC, made, flux("shop", "./", sourceRef=ARTIFACT))
    assert result() == (
        [
            ("error", "guard", "apps/Shop/envs/prod/guard.yaml", "prod"),
            ("warning", "other", "apps/Shop/envs/dev/guard.yaml", "dev (not applied)"),
        ],
        [],
    )


@pytest.mark.parametrize("inline", [{}, {"guard": False}])
def test_values_are_merged_into_a_local_chart_below_those_of_the_release(inline):
    need("helm")
    switched_chart("shop")
    write("settings/on.yaml", {"guard": True})
    made = generator(copy("@repo/shop/**", ""), copy("@repo/settings/on.yaml", "values.yaml", strategy="Merge"))
    write(SYNC, made, RELEASE | {"spec": RELEASE["spec"] | {"values": inline}})
    assert result() == ([] if inline else [("error", "guard", "shop/templates/all.yaml", "prod")], [])


def test_values_are_merged_into_a_remote_chart():
    spec = {"url": "oci://example.com/charts/gatekeeper", "ref": {"tag": "3.22.0"}}
    source = obj("source.toolkit.fluxcd.io/v1", "OCIRepository", "gatekeeper", "flux-system", spec=spec)
    write("settings/on.yaml", {"validatingWebhookFailurePolicy": "Fail"})
    made = generator(copy("@chart/", ""), copy("@repo/settings/on.yaml", "gatekeeper/values.yaml", strategy="Merge"))
    write(SYNC, source, made, RELEASE)
    assert {(severity, *rest) for severity, _, *rest in result()[0]} >= {("error", "settings/on.yaml", "prod")}


def test_any_other_copy_into_a_chart_is_listed():
    need("helm")
    switched_chart("shop")
    write("settings/on.yaml", {"guard": True})
    write(SYNC, generator(copy("@repo/shop/**", ""), copy("@repo/settings/on.yaml", "values.yaml")), RELEASE)
    assert "the chart values in this copy were not read" in result()[1]
