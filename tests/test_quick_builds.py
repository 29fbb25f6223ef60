"""A build in its quick form gives what kustomize gives for the user's own files."""

import json
import subprocess
from pathlib import Path

import pytest

import vaplint
from tests.support import (
    binding,
    checked,
    crd,
    kustomize,
    need,
    obj,
    policy,
    text_of,
    verdicts,
    webhook,
    workload,
    write,
)
from vaplint.lint import analyse
from vaplint.parse import open_source
from vaplint.sources.render import stage

GUARD = [("error", "guard", "app/gate.yaml")]
DEPLOYMENT = workload("web", "web")
SIDECAR = {"spec": {"template": {"spec": {"containers": [{"name": "sidecar", "image": "example/sidecar"}]}}}}
ACCOUNT = obj("v1", "ServiceAccount", "web")
WIDGET = obj("example.com/v1", "Widget", "web", spec={"parts": [{"name": "a"}]})


@pytest.fixture
def stages(monkeypatch):
    """Collects the top kustomization of each run of kustomize."""
    need("kustomize")
    tops, run = [], stage._run

    def recording(own):
        files = {stage.staged(path, own.checkout): content for path, content in own.files.items()}
        tops.append(json.loads(files[own.command[2] + "/kustomization.yaml"]))
        return run(own)

    monkeypatch.setattr(stage, "_run", recording)
    write("app/gate.yaml", policy(), binding())
    return tops


def built_by_vaplint():
    (snapshot,) = analyse("app", vaplint.Options(cache=False)).loaded.snapshots
    return list(snapshot.objects.find(None))


def assert_same_as_kustomize():
    printed = subprocess.run(["kustomize", "build", "app"], check=True, capture_output=True).stdout
    assert [own.data for own in built_by_vaplint()] == [own.data for own in open_source("", printed).find(None)]


def merge_into(target, **fields):
    return {"patch": text_of({key: target[key] for key in ("apiVersion", "kind", "metadata")} | fields)}


def json_patch(kind, operation, path, value):
    return {"target": {"kind": kind}, "patch": json.dumps([{"op": operation, "path": path, "value": value}])}


@pytest.mark.parametrize(
    ("item", "patches", "spares_schema"),
    [
        (WIDGET, [merge_into(WIDGET, spec={"parts": [{"name": "b"}]})], True),
        (ACCOUNT, [merge_into(ACCOUNT, automountServiceAccountToken=False)], True),
        (DEPLOYMENT, [merge_into(DEPLOYMENT, **SIDECAR)], False),
        (ACCOUNT, [merge_into(ACCOUNT, secrets=[{"name": name}]) for name in "ab"], False),
        (WIDGET | {"spec": {"inner": DEPLOYMENT}}, [merge_into(WIDGET, spec={"inner": SIDECAR})], False),
        (DEPLOYMENT, [merge_into(WIDGET, **SIDECAR) | {"target": {"kind": "Deploy.*"}}], False),
    ],
    ids=["custom-kind", "no-list", "built-in-list", "lists-of-two-patches", "inner-object", "by-target"],
)
def test_the_schema_is_left_out_only_where_it_merges_no_list(stages, item, patches, spares_schema):
    write("app/item.yaml", item, obj("rbac.authorization.k8s.io/v1", "ClusterRole", "unscoped"))
    kustomize("app", "gate.yaml", "item.yaml", patches=patches, namespace="web")
    assert_same_as_kustomize()
    assert ["openapi" in top for top in stages] == [spares_schema]


@pytest.mark.parametrize(
    ("text", "is_marked"),
    [
        ("# comment\n---\n" + text_of(ACCOUNT, WIDGET).replace("\n", "\r\n"), True),
        (text_of(WIDGET) + "note: |\n  no line break follows", True),
        (json.dumps(WIDGET), False),
        (text_of({"apiVersion": "v1", "kind": "List", "items": [ACCOUNT, WIDGET]}), False),
        (text_of(WIDGET).replace("kind:", '"kind":'), False),
    ],
    ids=["windows", "block-scalar", "json", "list", "quoted-key"],
)
def test_each_object_is_traced_to_its_file_in_any_layout(stages, text, is_marked):
    Path("app/item.yaml").write_bytes(text.encode())
    kustomize("app", "gate.yaml", "item.yaml", namePrefix="x-")
    assert_same_as_kustomize()
    assert ["buildMetadata" not in top for top in stages] == [is_marked]
    assert [own.locate().path for own in built_by_vaplint() if own.kind == "Widget"] == ["app/item.yaml"]


def test_a_file_that_is_also_data_reaches_its_generator_unchanged(stages):
    kustomize("app", "gate.yaml", configMapGenerator=[{"name": "copy", "files": ["gate.yaml"]}])
    assert_same_as_kustomize()


