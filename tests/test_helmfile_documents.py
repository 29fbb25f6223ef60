"""A `---` with a blank or a comment after it starts a YAML document within one part of a helmfile."""

import pytest

from tests.support import checked, helmfile_deploys_a_policy, need, switched_chart, verdicts, write

TEMPLATE = "charts/guard/templates/all.yaml"
GUARD = "releases:\n- {name: guard, chart: ./charts/guard, values: [{guard: true}]}\n"
OTHER = "releases:\n- {name: other, chart: ./charts/guard}\n"
NAMES = pytest.mark.parametrize("name", ["helmfile.yaml", "helmfile.yaml.gotmpl"])


@pytest.fixture(autouse=True)
def chart(tmp_path, monkeypatch):
    need("helm", "helmfile")
    monkeypatch.chdir(tmp_path)
    switched_chart("charts/guard")


@NAMES
@pytest.mark.parametrize("separator", ["--- \n", "--- # more\n"])
@pytest.mark.parametrize("documents", [(GUARD, OTHER), (OTHER, GUARD)])
def test_the_releases_of_all_documents_add_up(name, separator, documents):
    write(name, separator.join(documents))
    report = checked()
    assert helmfile_deploys_a_policy()
    assert (verdicts(report), list(report.unread)) == ([("error", "guard", TEMPLATE)], [])


@NAMES
def test_the_environments_of_an_earlier_document_reach_the_releases(name):
    environments = "environments:\n  dev: {values: [{wanted: false}]}\n  prod: {values: [{wanted: true}]}\n"
    write(name, environments + "--- \n" + GUARD.replace("{guard: true}", "guard.yaml.gotmpl"))
    write("guard.yaml.gotmpl", "guard: {{ .Values.wanted }}\n")
    assert [own for own in ("dev", "prod") if helmfile_deploys_a_policy(own)] == ["prod"]
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


def test_a_template_may_give_several_documents():
    write("helmfile.yaml.gotmpl", OTHER + "--- \n" + GUARD.replace("true", "{{ not false }} "))
    assert helmfile_deploys_a_policy()
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)]


def test_an_environment_that_is_declared_twice_in_one_part_is_listed_as_not_read():
    environments = "environments:\n  prod: {values: [{wanted: true}]}\n"
    write("helmfile.yaml", environments + "--- \n" + environments + "---\n" + GUARD)
    report = checked()
    assert verdicts(report) == [("error", "guard", TEMPLATE, "prod")]
    assert [(entry.reason, entry.location.line) for entry in report.unread] == [
        ("this environment is declared twice in one part of the helmfile", 5)
    ]
