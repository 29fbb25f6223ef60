"""The cluster Secrets that can be read are not always all the clusters of an ApplicationSet."""

from pathlib import Path

import pytest

from tests.support import checked, commit_all, local_chart, need, obj, text_of, unreached_hazard, verdicts, write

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


def write_set(path="platform/set.yaml", folder="guard"):
    spec = {"source": {"repoURL": URL, "path": folder}, "destination": {"name": "{{name}}"}}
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


def made_secret(kind, **labels):
    template = {"metadata": {"labels": {"argocd.argoproj.io/secret-type": "cluster", **labels}}}
    return obj("example.com/v1", kind, "edge", spec={"target": {"template": template}})


SEALED = made_secret("SealedSecret", guarded="yes")
SELECTING = obj(
    "example.com/v1", "Composition", "edge", spec={"matchLabels": cluster_secret("a")["metadata"]["labels"]}
)
WITH_FURTHER_LABELS = made_secret("ExternalSecret")
WITH_FURTHER_LABELS["spec"]["target"]["template"]["templateFrom"] = [{"target": "Labels", "literal": "{{ .labels }}"}]


@pytest.mark.parametrize(
    ("path", "maker", "severity"),
    [
        ("argocd/edge.yaml", SEALED, "error"),
        ("argocd/edge.yaml", made_secret("SealedSecret"), "warning"),
        ("argocd/edge.yaml", made_secret("ExternalSecret", guarded="no"), "warning"),
        ("argocd/edge.yaml", made_secret("ExternalSecret", guarded="{{ .guarded }}"), "error"),
        ("argocd/edge.yaml", WITH_FURTHER_LABELS, "error"),
        ("argocd/edge.yaml", made_secret("Composition"), "error"),
        ("argocd/edge.yaml", SELECTING, "warning"),
        ("docs/edge.yaml", SEALED, "warning"),
    ],
)
def test_a_secret_that_a_controller_makes_may_register_another_cluster(path, maker, severity):
    write_set()
    write("argocd/cluster.yaml", cluster_secret("prod"))
    write(path, maker)
    clusters = "any registered cluster" if severity == "error" else "(not applied)"
    assert judged() == [(severity, "guard", GUARD, clusters)]


@pytest.mark.parametrize(
    ("chart", "objects", "severity"),
    [
        ("charts/argocd", [made_secret("ExternalSecret", guarded="{{ .Values.guarded }}")], "error"),
        ("charts/argocd", [obj("v1", "ConfigMap", "settings"), SEALED], "error"),
        ("charts/argocd", [obj("example.com/v1", "ExternalSecret", "login"), cluster_secret("prod")], "warning"),
        ("examples/argocd", [SEALED], "warning"),
    ],
)
def test_a_chart_may_have_a_controller_register_another_cluster(chart, objects, severity):
    need("helm")
    write_set()
    write("argocd/cluster.yaml", cluster_secret("prod"))
    local_chart(chart, text_of(*objects))
    clusters = "any registered cluster" if severity == "error" else "(not applied)"
    assert judged() == [(severity, "guard", GUARD, clusters)]


def test_the_folder_of_a_sealed_cluster_is_applied_beside_that_of_the_local_one():
    write_set(folder="sites/{{name}}")
    write("argocd/cluster.yaml", cluster_secret("hub", "https://kubernetes.default.svc", guarded="yes"), SEALED)
    write("sites/hub/settings.yaml", obj("v1", "ConfigMap", "settings"))
    Path("guard").rename("sites/edge")
    assert judged() == [("error", "guard", "sites/edge/all.yaml", "edge")]


def test_labels_in_the_config_settle_which_clusters_there_are():
    write_set()
    write("argocd/edge.yaml", SEALED)
    write(".vaplint.yaml", {"version": 1, "clusters": [{"name": "edge", "labels": {"guarded": "no"}}]})
    assert [verdict[:3] for verdict in judged()] == [("warning", "guard", GUARD)]
