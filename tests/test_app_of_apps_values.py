"""A chart that has no gate of its own may deploy one. The values of its deployers count like those of a gate."""

import subprocess

import pytest

from tests.support import (
    argo,
    behind,
    checked,
    depends,
    local_chart,
    local_release,
    need,
    switched_chart,
    text_of,
    verdicts,
    write,
)

ON, ENFORCE = {"policies": True}, {"enforce": True}
DEFAULTS = {"policies": False, "enforce": False, "replicas": 1}
APPLICATION = argo("guard", path="charts/guard", helm={"valuesObject": {"guard": "ENFORCE"}})
RELEASE = local_release("charts/guard", values={"guard": "ENFORCE"})
COMBINED = "prod (with shared values)"


@pytest.fixture(autouse=True)
def guard():
    need("helm")
    switched_chart("charts/guard", {"guard": False})


def app_of_apps(deployer=APPLICATION):
    """It deploys a hazard only with both ON and ENFORCE."""
    text = text_of(deployer).replace("ENFORCE", "{{ .Values.enforce }}")
    local_chart("apps", behind(".Values.policies", text), DEFAULTS)


def helm_switches_it_on(*paths):
    command = ["helm", "template", "apps", *(f"--values={path}" for path in paths)]
    return b"guard: true" in subprocess.run(command, capture_output=True, check=True).stdout


def error(*clusters):
    return [("error", "guard", "charts/guard/templates/all.yaml", *clusters)]


@pytest.mark.parametrize("deployer", [APPLICATION, RELEASE])
@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ("apps/values-common.yaml", "apps/values-prod.yaml"),
        ("apps/envs/prod/common.yaml", "apps/envs/prod/values.yaml"),
        ("envs/common.yaml", "envs/prod.yaml"),
    ],
)
def test_a_hazard_that_needs_a_shared_file_is_found(deployer, shared, own):
    app_of_apps(deployer)
    write(shared, ON)
    write(own, ENFORCE)
    assert [helm_switches_it_on(*paths) for paths in ([shared], [own], [shared, own])] == [False, False, True]
    assert verdicts(checked()) == error(COMBINED)


def test_an_environment_that_is_called_base_gives_its_deployers_to_no_other():
    app_of_apps()
    write("apps/values-base.yaml", ON | {"name": "base"})
    write("apps/values-prod.yaml", ENFORCE | {"name": "prod"})
    assert verdicts(checked()) == []


def test_shared_values_that_no_deployer_reads_add_no_cluster():
    app_of_apps()
    write("apps/values-common.yaml", {"replicas": 2})
    write("apps/values-prod.yaml", ON | ENFORCE)
    assert verdicts(checked()) == error("prod")


@pytest.mark.parametrize(
    ("path", "more", "cluster"),
    [("values/east.yaml", {}, "east"), ("envs/prod.yaml", {"region": "north", "owner": "platform"}, "prod")],
)
def test_a_file_that_only_the_keys_of_a_deployer_tie_to_the_chart_is_judged(path, more, cluster):
    app_of_apps()
    write(path, ON | ENFORCE | more)
    assert helm_switches_it_on(path)
    assert verdicts(checked()) == error(cluster)


def test_such_a_file_is_listed_when_its_path_suggests_no_values():
    app_of_apps()
    write("deploy/east.yaml", ON | ENFORCE)
    report = checked()
    assert (verdicts(report), [entry.location.path for entry in report.unread]) == ([], ["deploy/east.yaml"])


def test_the_values_of_a_remote_dependency_that_makes_deployers():
    depends("apps", name="argocd-apps", version="2.0.5", repository="https://argoproj.github.io/argo-helm")
    spec = argo("guard", path="charts/guard")["spec"] | {"project": "default"}
    switch = {"source": {"helm": {"valuesObject": {"guard": True}}}}
    write("apps/values-common.yaml", {"argocd-apps": {"applications": {"guard": spec}}})
    write("apps/values-prod.yaml", {"argocd-apps": {"applications": {"guard": switch}}})
    assert verdicts(checked()) == error(COMBINED)


def test_an_app_of_apps_that_applies_itself_with_its_shared_file_is_judged_only_with_it():
    files = ["envs/NAME/common.yaml", "envs/NAME/values.yaml"]
    own = text_of(argo("apps", path="apps", helm={"valueFiles": files})).replace("NAME", "{{ .Values.cluster }}")
    app_of_apps()
    write("apps/templates/own.yaml", '# {{ required "A region is needed." .Values.region }}\n' + own)
    for name, values in (("prod", ENFORCE), ("dev", {"enforce": False})):
        write(f"apps/envs/{name}/common.yaml", ON | {"cluster": name})
        write(f"apps/envs/{name}/values.yaml", values | {"region": "north"})
    report = checked()
    assert (verdicts(report), report.unread, report.not_applied) == (error("prod"), (), ())
