"""Values in several YAML documents, which helm 4 merges and of which helm 3 reads the first."""

import pytest

from tests.support import argo, checked, commit_all, need, obj, switched_chart, verdicts, write

TEMPLATE = "charts/guard/templates/all.yaml"


@pytest.fixture(autouse=True)
def chart(in_empty_folder):
    need("helm")
    switched_chart("charts/guard")


def as_field(values):
    write("app.yaml", argo("guard", path="charts/guard", helm={"values": values}))
    return "app.yaml"


def as_file(values):
    write("charts/guard/prod.yaml", values)
    write("app.yaml", argo("guard", path="charts/guard", helm={"valueFiles": ["prod.yaml"]}))
    return "charts/guard/prod.yaml"


def in_helmfile(values, name="prod.yaml"):
    need("helmfile")
    write(name, values)
    write("helmfile.yaml", {"releases": [{"name": "guard", "chart": "./charts/guard", "values": [name]}]})
    return name


def in_helmfile_template(values):
    return in_helmfile(values.replace("true", "{{ not false }}"), "prod.yaml.gotmpl")


def judged():
    commit_all("https://example.com/fleet.git")
    report = checked()
    listed = [entry.location.path for entry in report.unread if "several YAML documents" in entry.reason]
    assert [entry.broken for entry in report.unread] == [False] * len(listed)
    return verdicts(report), listed


@pytest.mark.parametrize("write_values", [as_field, as_file, in_helmfile, in_helmfile_template])
@pytest.mark.parametrize(
    ("values", "severities"),
    [
        ("other: 1\n---\nguard: true\n", ["warning"]),
        ("guard: true\n---\nother: 1\n", ["error"]),
        ("guard: true\n---\nguard: false\n", []),
    ],
)
def test_a_later_document_is_listed_and_weakens_only_what_it_sets(write_values, values, severities):
    path = write_values(values)
    assert judged() == ([(severity, "guard", TEMPLATE) for severity in severities], [path])


@pytest.mark.parametrize("write_values", [as_field, as_file, in_helmfile, in_helmfile_template])
def test_an_empty_document_is_no_second_one(write_values):
    write_values("---\nguard: true\n---\n# the end\n")
    assert judged() == ([("error", "guard", TEMPLATE)], [])


def test_a_chart_whose_defaults_have_several_documents_is_rendered():
    write("charts/guard/values.yaml", "guard: true\n---\nother: 1\n")
    assert judged() == ([("error", "guard", TEMPLATE)], ["charts/guard/values.yaml"])


def test_a_file_outside_the_chart_belongs_to_it_by_any_of_its_documents():
    switched_chart("charts/guard", {"guard": False})
    write("envs/prod/guard/values.yaml", "other: 1\n---\nguard: true\n")
    assert judged() == ([("warning", "guard", TEMPLATE, "prod")], ["envs/prod/guard/values.yaml"])


@pytest.mark.parametrize("is_secret", [False, True])
def test_a_later_document_reaches_a_chart_that_is_judged_by_its_values(is_secret):
    values = "replicas: 2\n---\nvalidatingWebhookFailurePolicy: Fail\n"
    given = {"valuesSecrets": [{"name": "values", "keys": ["a"]}]} if is_secret else {"valuesContent": values}
    spec = {"chart": "gatekeeper", "version": "3.19.0", **given}
    secret = obj("v1", "Secret", "values", "kube-system", stringData={"a": values})
    write("k3s.yaml", obj("helm.cattle.io/v1", "HelmChart", "gatekeeper", "kube-system", spec=spec), secret)
    report = checked("k3s.yaml")
    assert {f.severity for f in report.findings if f.gate.webhook == "validation.gatekeeper.sh"} == {"warning"}
    assert ["several YAML documents" in entry.reason for entry in report.unread] == [True]
