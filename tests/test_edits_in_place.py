"""Flux and Argo CD write their fields into the kustomization that they build, which an overlay would not equal."""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.charts import TO_FAIL, TO_IGNORE
from tests.support import (
    COMPONENT,
    argo,
    binding,
    checked,
    cli,
    constraint,
    flux,
    kustomize,
    need,
    obj,
    policy,
    template,
    verdicts,
    workload,
    write,
)

DEPLOYERS = pytest.mark.parametrize("deployer", ["Flux", "Argo CD"])


@pytest.fixture(autouse=True)
def renderer():
    need("kustomize")


def deploy(deployer, **fields):
    own = flux("app", "./app", **fields) if deployer == "Flux" else argo("app", path="app", kustomize=fields)
    write("clusters/prod/app.yaml", own)


def errors():
    return [own[1:] for own in verdicts(checked(distributions=("kubeadm",))) if own[0] == "error"]


def mode_when_written_in(key, entries):
    """Returns the policy's failurePolicy from the real kustomize, with the entries added to the kustomization."""
    path = Path("app/kustomization.yaml")
    saved = path.read_text()
    own = yaml.safe_load(saved)
    write(path, own | {key: [*own.get(key, ()), *entries]})
    built = subprocess.run(["kustomize", "build", "app"], capture_output=True, check=True).stdout
    path.write_text(saved)
    return next(own["spec"]["failurePolicy"] for own in yaml.safe_load_all(built) if own["kind"].endswith("Policy"))


@DEPLOYERS
@pytest.mark.parametrize(("written", "patch", "mode"), [("Ignore", TO_FAIL, "Fail"), ("Fail", TO_IGNORE, "Ignore")])
def test_the_kustomizations_patch_reaches_the_deployers_component(deployer, written, patch, mode):
    write("guard/guard.yaml", policy(failurePolicy=written), binding())
    kustomize("guard", "guard.yaml", **COMPONENT)
    write("app/settings.yaml", obj("v1", "ConfigMap", "settings"))
    kustomize("app", "settings.yaml", patches=[patch])
    deploy(deployer, components=["../guard"])
    assert mode_when_written_in("components", ["../guard"]) == mode
    assert errors() == [("guard", "guard/guard.yaml", "prod")] * (mode == "Fail")


@DEPLOYERS
def test_a_replacement_follows_the_deployers_patch(deployer):
    settings = obj("v1", "ConfigMap", "settings", data={"mode": "Ignore"})
    write("app/all.yaml", policy(failurePolicy="Ignore"), binding(), settings)
    target = {"select": TO_FAIL["target"], "fieldPaths": ["spec.failurePolicy"]}
    source = {"kind": "ConfigMap", "fieldPath": "data.mode"}
    kustomize("app", "all.yaml", replacements=[{"source": source, "targets": [target]}])
    patch = {"target": {"kind": "ConfigMap"}, "patch": "- {op: add, path: /data/mode, value: Fail}"}
    deploy(deployer, patches=[patch])
    assert mode_when_written_in("patches", [patch]) == "Fail"
    assert errors() == [("guard", "app/all.yaml", "prod")]


@DEPLOYERS
def test_the_deployers_prefix_replaces_that_of_the_kustomization(deployer):
    write("app/guard.yaml", policy(), binding())
    kustomize("app", "guard.yaml", namePrefix="old-")
    deploy(deployer, namePrefix="new-")
    assert errors() == [("new-guard", "app/guard.yaml", "prod")]


def test_an_image_is_named_as_the_kustomization_names_it():
    write(
        "app/all.yaml",
        workload("gatekeeper-audit", "gatekeeper-system", "engine", args=["--operation=audit", "--operation=generate"]),
        template(),
        constraint(),
    )
    kustomize(
        "app", "all.yaml", images=[{"name": "engine", "newName": "openpolicyagent/gatekeeper", "newTag": "v3.17.0"}]
    )
    deploy("Flux")
    assert errors() == []
    deploy("Flux", images=[{"name": "engine", "newTag": "v3.22.0"}])
    assert errors() == [("gatekeeper-noroot", "app/all.yaml", "prod")]


def test_the_file_of_an_applications_patch_is_in_its_folder():
    write("app/guard.yaml", policy(failurePolicy="Ignore"), binding())
    write("app/strict.yaml", TO_FAIL["patch"])
    kustomize("app", "guard.yaml")
    deploy("Argo CD", patches=[{"path": "strict.yaml", "target": TO_FAIL["target"]}])
    assert errors() == [("guard", "app/guard.yaml", "prod")]


def test_a_kustomization_below_the_path_is_a_base():
    write("app/inner/guard.yaml", policy(), binding())
    kustomize("app/inner", "guard.yaml", namePrefix="old-")
    deploy("Flux", namePrefix="new-")
    assert errors() == [("new-old-guard", "app/inner/guard.yaml", "prod")]


def test_the_edits_of_one_cluster_do_not_reach_another():
    write("app/guard.yaml", policy(failurePolicy="Ignore"), binding())
    kustomize("app", "guard.yaml")
    deploy("Flux", patches=[TO_FAIL])
    write("clusters/dev/app.yaml", flux("app", "./app", targetNamespace="dev"))
    assert errors() == [("guard", "app/guard.yaml", "prod")]
    assert (cli("fix", "--write").exit_code, errors()) == (0, [])
