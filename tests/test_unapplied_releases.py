"""A remote chart with gates that no deployer reaches may be installed by hand, so its findings are warnings."""

import pytest

from tests.support import (
    argo,
    checked,
    commit_all,
    depends,
    deployer_of_another_folder,
    flux,
    kustomize,
    need,
    obj,
    release,
    write,
)

CLOSED = {"validatingWebhookFailurePolicy": "Fail"}
CHART = {"name": "gatekeeper", "version": "3.22.0"}
REPOSITORY = "https://charts.example.com"


@pytest.fixture(autouse=True)
def _tools():
    need("helm", "kustomize")


def closed(paths="."):
    """The severity, file and clusters of the findings of the webhook that the values close."""
    found = (own for own in checked(paths).findings if own.gate.webhook == "validation.gatekeeper.sh")
    return {(own.severity, own.location.path, *own.clusters) for own in found}


def as_release(folder):
    write(f"{folder}/release.yaml", release(**CLOSED))
    return f"{folder}/release.yaml"


def as_dependency(folder):
    depends(folder, **CHART, repository=REPOSITORY)
    write(f"{folder}/values.yaml", {"gatekeeper": CLOSED})
    return f"{folder}/values.yaml"


def in_kustomization(folder):
    kustomize(folder, helmCharts=[{**CHART, "repo": REPOSITORY, "valuesInline": CLOSED}])
    return f"{folder}/kustomization.yaml"


FORMS = [as_release, as_dependency, in_kustomization]


@pytest.mark.parametrize("form", FORMS)
def test_a_release_that_nothing_applies_gives_a_warning(form):
    deployer_of_another_folder()
    path = form("platform")
    assert closed() == {("warning", path, "(not applied)")}


@pytest.mark.parametrize("form", FORMS)
def test_that_of_an_example_gives_none(form):
    deployer_of_another_folder()
    form("examples/platform")
    assert closed() == set()


@pytest.mark.parametrize(("values", "clusters"), [({}, []), (CLOSED, ["(not applied)"])])
def test_beside_a_release_that_is_applied_only_other_values_count(values, clusters):
    deployer_of_another_folder()
    write("other/release.yaml", release())
    write("platform/release.yaml", release(**values))
    assert [cluster.name for cluster in checked().clusters] == clusters


@pytest.mark.parametrize("has_kustomization", [False, True])
def test_a_release_in_a_named_folder_is_an_error_if_the_rest_of_the_repository_applies_it(has_kustomization):
    write("clusters/prod/platform.yaml", flux("platform", "./platform/controllers"))
    write("platform/other.yaml", argo("other", path="platform/other"))
    write("platform/other/settings.yaml", obj("v1", "ConfigMap", "settings"))
    path = as_release("platform/controllers")
    if has_kustomization:
        kustomize("platform/controllers", "release.yaml")
    commit_all("https://example.com/fleet.git")
    assert {own[:2] for own in closed("platform")} >= {("error", path)}
