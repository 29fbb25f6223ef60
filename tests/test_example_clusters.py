"""The cluster Secret of a test or an example does not narrow what a real ApplicationSet applies."""

import pytest

from tests.support import checked, commit_all, obj, unreached_hazard, verdicts, write

URL = "https://example.com/fleet.git"
GUARD = "guard/all.yaml"
EXAMPLES = ["tests/one/object.yaml", "docs/object.yaml", "argocd/object-example.yaml", "argocd/object.sample.yaml"]


@pytest.fixture(autouse=True)
def _hazard():
    unreached_hazard()


def judged():
    commit_all(URL)
    return verdicts(checked())


def cluster_secret(name, server="https://far.example.com", **labels):
    labels["argocd.argoproj.io/secret-type"] = "cluster"
    return obj("v1", "Secret", name, "argocd", labels, stringData={"name": name, "server": server})


def write_set(path="platform/set.yaml"):
    spec = {"source": {"repoURL": URL, "path": "guard"}, "destination": {"name": "{{name}}"}}
    generators = [{"clusters": {"selector": {"matchLabels": {"guarded": "yes"}}}}]
    own = {"generators": generators, "template": {"metadata": {"name": "guard"}, "spec": spec}}
    write(path, obj("argoproj.io/v1alpha1", "ApplicationSet", "guard", "argocd", spec=own))


@pytest.mark.parametrize("path", EXAMPLES)
@pytest.mark.parametrize("server", ["https://far.example.com", "https://kubernetes.default.svc"])
def test_the_cluster_secret_of_an_example_leaves_room_for_other_clusters(path, server):
    write_set()
    write(path, cluster_secret("demo", server))
    assert judged() == [("error", "guard", GUARD, "any registered cluster")]


def test_the_cluster_of_an_example_is_judged_too():
    write_set()
    write("argocd/test/cluster.yaml", cluster_secret("test", guarded="yes"))
    write("argocd/prod/cluster.yaml", cluster_secret("prod"))
    assert judged() == [("error", "guard", GUARD, "test")]


def test_an_example_does_not_replace_the_real_secret_of_its_name():
    write_set()
    write("argocd/cluster.yaml", cluster_secret("prod", guarded="yes"))
    write("docs/cluster.yaml", cluster_secret("prod"))
    assert judged() == [("error", "guard", GUARD, "prod")]


@pytest.mark.parametrize(("holder", "path"), [("platform", "argocd"), ("examples/platform", "examples/argocd")])
def test_the_secrets_that_belong_to_a_set_are_all_its_clusters(holder, path):
    write_set(f"{holder}/set.yaml")
    write(f"{path}/cluster.yaml", cluster_secret("prod"))
    assert [verdict[:3] for verdict in judged()] == [("warning", "guard", GUARD)]
