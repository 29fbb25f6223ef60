"""An environment's values are also judged after those that the environments seem to share."""

import pytest

from tests.support import argo, binding, checked, cli, local_chart, need, policy, text_of, verdicts, write

ON, FAIL = {"guard": True}, {"mode": "Fail"}
COMBINED = "prod (with shared values)"


@pytest.fixture(autouse=True)
def chart():
    """Its policy is a hazard only with both ON and FAIL."""
    need("helm")
    text = text_of(policy(failurePolicy="MODE"), binding()).replace("MODE", "{{ .Values.mode }}")
    local_chart(
        "chart", f"{{{{ if .Values.guard }}}}\n{text}{{{{ end }}}}", {"guard": False, "mode": "Ignore", "pods": 1}
    )


def error(*clusters):
    return [("error", "guard", "chart/templates/all.yaml", *clusters)]


@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ("chart/values-common.yaml", "chart/values-prod.yaml"),
        ("chart/values-base.yaml", "envs/prod/chart.yaml"),
        ("envs/common.yaml", "envs/prod.yaml"),
        ("envs/shared/values.yaml", "envs/prod/values.yaml"),
        ("envs/common/chart/values.yaml", "envs/prod/chart/values.yaml"),
        ("values/global.yaml", "values/prod.yaml"),
        ("deploy/values.yaml", "deploy/values-prod.yaml"),
    ],
)
def test_a_hazard_that_needs_both_files_is_found(shared, own):
    write(shared, ON)
    write(own, FAIL)
    report = checked()
    assert (verdicts(report), report.unread) == (error(COMBINED), ())
    assert f"chart chart with {shared}, {own}" in cli("inventory").stdout


def test_the_environment_wins_over_what_is_shared():
    write("envs/common.yaml", ON | FAIL)
    write("envs/prod.yaml", {"pods": 3})
    write("envs/dev.yaml", {"mode": "Ignore"})
    assert verdicts(checked()) == error(COMBINED)


def test_an_environments_own_values_come_after_the_common_file_beside_them():
    write("envs/prod/common.yaml", ON | {"mode": "Ignore"})
    write("envs/prod/values.yaml", FAIL)
    assert verdicts(checked()) == error(COMBINED)


def test_the_nearer_of_two_shared_files_wins():
    write("chart/values-common.yaml", {"guard": False})
    write("envs/base.yaml", ON)
    write("envs/prod.yaml", FAIL)
    assert verdicts(checked()) == error(COMBINED)


def test_a_shared_file_never_hides_the_hazard_of_an_environment_alone():
    write("chart/values-base.yaml", {"mode": "Ignore"})
    write("chart/values.yaml", {"guard": False} | FAIL)
    write("chart/values-prod.yaml", ON)
    assert verdicts(checked()) == error("prod")


@pytest.mark.parametrize("shared", ["envs/dev/common.yaml", "envs/dev/values.yaml", "chart/ci/common-values.yaml"])
def test_the_values_of_another_environment_or_of_a_test_are_not_shared(shared):
    write(shared, ON)
    write("envs/prod/values.yaml", FAIL)
    assert verdicts(checked()) == []


def test_shared_values_that_no_gate_reads_add_no_cluster():
    write("chart/values-common.yaml", {"pods": 2})
    write("chart/values-prod.yaml", ON | FAIL)
    assert verdicts(checked()) == error("prod")


def test_the_cluster_keeps_the_rest_of_its_environment():
    write("envs/common.yaml", ON)
    write("envs/prod/values.yaml", FAIL)
    write("envs/prod/other.yaml", policy("other"), binding("other"))
    assert verdicts(checked()) == [*error(COMBINED), ("error", "other", "envs/prod/other.yaml", "prod", COMBINED)]


def test_a_deployer_says_which_files_go_together():
    write("chart/values-common.yaml", ON)
    write("chart/values-prod.yaml", FAIL)
    write("app.yaml", argo("guard", path="chart", helm={"valueFiles": ["values-prod.yaml"]}))
    assert verdicts(checked()) == []


def test_files_that_no_deployer_uses_give_a_warning():
    write("chart/values-common.yaml", ON)
    write("chart/values-prod.yaml", FAIL)
    write("app.yaml", argo("guard", path="chart", helm={"valueFiles": ["values-common.yaml"]}))
    assert verdicts(checked()) == [("warning", "guard", "chart/templates/all.yaml", f"{COMBINED} (not applied)")]
