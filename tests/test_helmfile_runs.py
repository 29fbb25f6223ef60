"""One run of helmfile serves the templates of many helmfiles, and no template changes the result of another."""

import re

import pytest

import vaplint
from tests.support import checked, need, switched_chart, verdicts, write
from vaplint.sources.deployers import helmfile_runs
from vaplint.sources.render import stage

TEMPLATE = "chart/templates/all.yaml"


@pytest.fixture(autouse=True)
def runs(monkeypatch):
    """Has the number of templates in each run of helmfile."""
    need("helm", "helmfile")
    switched_chart("chart", {"guard": False})
    counts, run = [], stage._run

    def counted(own):
        if own.command[0] == "helmfile":
            counts.append(own.files["helmfile.yaml.gotmpl"].count(b"(tpl "))
        return run(own)

    monkeypatch.setattr(stage, "_run", counted)
    monkeypatch.setattr(helmfile_runs, "CORES", 1)
    return counts


def service(name, guard="false"):
    release = f"{{name: {name}, chart: ../../chart, values: [{{guard: {{{{ {guard} }}}} }}]}}"
    write(
        f"services/{name}/helmfile.yaml.gotmpl",
        f"environments: {{dev: {{}}, prod: {{}}}}\n---\nreleases: [{release}]\n",
    )


def services(count):
    for number in range(count):
        service(f"app-{number}")
    service("guard", 'eq .Environment.Name "prod"')


def test_more_helmfiles_need_no_more_runs(runs):
    def count_of_runs(count):
        runs.clear()
        services(count)
        assert verdicts(vaplint.check(".", vaplint.Options(cache=False))) == [("error", "guard", TEMPLATE, "prod")]
        return len(runs)

    assert count_of_runs(1) == count_of_runs(10) > 0


def test_an_edit_evaluates_only_the_templates_of_its_own_file(runs):
    services(3)
    vaplint.check()
    runs.clear()
    service("guard", 'eq .Environment.Name "dev"')
    assert verdicts(vaplint.check()) == [("error", "guard", TEMPLATE, "dev")]
    assert sum(runs) == 4  # for dev, prod, the default environment and one that is not declared


FAULTS = ['fail "no"', ".Values.missing.key", "if", 'fail "at <tpl (index $input.texts 0)"', 'fail "out of memory"']


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("names_the_call", [True, False])
def test_a_template_that_fails_takes_no_other_with_it(fault, names_the_call, monkeypatch):
    if not names_the_call:
        monkeypatch.setattr(helmfile_runs, "_FAILED_CALL", re.compile(b"no helmfile prints this"))
    services(1)
    service("broken", fault)
    report = vaplint.check()
    assert verdicts(report) == [("error", "guard", TEMPLATE, "prod")]
    assert {entry.location.path for entry in report.unread} == {"services/broken/helmfile.yaml.gotmpl"}


def test_a_template_that_fails_is_not_tried_again(runs):
    services(2)
    service("broken", 'fail "no"')
    first = vaplint.check()
    runs.clear()
    assert (vaplint.check(), runs) == (first, [])


def test_a_template_that_reads_its_whole_context_gets_that_of_each_environment():
    service("guard", 'toJson . | contains "prod"')
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


@pytest.mark.parametrize("context", [".", "$", ".Environment"])
def test_environment_values_that_read_their_whole_context_are_evaluated_for_each_helmfile(context):
    write("shared.gotmpl", f'guard: {{{{ toJson {context} | contains "strict" }}}}\n')
    for name in ("lax", "strict"):
        layers = f"values: [{{mode: {name}}}]\n---\nenvironments: {{prod: {{values: [../shared.gotmpl]}}}}\n---\n"
        release = "{name: app, chart: ../chart, values: [{guard: {{ .Values.guard }} }]}"
        write(f"{name}/helmfile.yaml.gotmpl", f"{layers}releases: [{release}]\n")
    vaplint.check()  # with a full cache no helmfile waits, so the second finds the values that the first has evaluated
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


@pytest.mark.parametrize("off", [{"guard": {"isOn": False}}, {"guard": {"isOn": 0}}, {"guard": {"isOn": ""}}])
def test_an_edit_deep_in_the_values_gives_a_template_a_new_result(off):
    release = "{name: app, chart: chart, values: [{guard: {{ not (empty .Values.features.guard.isOn) }} }]}"
    write("helmfile.yaml.gotmpl", f"environments: {{prod: {{values: [prod.yaml]}}}}\n---\nreleases: [{release}]\n")
    write("prod.yaml", {"features": off})
    assert verdicts(checked()) == []
    write("prod.yaml", {"features": {"guard": {"isOn": True}}})
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]
