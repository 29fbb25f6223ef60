"""What stands in a chart's folder, and is not rendered with it, is not hidden by the chart."""

import pytest

from tests.support import argo, binding, checked, local_chart, need, policy, switched_chart, text_of, verdicts, write

TEMPLATE = "guard/templates/all.yaml"
ON = {"guard": True}


@pytest.fixture(autouse=True)
def helm():
    need("helm")


@pytest.mark.parametrize(("path", "rule"), [("values-prod.yaml", "values-*.yaml"), ("envs/prod.yaml", "envs/")])
def test_a_values_file_in_helmignore_is_a_variant(path, rule):
    switched_chart("guard", {"guard": False})
    write(f"guard/{path}", ON)
    write("guard/.helmignore", rule)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


def test_an_application_beside_its_chart_is_followed():
    switched_chart("guard", {"guard": False})
    write("guard/application.yaml", argo("guard", path="guard", helm={"valuesObject": ON}))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_such_an_application_hides_neither_its_chart_nor_the_rest():
    switched_chart("guard", ON)
    write("guard/application.yaml", argo("guard", path="guard", helm={"valuesObject": {"guard": False}}))
    write("other.yaml", policy("other"), binding("other"))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE), ("error", "other", "other.yaml")]


def test_an_application_in_a_charts_examples_fails_no_run():
    switched_chart("guard", {"guard": False})
    write("guard/examples/application.yaml", argo("guard", path="guard", helm={"valuesObject": ON}))
    report = checked()
    assert (report.findings, [own.location.path for own in report.not_applied]) == (
        (),
        ["guard/examples/application.yaml"],
    )


def test_a_manifest_beside_a_deployed_chart_is_not_applied():
    local_chart("app", "")
    write("app/extra/all.yaml", policy(), binding())
    write("application.yaml", argo("app", path="app"))
    assert verdicts(checked()) == [("warning", "guard", "app/extra/all.yaml", "(not applied)")]


def test_a_manifest_that_the_chart_reads_is_judged_once():
    local_chart("app", '{{ .Files.Get "extra/all.yaml" }}')
    write("app/extra/all.yaml", policy(), binding())
    write("application.yaml", argo("app", path="app"))
    assert [own[:2] + own[3:] for own in verdicts(checked())] == [("error", "guard")]


def test_a_deployer_below_a_top_chart_that_applies_itself_is_followed():
    write("Chart.yaml", {"apiVersion": "v2", "name": "root", "version": "1.0.0"})
    write("templates/root.yaml", text_of(argo("root", path=".")))
    switched_chart("guard", {"guard": False})
    write("by-hand/application.yaml", argo("guard", path="guard", helm={"valuesObject": ON}))
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_a_chart_in_the_folder_of_a_deployed_one_is_judged():
    need("helmfile")
    local_chart("app", "")
    switched_chart("app/guard", ON)
    write("helmfile.yaml", {"releases": [{"name": "app", "chart": "./app"}]})
    assert verdicts(checked()) == [("error", "guard", f"app/{TEMPLATE}")]
