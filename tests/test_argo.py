"""The fields of an Argo CD Application that change what is applied."""

import pytest

from tests.charts import FAIL, IGNORE, TEMPLATE, chart, errors, unread
from tests.support import argo, backend, behind, binding, kustomize, local_chart, need, obj, policy, webhook, write

APP = "clusters/prod/app.yaml"
IN_CHART = [("guard", TEMPLATE, "prod")]


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


@pytest.mark.parametrize(
    ("mode", "condition", "helm"),
    [
        ("Fail", '.Capabilities.APIVersions.Has "example.com/v1"', {"apiVersions": ["example.com/v1"]}),
        ("Ignore", "true", {"valueFiles": ["envs/*.yaml"]}),
        ("Ignore", "true", {"valueFiles": ["/charts/guard/envs/prod.yaml"]}),
        ("Fail", "true", {"valueFiles": ["absent.yaml"], "ignoreMissingValueFiles": True}),
        (
            "Fail",
            'eq (join "" .Values.l) "ab"',
            {"parameters": [{"name": "l[0]", "value": "a"}, {"name": "l[1]", "value": "b"}]},
        ),
        ("Ignore", "true", {"valuesObject": IGNORE, "parameters": [{"name": "mode", "value": "Fail"}]}),
        ("Fail", "true", {"valuesObject": {"replicas": 2}, "values": "mode: Ignore"}),
    ],
    ids=["apis", "glob", "from-root", "missing-file", "list-index", "parameter-wins", "object-replaces-text"],
)
def test_a_helm_field_is_honoured(mode, condition, helm):
    chart(mode, condition)
    write("charts/guard/envs/prod.yaml", FAIL)
    write(APP, argo("guard", path="charts/guard", helm=helm))
    assert errors() == IN_CHART


@pytest.mark.parametrize(
    ("entries", "last"),
    [
        (["envs/**/*.yaml"], "nested/c.yaml"),
        (["envs/z.yaml", "envs/*.yaml"], "a.yaml"),
        (["envs/*.yaml", "envs/a.yaml"], "a.yaml"),
        (["envs/z*.yaml", "envs/*.yaml"], "a.yaml"),
        (["envs/a.yaml", "envs/z.yaml", "envs/*.yaml"], ".hidden.yaml"),
    ],
)
def test_the_last_file_of_the_patterns_wins(entries, last):
    chart()
    for name in (".hidden.yaml", "a.yaml", "z.yaml", "nested/c.yaml"):
        write(f"charts/guard/envs/{name}", FAIL if name == last else IGNORE)
    write(APP, argo("guard", path="charts/guard", helm={"valueFiles": entries}))
    assert errors() == IN_CHART


def test_a_file_in_the_source_overrides_the_application():
    chart()
    write("charts/guard/.argocd-source.yaml", {"helm": {"parameters": [{"name": "mode", "value": "Fail"}]}})
    write(APP, argo("guard", path="charts/guard"))
    assert errors() == IN_CHART


@pytest.mark.parametrize("is_disabled", [True, False])
def test_without_the_extension_filter_a_file_of_any_name_is_applied(is_disabled):
    write("infra/policy.yaml.sealed", policy(), binding())
    write("infra/README.md", "# Policies\n\nEach has: a kind: of its own.\n")
    write(APP, argo("guard", path="infra", directory={"disableExtensionFilter": is_disabled, "exclude": "*.md"}))
    assert errors() == [("guard", "infra/policy.yaml.sealed", "prod")] * is_disabled
    assert unread("") == []


@pytest.mark.parametrize("directory", [{"recurse": False}, {"recurse": False, "jsonnet": {"libs": []}}])
def test_a_directory_that_sets_nothing_leaves_a_chart_a_chart(directory):
    chart("Fail")
    write(APP, argo("guard", path="charts/guard", directory=directory))
    assert errors() == IN_CHART


@pytest.mark.parametrize("directory", [{"include": "guard.yaml"}, {"exclude": "{kustomization,other}.yaml"}])
def test_a_directory_that_selects_files_passes_over_the_kustomization(directory):
    write("infra/guard.yaml", policy(), binding())
    write("infra/other.yaml", policy("other"), binding("other"))
    kustomize("infra", "other.yaml")
    write(APP, argo("guard", path="infra", directory=directory))
    assert errors() == [("guard", "infra/guard.yaml", "prod")]


def test_an_excluded_file_is_not_applied():
    write("infra/examples/policy.yaml", policy("example"), binding("example"))
    write("infra/policy.yaml", policy(), binding())
    write(APP, argo("guard", path="infra", directory={"recurse": True, "exclude": "examples/*"}))
    assert errors() == [("guard", "infra/policy.yaml", "prod")]


def test_managed_namespace_metadata_labels_the_namespace():
    write("mesh/all.yaml", webhook(namespaceSelector={"matchLabels": {"inject": "yes"}}), *backend())
    application = argo("mesh", {"name": "in-cluster", "namespace": "hook"}, path="mesh")
    managed = {"labels": {"inject": "yes"}}
    application["spec"]["syncPolicy"] = {"syncOptions": ["CreateNamespace=true"], "managedNamespaceMetadata": managed}
    write(APP, application)
    assert set(errors()) == {("hook", "mesh/all.yaml", "prod")}


@pytest.mark.parametrize(("key", "value"), [("kubeVersion", "1.30"), ("apiVersions", ["example.com/v1"])])
def test_capabilities_for_the_charts_of_a_kustomization_are_listed_as_not_followed(key, value):
    chart(folder="infra/charts/guard")
    write("infra/kustomization.yaml", {"helmCharts": [{"name": "guard"}]})
    write(APP, argo("guard", path="infra", kustomize={key: value}))
    assert unread(f"kustomize.{key}") == [APP]


def test_the_build_environment_is_filled_into_common_labels():
    selector = {"matchLabels": {"owner": "guard"}}
    hook = webhook(failurePolicy="Fail", namespaceSelector=selector)
    kustomize("guard", "all.yaml")
    write("guard/all.yaml", obj("v1", "Namespace", "hook"), hook, *backend())
    write("app.yaml", argo("guard", path="guard", kustomize={"commonLabels": {"owner": "$ARGOCD_APP_NAME"}}))
    assert errors() == [("hook", "guard/all.yaml")]


def test_a_variable_may_end_a_list_in_a_parameter():
    local_chart("guard", behind('eq (toJson .Values.names) `["a","guard"]`'))
    parameter = {"name": "names", "value": "{a,$ARGOCD_APP_NAME}"}
    write("app.yaml", argo("guard", path="guard", helm={"parameters": [parameter]}))
    assert errors() == [("guard", "guard/templates/all.yaml")]
