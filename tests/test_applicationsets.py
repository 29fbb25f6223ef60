"""Argo CD ApplicationSets."""

from pathlib import Path

import pytest

from tests.support import binding, checked, cli, commit_all, local_chart, need, obj, policy, text_of, verdicts, write

URL = "https://example.com/fleet.git"
ANY = "any registered cluster"


def application_set(generators, source, destination="{{name}}", name="apps", **spec):
    own = {"source": {"repoURL": URL, **source}, "destination": {"name": destination, "namespace": "gatekeeper-system"}}
    template = {"metadata": {"name": name}, "spec": own}
    spec = {"generators": generators, "template": template, **spec}
    write(f"{name}.yaml", obj("argoproj.io/v1alpha1", "ApplicationSet", name, "argocd", spec=spec))


def hazard(folder):
    write(f"{folder}/guard.yaml", policy(), binding())


def harmless(folder):
    write(f"{folder}/map.yaml", obj("v1", "ConfigMap", "settings", "default"))


def elements(*items):
    return {"list": {"elements": list(items)}}


def register(name, **labels):
    data = {"name": name, "server": f"https://{name}.hidden.example", "config": "hunter2"}
    labels["argocd.argoproj.io/secret-type"] = "cluster"
    write(f"{name}.yaml", obj("v1", "Secret", f"cluster-{name}", "argocd", labels, stringData=data))


def errors():
    """Returns the file and the clusters of each error."""
    if not Path(".git").exists():
        commit_all(URL)
    return sorted({verdict[2:] for verdict in verdicts(checked()) if verdict[0] == "error"})


def test_list_with_post_selector():
    generator = {"list": {"elements": [{"name": "a"}], "elementsYaml": "[{name: b}, {name: c}]"}}
    generator["selector"] = {"matchExpressions": [{"key": "name", "operator": "NotIn", "values": ["c"]}]}
    application_set([generator], {"path": "x/{{ name }}"})
    harmless("x/a"), hazard("x/b"), hazard("x/c")
    assert errors() == [("x/b/guard.yaml", "b")]


def test_git_directories_with_an_exclusion():
    folders = [{"path": "x/*"}, {"path": "x/old", "exclude": True}]
    application_set([{"git": {"repoURL": URL, "directories": folders}}], {"path": "{{path}}"}, "{{path[1]}}")
    hazard("x/new"), hazard("x/old")
    assert errors() == [("x/new/guard.yaml", "new")]


def test_matrix_of_git_files_and_a_list_that_reads_them():
    need("helm")
    files = {"git": {"repoURL": URL, "files": [{"path": "x/*.conf"}]}}
    generator = {"matrix": {"generators": [files, {"list": {"elementsYaml": "{{ .targets | toJson }}"}}]}}
    application_set(
        [generator], {"path": "{{ .path.path }}"}, "{{ .name | normalize }}{{ with .a.b }}x{{ end }}", goTemplate=True
    )
    write("x/deep/app.conf", {"targets": [{"name": "EU_West"}]})
    hazard("x/deep")
    assert errors() == [("x/deep/guard.yaml", "eu-west")]


@pytest.mark.parametrize(
    ("call", "name"),
    [("slugify .n", "one-two-three"), (".n | slugify 9", "one-two"), ("slugify 9 false .n", "one-two-t")],
)
def test_slugify(call, name):
    need("helm")
    application_set([elements({"n": "One/two.three"})], {"path": "x"}, "{{ " + call + " }}", goTemplate=True)
    hazard("x")
    assert errors() == [("x/guard.yaml", name)]


def test_template_patch_and_an_element_that_fails():
    need("helm")
    patch = '{{ if .bad }}{{ fail "no" }}{{ end }}{{ if .strict }}spec: {source: {path: strict}}{{ end }}'
    items = elements({"name": "a"}, {"name": "b", "strict": True}, {"name": "c", "bad": True})
    application_set([items], {"path": "lax"}, "{{.name}}", goTemplate=True, templatePatch=patch)
    harmless("lax"), hazard("strict")
    assert errors() == [("strict/guard.yaml", "b")]
    assert any("Go templates" in unread.reason for unread in checked().unread)


def test_template_of_a_generator():
    own = {"list": {"elements": [{"name": "b"}], "template": {"spec": {"source": {"path": "strict", "repoURL": ""}}}}}
    application_set([elements({"name": "a"}), own], {"path": "lax"})
    harmless("lax"), hazard("strict")
    assert errors() == [("strict/guard.yaml", "b")]


