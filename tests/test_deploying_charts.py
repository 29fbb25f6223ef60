"""A remote chart whose values name this repository as a source may apply any file of it."""

import pytest

from tests.support import (
    argo,
    checked,
    commit_all,
    kustomize,
    need,
    release,
    unreached_hazard,
    verdicts,
    write,
)

OWN, FOREIGN = "https://example.com/fleet.git", "https://example.com/shop.git"
APPLIED = [("error", "guard", "guard/all.yaml")]
NOT_APPLIED = [("warning", "guard", "guard/all.yaml", "(not applied)")]


def with_defaults(url, path="guard"):
    return {"default": {"source": {"repoURL": url}}, "applications": {"guard": {"source": {"path": path}}}}


def as_a_list(url, path="guard"):
    return {"apps": [{"name": "guard", "repoUrl": url, "path": path}]}


def as_objects(url, path="guard"):
    return {"objects": [argo("guard", repoURL=url, path=path)]}


def for_flux(url, path="guard"):
    return {"gitRepository": {"spec": {"url": url}}, "kustomization": {"spec": {"path": f"./{path}"}}}


@pytest.fixture(autouse=True)
def other_deployer():
    unreached_hazard()


@pytest.mark.parametrize("values", [with_defaults, as_a_list, as_objects, for_flux])
@pytest.mark.parametrize(("url", "expected"), [(OWN, APPLIED), (FOREIGN, NOT_APPLIED), ("${URL}", APPLIED)])
def test_the_url_is_held_against_the_remotes(values, url, expected):
    write("apps.yaml", release("1.0.0", "app-of-apps", **values(url)))
    commit_all(OWN)
    assert verdicts(checked()) == expected


@pytest.mark.parametrize("values", [with_defaults, as_a_list, as_objects, for_flux])
@pytest.mark.parametrize(("path", "expected"), [("guard", APPLIED), ("absent", NOT_APPLIED), ("", NOT_APPLIED)])
def test_without_remotes_the_path_decides(values, path, expected):
    write("apps.yaml", release("1.0.0", "app-of-apps", **values(FOREIGN, path)))
    assert verdicts(checked()) == expected


@pytest.mark.parametrize(
    "values",
    [
        {"githubConfigUrl": OWN, "path": "guard"},
        {"configs": {"repositories": {"fleet": {"url": OWN}}}},
        {"extraObjects": [argo("again", path="other")]},
    ],
    ids=["a runner", "credentials", "a deployer that is followed"],
)
def test_another_mention_of_the_repository_applies_nothing_more(values):
    write("apps.yaml", release("1.0.0", "tool", **values))
    commit_all(OWN)
    assert verdicts(checked()) == NOT_APPLIED


def test_the_kustomization_that_installs_it_is_applied_and_its_chart_is_listed():
    need("kustomize")
    chart = {"name": "app-of-apps", "repo": "https://example.com/charts", "valuesFile": "values.yaml"}
    kustomize("bootstrap/overlays/prod", helmCharts=[chart])
    write("bootstrap/overlays/prod/values.yaml", with_defaults(OWN))
    commit_all(OWN)
    report = checked()
    assert [verdict[:3] for verdict in verdicts(report)] == APPLIED
    assert [(entry.location.path, entry.reason) for entry in report.unread] == [
        (
            "bootstrap/overlays/prod/kustomization.yaml",
            "the chart app-of-apps is remote, and may install webhooks or policies",
        )
    ]
