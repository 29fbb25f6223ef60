"""A generator that changes an object of a remote base does not keep the rest from being built."""

import pytest

from tests.support import binding, checked, kustomize, need, obj, policy, release, verdicts, write

REMOTE = "https://example.com/platform//install?ref=v1"
CLOSING = {"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": "- {op: remove, path: /spec/failurePolicy}"}
CLOSED = "values.yaml=validatingWebhookFailurePolicy: Fail"


@pytest.fixture(autouse=True)
def _kustomize():
    need("kustomize")


@pytest.mark.parametrize("key", ["configMapGenerator", "secretGenerator"])
@pytest.mark.parametrize("behavior", ["merge", "replace"])
@pytest.mark.parametrize("folder", ["base", "overlays/prod"])
def test_the_patch_that_closes_a_gate_is_applied(key, behavior, folder):
    write("base/gate.yaml", policy(failurePolicy="Ignore"), binding())
    generators = {folder: {key: [{"name": "settings", "behavior": behavior, "literals": ["a=b"]}]}}
    kustomize("base", REMOTE, "gate.yaml", **generators.get("base", {}))
    kustomize("overlays/prod", "../../base", patches=[CLOSING], **generators.get("overlays/prod", {}))
    report = checked()
    assert verdicts(report) == [("error", "guard", "base/gate.yaml", "prod")]
    assert [entry.reason for entry in report.unread] == [f"{REMOTE} is remote"]


@pytest.mark.parametrize("is_generated", [False, True])
@pytest.mark.parametrize("prefix", ["", "own-"])
def test_a_generator_that_changes_a_local_object_is_kept(is_generated, prefix):
    reference = {"kind": "ConfigMap", "name": f"{prefix}settings"}
    objects = [] if is_generated else [obj("v1", "ConfigMap", "settings")]
    write("base/all.yaml", release(spec={"valuesFrom": [reference]}), *objects)
    generators = [{"name": "settings", "literals": ["a=b"]}] if is_generated else []
    kustomize("base", REMOTE, "all.yaml", namePrefix=prefix, configMapGenerator=generators)
    merging = {"name": f"{prefix}settings", "behavior": "merge", "literals": [CLOSED]}
    kustomize("overlays/prod", "../../base", configMapGenerator=[merging])
    errors = {own.gate.webhook for own in checked().findings if own.severity == "error"}
    assert errors == {"validation.gatekeeper.sh"}


def test_with_no_remote_base_the_build_is_broken():
    write("app/gate.yaml", policy(), binding())
    kustomize("app", "gate.yaml", configMapGenerator=[{"name": "settings", "behavior": "merge", "literals": ["a=b"]}])
    assert [(entry.broken, "cannot merge or replace" in entry.reason) for entry in checked().unread] == [(True, True)]