def test_cluster_secrets_give_only_names_and_labels():
    register("east", tier="gold"), register("west", tier="tin")
    generator = {"selector": {"matchLabels": {"tier": "gold"}}, "values": {"folder": "{{metadata.labels.tier}}"}}
    application_set([{"clusters": generator}], {"path": "x/{{values.folder}}"}, "{{server}}")
    hazard("x/gold"), hazard("x/tin")
    assert errors() == [("x/gold/guard.yaml", "east")]
    assert "hidden.example" not in cli("check", "--format", "json", ".").output


def test_clusters_of_the_config():
    clusters = [{"name": "east", "labels": {"tier": "gold"}}, {"name": "west", "labels": {"tier": "tin"}}]
    write(".vaplint.yaml", {"version": 1, "clusters": clusters})
    application_set([{"clusters": {"selector": {"matchLabels": {"tier": "gold"}}}}], {"path": "x"})
    hazard("x")
    assert errors() == [("x/guard.yaml", "east")]


def test_stand_in_for_each_folder_with_an_empty_prefix():
    application_set([{"clusters": {}}], {"path": "{{metadata.annotations.base}}x/{{name}}"})
    harmless("x/a"), hazard("x/b")
    assert errors() == [("x/b/guard.yaml", "b")]


def test_merged_list_names_clusters_and_the_rest_get_the_default():
    selected = {"selector": {"matchLabels": {"member": "true"}}, "values": {"folder": "default"}}
    inner = [{"clusters": selected}, elements({"nameNormalized": "a", "values.folder": "own"})]
    application_set(
        [{"merge": {"mergeKeys": ["nameNormalized"], "generators": inner}}], {"path": "x/{{values.folder}}"}
    )
    application_set([elements({"name": "b"})], {"path": "x/own"}, name="more")
    harmless("x/own"), hazard("x/default")
    assert errors() == [("x/default/guard.yaml", ANY, "b")]


def test_values_file_of_an_unknown_label():
    need("helm")
    local_chart("chart", "{{ if .Values.strict }}\n" + text_of(policy(), binding()) + "{{ end }}\n")
    write("chart/values-prod.yaml", {"strict": True})
    helm = {"ignoreMissingValueFiles": True, "valueFiles": ["values-{{ .metadata.labels.env }}.yaml"]}
    application_set([{"clusters": {}}], {"path": "chart", "helm": helm}, "{{.name}}", goTemplate=True)
    assert errors() == [("chart/templates/all.yaml", "any cluster with env=prod")]


def test_branch_on_an_unknown_label():
    need("helm")
    path = '{{ if eq .metadata.labels.env "prod" }}strict{{ else }}lax{{ end }}'
    generator = {"clusters": {"selector": {"matchLabels": {"member": "true"}}}}
    application_set([generator], {"path": path}, "{{.name}}", goTemplate=True)
    harmless("lax"), hazard("strict")
    assert errors() == [("strict/guard.yaml", "any cluster with env=prod")]


@pytest.mark.parametrize(
    ("generator", "words"),
    [
        ({"pullRequest": {}}, "needs a service"),
        ({"git": {"repoURL": "https://example.com/other", "files": [{"path": "*"}]}}, "not in the input"),
        ({"matrix": {"generators": 3}}, "exactly two"),
        ({"list": {"elements": "text"}}, "not a list"),
        ("text", "not a mapping"),
    ],
)
def test_what_is_not_expanded_is_listed_and_may_apply_anything(generator, words):
    application_set([generator, elements({"name": "a"})], {"path": "lax"})
    harmless("lax"), hazard("x")
    assert [error[0] for error in errors()] == ["x/guard.yaml"]
    assert [unread.location.path for unread in checked().unread if words in unread.reason] == ["apps.yaml"]


@pytest.mark.parametrize("written", ["Fail", "{{policy}}"])
def test_fix_keeps_an_expression(written):
    source = {"repoURL": "https://open-policy-agent.github.io/gatekeeper/charts", "chart": "gatekeeper"}
    source |= {"targetRevision": "3.22.0", "helm": {"valuesObject": {"validatingWebhookFailurePolicy": written}}}
    application_set([elements({"name": "a", "policy": "Fail"})], source)
    assert errors() == [("apps.yaml", "a")]
    cli("fix", "--strategy", "ignore", "--write", ".")
    text = Path("apps.yaml").read_text()
    assert ("{{policy}}" in text) if "{{" in written else ("validatingWebhookFailurePolicy: Ignore" in text)


def test_the_secret_of_a_repository_does_not_hide_a_cluster_that_is_registered_elsewhere():
    need("kustomize")
    application_set([{"clusters": {}}], {"path": "x"}, name="hub/apps")
    write("hub/git.yaml", obj("v1", "Secret", "git", "argocd", {"argocd.argoproj.io/secret-type": "repository"}))
    write("hub/kustomization.yaml", {"resources": ["apps.yaml", "git.yaml"]})
    register("east"), hazard("x")
    assert any("east" in clusters for _, *clusters in errors())
