"""Clusters may get equal releases from different files. Each keeps its own places and suppressions."""

import pytest

from tests.support import (
    checked,
    cli,
    constraint,
    depends,
    flux,
    kustomize,
    local_chart,
    need,
    obj,
    release,
    text_of,
    write,
)

FAILS = {"validatingWebhookFailurePolicy": "Fail"}
RULES = "webhook-blocks-boot,admission-cycle it is rebuilt each night"


def patch(**spec):
    return obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", "gatekeeper", "gatekeeper-system", spec=spec)


def overlays(base, **patches):
    need("kustomize")
    write("base/release.yaml", base)
    kustomize("base", "release.yaml")
    for cluster, own in patches.items():
        write(f"apps/{cluster}/patch.yaml", own)
        kustomize(f"apps/{cluster}", "../../base", patches=[{"path": "patch.yaml"}])
        write(f"clusters/{cluster}/apps.yaml", flux("apps", f"./apps/{cluster}"))


def errors():
    return {(f.gate.webhook, f.location.path, f.clusters) for f in checked().findings if f.severity == "error"}


def test_each_finding_points_at_the_patch_of_its_own_cluster():
    overlays(release("3.17.0"), dev=patch(values=FAILS), prod=patch(values=FAILS))
    assert errors() == {("validation.gatekeeper.sh", f"apps/{own}/patch.yaml", (own,)) for own in ("dev", "prod")}


@pytest.mark.parametrize(("quiet", "other"), [("dev", "prod"), ("prod", "dev")])
@pytest.mark.parametrize("by", ["comment", "annotation"])
def test_a_suppression_in_one_overlay_does_not_reach_another(by, quiet, other):
    own = patch(interval="5m")
    if by == "annotation":
        own["metadata"]["annotations"] = {"vaplint.io/ignore": RULES}
    text = f"# vaplint: ignore {RULES}\n" * (by == "comment") + text_of(own)
    overlays(release("3.17.0", **FAILS), **{quiet: text, other: patch(interval="5m")})
    assert errors() == {("validation.gatekeeper.sh", "base/release.yaml", (other,))}


def test_a_dependency_is_found_in_the_values_of_each_environment():
    need("helm")
    local_chart("gk", "")
    depends("gk", name="gatekeeper", version="3.17.0")
    for own in ("dev", "prod"):
        write(f"gk/values-{own}.yaml", {"gatekeeper": FAILS})
    assert errors() == {("validation.gatekeeper.sh", f"gk/values-{own}.yaml", (own,)) for own in ("dev", "prod")}


def test_a_mirror_is_an_assumption_although_another_cluster_uses_the_original():
    write("apps/release.yaml", release("1.16.0", "cert-manager"))
    for cluster, url in (("dev", "https://charts.jetstack.io"), ("prod", "https://mirror.example.com")):
        api, namespace = "source.toolkit.fluxcd.io/v1", "cert-manager-system"
        source = obj(api, "HelmRepository", "cert-manager", namespace, spec={"url": url})
        write(f"clusters/{cluster}/apps.yaml", flux("apps", "./apps"), source)
    assert any(text.startswith("the chart cert-manager is assumed to be that of") for text in checked().assumptions)


def test_fix_patches_the_remote_library_in_the_cluster_that_is_at_fault():
    need("kustomize")
    url = "https://github.com/open-policy-agent/gatekeeper-library"
    source = obj("source.toolkit.fluxcd.io/v1", "GitRepository", "lib", spec={"url": url})
    for cluster in ("dev", "prod"):
        write(f"clusters/{cluster}/library.yaml", flux("library", "./library", "lib"), source)
    write("clusters/prod/constraint.yaml", constraint("K8sPSPPrivilegedContainer"))
    result = cli("fix")
    assert result.exit_code == 0, result.output
    assert [line for line in result.stdout.splitlines() if line.startswith("+++")] == [
        "+++ b/clusters/prod/library.yaml"
    ]


def test_two_hubs_that_send_equal_releases_to_one_name_mean_one_cluster():
    base = release("3.17.0", spec={"kubeConfig": {"secretRef": {"name": "edge"}}})
    overlays(base, east=patch(values=FAILS), west=patch(values=FAILS))
    assert {clusters for _, _, clusters in errors()} == {("edge",)}
