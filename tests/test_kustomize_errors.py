"""A kustomization that kustomize refuses is reported with the cause, and without the data of its Secrets."""

import json
from pathlib import Path

import pytest

from tests.support import COMPONENT, binding, checked, kustomize, need, obj, policy, text_of, webhook, workload, write

SECRET = obj("v1", "Secret", "s", stringData={"password": "hunter2"})
TARGET = {"version": "v1", "kind": "Secret", "name": "s"}
OPERATION = "- value: hunter2\n  op: add\n  path: /a\n"


def generator(name, *literals, **more):
    return {"secretGenerator": [{"name": name, "literals": list(literals), **more}]}


def replacement(field, **more):
    source = {**TARGET, "fieldPath": field, **more}
    return {"replacements": [{"source": source, "targets": [{"select": TARGET, "fieldPaths": ["metadata.name"]}]}]}


FAULTS = {
    "Secret q does not exist; cannot merge or replace": generator("q", "a=hunter2", behavior="merge"),
    "Secret s exists; can not use behavior": generator("s", "a=hunter2"),
    "an entry of a generator is not of the form key=value": generator("q", "hunter2"),
    'illegally repeats the key "a"': generator("q", "a=hunter2", "a=hunter2"),
    "must specify a target for JSON patch in the kustomization": {"patches": [{"patch": OPERATION}]},
    "unable to parse SM or JSON patch in the kustomization": {"patches": [{"patch": "a: hunter2", "target": TARGET}]},
    'is not allowed to set "patches.target" field in the kustomization': {
        "patches": [{"patch": text_of(SECRET, SECRET), "target": TARGET}]
    },
    "the patch is not a list of operations": {"patchesJson6902": [{"patch": "a: hunter2", "target": TARGET}]},
    "an entry is neither a patch nor a file": {"patchesStrategicMerge": ["a: hunter2\nb: c\n"]},
    'no resource matches strategic merge patch "Secret.v1.[noGrp]/other.[noNs]"; its files': {
        "patches": [{"patch": text_of(obj("v1", "Secret", "other"))}]
    },
    "expected MappingNode but got SequenceNode; its files": {
        "patches": [{"patch": text_of(SECRET | {"stringData": ["hunter2"]})}]
    },
    'fieldPath "data.absent" is missing for replacement source Secret': replacement("data.absent"),
    "options.index 3 is out of bounds": replacement("stringData.password", options={"delimiter": "-", "index": 3}),
    "var HOST cannot be mapped to a field": {"vars": [{"name": "HOST", "objref": {**TARGET, "name": "absent"}}]},
}


def reason_for(folder):
    (entry,) = (entry for entry in checked(folder).unread if "kustomize failed" in entry.reason)
    assert (entry.location.path, entry.broken) == (f"{folder}/kustomization.yaml", True)
    assert "hunter2" not in entry.reason
    return entry.reason


@pytest.mark.parametrize("cause", FAULTS)
@pytest.mark.parametrize("in_components", [False, True])
def test_the_reason_has_the_cause_and_no_data(cause, in_components):
    need("kustomize")
    write("app/all.yaml", webhook(), SECRET)
    if in_components:
        kustomize("app", "all.yaml", components=["outer"])
        write("app/outer/kustomization.yaml", COMPONENT | {"components": ["inner"]})
        write("app/outer/inner/kustomization.yaml", COMPONENT | FAULTS[cause])
    else:
        kustomize("app", "all.yaml", **FAULTS[cause])
    assert cause in reason_for("app")


def test_a_fault_in_a_base_names_that_base_and_its_file():
    need("kustomize")
    write("app/all.yaml", webhook())
    write("app/middle/base/twice.yaml", SECRET)
    write("app/middle/base/once.yaml", SECRET)
    kustomize("app", "all.yaml", "middle")
    kustomize("app/middle", "base")
    kustomize("app/middle/base", "once.yaml", "twice.yaml")
    assert reason_for("app") == (
        "kustomize failed: in app/middle/base: merging resources from './twice.yaml': may not add resource with an"
        " already registered id: Secret.v1.[noGrp]/s.[noNs]; its files were read without their patches"
    )


@pytest.mark.parametrize("is_in_root", [True, False])
def test_the_working_directory_is_cut_only_from_the_start_of_a_path(is_in_root, monkeypatch):
    need("kustomize")
    here = Path.cwd()
    write("app/all.yaml", webhook())
    kustomize("app", "all.yaml", patches=[{"patch": text_of(obj("v1", "Secret", f"a{here}/b"))}])
    monkeypatch.chdir(here.anchor if is_in_root else here)
    assert f"Secret.v1.[noGrp]/a{here}/b.[noNs]" in reason_for(str(here / "app"))


def test_a_key_that_stands_twice_is_named():
    need("kustomize")
    write("app/all.yaml", webhook())
    Path("app/secret.yaml").write_text(text_of(obj("v1", "Secret", "s")) + "stringData:\n  a: hunter2\n  a: hunter2\n")
    kustomize("app", "all.yaml", "secret.yaml")
    assert 'kustomize failed: mapping key "a" already defined;' in reason_for("app")


def test_a_stored_baseline_accepts_the_kustomization_whatever_the_words_of_its_error():
    need("kustomize")
    write("hook.yaml", webhook())
    for folder in ("app", "other"):
        write(f"{folder}/all.yaml", workload("hook", "hook"))
        kustomize(folder, "all.yaml", **generator("q", "a=b", behavior="merge"))
    reason = "kustomize failed: merging from generator &; its files were read without their patches"
    stored = {"version": 3, "findings": [], "unread": [{"path": "app/kustomization.yaml", "reason": reason}]}
    Path("stored.json").write_text(json.dumps(stored))
    accepted = {entry.location.path: entry.accepted for entry in checked(baseline="stored.json").unread}
    assert accepted == {"app/kustomization.yaml": True, "other/kustomization.yaml": False}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"patches": [{"path": "/"}]}, "/ does not exist"),
        ({"configMapGenerator": [{"name": "a", "files": [""]}]}, " does not exist"),
        ({"secretGenerator": [{"name": "a", "envs": [""]}]}, " does not exist"),
        ({"helmCharts": [{"name": "a\0b"}]}, "is remote"),
        ({"helmCharts": [{"name": "a", "valuesFile": "a\0b", "additionalValuesFiles": ["c\0d"]}]}, "is remote"),
    ],
)
def test_a_path_that_can_name_no_file_is_reported(fields, reason):
    need("kustomize")
    write("app/hook.yaml", webhook())
    write("app/kustomization.yaml", json.dumps({"resources": ["hook.yaml"], **fields}))
    assert [entry.location.path for entry in checked().unread if reason in entry.reason] == ["app/kustomization.yaml"]


@pytest.mark.parametrize(
    ("text", "is_broken"),
    [("{% for name in names %}\nkind: Service\n{% endfor %}\n", False), ("kind: Service\nports: [\n", True)],
)
def test_a_build_that_fails_on_a_template_is_not_broken_input(text, is_broken):
    need("kustomize")
    write("skeleton/gate.yaml", policy(), binding())
    write("skeleton/services.yaml", f"apiVersion: v1\n{text}")
    kustomize("skeleton", "gate.yaml", "services.yaml")
    report = checked()
    assert [(entry.broken, entry.shows_gate) for entry in report.unread] == [(is_broken, True)]
    assert [(own.severity, own.location.path) for own in report.findings] == [("error", "skeleton/gate.yaml")]
