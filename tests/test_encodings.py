"""Every Unicode encoding is read, and `fix --write` keeps it."""

from pathlib import Path

import pytest

import vaplint
from tests.support import (
    argo,
    binding,
    checked,
    cli,
    commit_all,
    flux,
    kustomize,
    local_chart,
    need,
    obj,
    policy,
    rule,
    switched_chart,
    text_of,
    verdicts,
    webhook,
    write,
)
from vaplint.parse import open_source

TEXT = "# größe\n" + text_of(policy(), binding())


@pytest.mark.parametrize("bom", ["", "\ufeff"], ids=["bare", "BOM"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_is_read_and_fixed_in_its_own_encoding(encoding, bom):
    Path("plain.yaml").write_bytes(TEXT.encode())
    Path("other.yaml").write_bytes((bom + TEXT).encode(encoding))
    assert [(f.gate.name, f.location.line) for f in vaplint.check("other.yaml").findings] == [("guard", 10)]
    for name in ("plain.yaml", "other.yaml"):
        cli("fix", "--write", name)
    fixed = Path("plain.yaml").read_bytes().decode()
    assert fixed != TEXT
    assert Path("other.yaml").read_bytes() == (bom + fixed).encode(encoding)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\0GITCRYPT\0abcdef", "it is a binary file"),
        (b"\0GITCRYPT\0abcde", "it is a binary file"),
        (TEXT.encode("utf-16")[:-1], "not valid UTF-16 text"),
    ],
    ids=["even length", "odd length", "cut short"],
)
def test_what_is_not_text_is_listed(content, reason):
    assert [fault.reason for fault in open_source("f", content).file_faults] == [reason]


NARROW = policy(rules=[rule("widgets", "example.com")])
PROD = {"name": "prod", "clusterName": "prod"}


def patch_beside_a_remote_base():
    write("policy.yaml", NARROW, binding())
    kustomize(".", "policy.yaml", "https://example.com/base.yaml", patchesStrategicMerge=["wide.yaml"])
    write("wide.yaml", policy())
    return "wide.yaml"


def file_whose_annotations_are_replaced():
    write("gate.yaml", policy(), binding())
    patch = text_of([{"op": "add", "path": "/metadata/annotations", "value": {"team": "platform"}}])
    kustomize(".", "gate.yaml", patches=[{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": patch}])
    return "gate.yaml"


def fleet_overlay():
    write("a/fleet.yaml", {"targetCustomizations": [PROD | {"yaml": {"overlays": ["wide"]}}]})
    write("a/policy.yaml", NARROW)
    write("a/binding.yaml", binding())
    write("a/overlays/wide/policy_patch.yaml", {"spec": {"matchConstraints": {"resourceRules": [rule()]}}})
    return "a/overlays/wide/policy_patch.yaml"


def fleet_patch_of_a_chart():
    local_chart("a/chart", text_of(NARROW, binding()))
    write("a/fleet.yaml", {"helm": {"chart": "chart"}, "targetCustomizations": [PROD | {"kustomize": {"dir": "k"}}]})
    kustomize("a/k", patches=[{"path": "wide.yaml"}])
    write("a/k/wide.yaml", policy())
    return "a/k/wide.yaml"


def file_of_a_git_generator():
    generator = {"git": {"repoURL": "https://example.com/fleet.git", "files": [{"path": "clusters/*.json"}]}}
    application = argo("guard", {"name": "{{cluster}}"}, path="guard")
    spec = {"generators": [generator], "template": {"metadata": {"name": "guard"}, "spec": application["spec"]}}
    write("set.yaml", obj("argoproj.io/v1alpha1", "ApplicationSet", "guard", "argocd", spec=spec))
    write("guard/all.yaml", policy(), binding())
    write("clusters/prod.json", '{"cluster": "prod"}')
    commit_all("https://example.com/fleet.git")
    return "clusters/prod.json"


def terraform_module():
    switched_chart("guard")
    attributes = 'name = "guard"\n  chart = "./guard"\n  values = [templatefile("prod.tpl", { key = "guard" })]'
    write("main.tf", f'resource "helm_release" "guard" {{\n  {attributes}\n}}\n')
    write("prod.tpl", "${key}: true\n")
    return "main.tf"


def terraform_values():
    terraform_module()
    return "prod.tpl"


def template_that_computes_its_version():
    hook = text_of(webhook()).replace("admissionregistration.k8s.io/v1", '{{ include "version" . }}')
    local_chart("app", hook)
    write("app/templates/_helpers.tpl", '{{ define "version" }}admissionregistration.k8s.io/v1{{ end }}')
    write("sync.yaml", flux("other", "./other"))
    write("other/map.yaml", obj("v1", "ConfigMap", "map"))
    return "app/templates/all.yaml"


@pytest.mark.parametrize(
    ("write_input", "encoding"),
    [
        (patch_beside_a_remote_base, "utf-16"),
        (file_whose_annotations_are_replaced, "utf-8-sig"),
        (fleet_overlay, "utf-16"),
        (fleet_patch_of_a_chart, "utf-16"),
        (file_of_a_git_generator, "utf-16"),
        (terraform_module, "utf-16"),
        (terraform_values, "utf-16"),
        (template_that_computes_its_version, "utf-8-sig"),
    ],
)
def test_a_file_that_a_deployer_reads_gives_the_same_verdict_in_another_encoding(write_input, encoding):
    need("helm", "kustomize")
    path = Path(write_input())
    plain = checked()
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding)
    other = checked()
    assert plain.findings
    assert (verdicts(other), other.unread) == (verdicts(plain), plain.unread)