@pytest.mark.parametrize(("behavior", "folder"), [("merge", "app/base"), ("replace", "app")])
def test_a_generated_object_is_traced_to_its_kustomization(stages, behavior, folder):
    kustomize("app/base", configMapGenerator=[{"name": "c", "literals": ["a=1"]}])
    kustomize("app", "gate.yaml", "base", configMapGenerator=[{"name": "c", "behavior": behavior, "literals": ["b=2"]}])
    assert_same_as_kustomize()
    assert ["buildMetadata" in top for top in stages] == [False]
    places = [own.locate().path for own in built_by_vaplint() if own.kind == "ConfigMap"]
    assert places == [f"{folder}/kustomization.yaml"]


def test_a_gate_keeps_its_place_when_a_patch_replaces_its_annotations(stages):
    patch = json_patch("ValidatingAdmissionPolicy", "add", "/metadata/annotations", {"team": "platform"})
    kustomize("app", "gate.yaml", patches=[patch])
    assert verdicts(checked("app")) == GUARD


def test_a_build_that_loses_a_mark_is_run_as_written(stages):
    write("app/item.yaml", obj("v1", "ConfigMap", "c", data={"a": "1"}))
    generator = {"name": "c", "behavior": "merge", "literals": ["b=2"]}
    kustomize("app", "gate.yaml", "item.yaml", configMapGenerator=[generator])
    assert [own.locate().path for own in built_by_vaplint() if own.kind == "ConfigMap"] == ["app/item.yaml"]
    assert ["buildMetadata" in top for top in stages] == [False, True]


def test_an_error_names_the_line_of_the_users_own_file(stages):
    write("app/item.yaml", text_of(ACCOUNT) + "secrets: [\n")
    kustomize("app", "gate.yaml", "item.yaml")
    printed = subprocess.run(["kustomize", "build", "app"], check=False, capture_output=True, text=True).stderr
    line = printed[printed.index("yaml: line") :].split(":")[1]
    assert [line in entry.reason for entry in checked("app").unread if "kustomize failed" in entry.reason] == [True]


def test_overlays_that_say_the_same_are_built_once(stages):
    kustomize("app", "gate.yaml")
    for name in ("dev", "prod", "test"):
        kustomize(f"clusters/{name}", "../../app")
    write("clusters/edge/hook.yaml", webhook(failurePolicy="Ignore"))
    kustomize("clusters/edge", "../../app", "hook.yaml")
    assert verdicts(vaplint.check()) == [(*GUARD[0], "dev", "edge", "prod", "test")]
    assert len(stages) == 2


def large_crd():
    fields = {
        f"field{n}": {"type": "string", "description": "It has two lines.\n\n" + "word " * 40} for n in range(500)
    }
    own = crd()
    own["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": {"type": "object", "properties": fields}}
    return own


def schema_as_built():
    (built,) = (own for own in built_by_vaplint() if own.kind == "CustomResourceDefinition")
    return built.data["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


def test_a_large_crd_is_read_whole_once_for_all_overlays(stages):
    write("app/crd.yaml", ACCOUNT, large_crd(), WIDGET)
    kustomize("app", "gate.yaml", "crd.yaml")
    for name in ("dev", "prod"):
        kustomize(f"clusters/{name}", "../../app", labels=[{"pairs": {"cluster": name}}])
    assert verdicts(vaplint.check()) == [(*GUARD[0], "dev", "prod")]
    assert [top["resources"] for top in stages].count(["crds.yaml"]) == 1
    assert (len(built_by_vaplint()), schema_as_built()) == (5, {})
    assert verdicts(checked()) == [(*GUARD[0], "dev", "prod")]


@pytest.mark.parametrize("fault", ["type: object", "type: ["], ids=["repeated-key", "syntax"])
def test_a_fault_in_a_schema_still_fails_the_build(stages, fault):
    write("app/crd.yaml", text_of(large_crd()).replace("type: object", "type: object\n          " + fault))
    kustomize("app", "gate.yaml", "crd.yaml")
    assert any(entry.broken and "kustomize failed" in entry.reason for entry in checked("app").unread)


def test_a_patch_can_reach_into_a_schema(stages):
    write("app/crd.yaml", large_crd())
    path = "/spec/versions/0/schema/openAPIV3Schema/properties/field1/type"
    kustomize(
        "app", "gate.yaml", "crd.yaml", patches=[json_patch("CustomResourceDefinition", "replace", path, "integer")]
    )
    assert_same_as_kustomize()


def test_a_patch_of_one_schema_leaves_the_other_crds_cut_down(stages):
    patched = crd("Gadget")
    patched["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": {"items": {"type": "object"}}}
    write("app/crd.yaml", large_crd(), patched)
    path = "/spec/versions/0/schema/openAPIV3Schema/items/type"
    patch = json_patch("CustomResourceDefinition", "replace", path, "string")
    patch["target"]["name"] = patched["metadata"]["name"]
    kustomize("app", "gate.yaml", "crd.yaml", patches=[patch])
    built = (own.data["spec"] for own in built_by_vaplint() if own.kind == "CustomResourceDefinition")
    schemas = {spec["names"]["kind"]: spec["versions"][0]["schema"]["openAPIV3Schema"] for spec in built}
    assert schemas == {"Limit": {}, "Gadget": {"items": {"type": "string"}}}
