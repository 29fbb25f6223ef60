"""A post-renderer may not reach a gate that is a hook of its chart."""

from pathlib import Path

import pytest

from tests.charts import TO_FAIL, TO_IGNORE
from tests.support import (
    binding,
    checked,
    cli,
    kustomize,
    local_chart,
    local_release,
    need,
    policy,
    text_of,
    verdicts,
    write,
)

TEMPLATE = "guard/templates/all.yaml"
RELEASE = "clusters/prod/guard.yaml"
DELETE = TO_FAIL | {"patch": "{$patch: delete, kind: any, metadata: {name: any}}"}


@pytest.fixture(autouse=True)
def renderers():
    need("helm", "kustomize")


def chart(mode="Fail", is_hook=True):
    gate = policy(failurePolicy=mode)
    gate["metadata"]["annotations"] = {"helm.sh/hook": "post-install"} if is_hook else {}
    local_chart("guard", text_of(gate, binding()))


def deploy(patch, **spec):
    write(RELEASE, local_release("guard", postRenderers=[{"kustomize": {"patches": [patch]}}], **spec))


@pytest.mark.parametrize("patch", [TO_IGNORE, DELETE], ids=["changed", "deleted"])
@pytest.mark.parametrize(
    ("strategy", "severity"), [("nohooks", "error"), ("", "warning"), ("combined", None), ("separate", None)]
)
def test_the_strategy_says_whether_a_patch_repairs_a_hook(patch, strategy, severity):
    chart()
    deploy(patch, postRenderStrategy=strategy)
    report = checked()
    assert verdicts(report) == [(severity, "guard", TEMPLATE, "prod")] * bool(severity)
    assert report.unread == ()


@pytest.mark.parametrize(("strategy", "is_faulty"), [("nohooks", False), ("", True), ("combined", True)])
def test_a_patch_that_may_reach_a_hook_can_break_it(strategy, is_faulty):
    chart("Ignore")
    deploy(TO_FAIL, postRenderStrategy=strategy)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")] * is_faulty


@pytest.mark.parametrize("strategy", ["nohooks", ""])
def test_a_gate_that_is_no_hook_is_always_patched(strategy):
    chart(is_hook=False)
    deploy(TO_IGNORE, postRenderStrategy=strategy)
    assert verdicts(checked()) == []


def test_a_hook_that_no_patch_changes_is_one_gate():
    chart()
    deploy(TO_FAIL)
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]
    assert cli("inventory").stdout.count("policy guard:") == 1


def test_the_warning_says_why_the_patch_may_not_apply():
    chart()
    deploy(TO_IGNORE)
    assert "does not patch hooks" in " ".join(cli("check").stdout.split())


def test_fleet_may_not_patch_a_hook():
    chart()
    write("guard/fleet.yaml", {"kustomize": {"dir": "overlay"}})
    kustomize("guard/overlay", patches=[TO_IGNORE])
    assert [verdict[:3] for verdict in verdicts(checked())] == [("warning", "guard", TEMPLATE)]


def test_fix_adds_no_patch_that_would_not_reach_the_hook():
    chart()
    deploy(TO_IGNORE, postRenderStrategy="nohooks")
    before = Path(RELEASE).read_text()
    assert cli("fix", "--write", "--distribution", "kubeadm").exit_code == 0
    assert verdicts(checked(distributions=("kubeadm",))) == []
    assert Path(RELEASE).read_text() == before
