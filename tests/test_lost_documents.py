"""kustomize leaves some documents out without an error. vaplint judges what it builds, and says what is missing."""

import json
import subprocess
from pathlib import Path

import pytest

import vaplint
from tests.support import ADMISSION, binding, checked, kustomize, need, obj, policy, text_of, verdicts, write
from tests.test_reading import FORMS

ERROR = [("error", "guard", "policy.yaml")]


@pytest.fixture(autouse=True)
def tool():
    need("kustomize")


def lost(report):
    own = (entry for entry in report.unread if "leaves this object out" in entry.reason)
    return [(str(entry.location), entry.broken, entry.shows_gate) for entry in own]


@pytest.mark.parametrize("name", FORMS)
def test_a_loss_is_reported_exactly_when_kustomize_has_one(name):
    kustomize(".", "all.yaml")
    Path("all.yaml").write_bytes(FORMS[name])
    built = subprocess.run(["kustomize", "build"], capture_output=True, check=False)
    has_loss = built.returncode == 0 and b"ValidatingAdmissionPolicyBinding" not in built.stdout
    report = vaplint.check(".")
    assert (len(lost(report)), len(report.findings)) == ((1, 0) if has_loss else (0, 1))
    assert report.exit_code() != 0


def test_the_lost_gate_is_named():
    kustomize(".", "all.yaml")
    objects = (obj("v1", "ConfigMap", "a"), obj("v1", "ConfigMap", "b"), policy(), binding())
    Path("all.yaml").write_text("\n".join(map(json.dumps, objects)))
    assert lost(checked()) == [("all.yaml:3", True, True)]


def test_a_lost_patch_changes_no_verdict():
    kustomize(".", "policy.yaml", patchesStrategicMerge=["patch.yaml"])
    write("policy.yaml", policy(), binding())
    first = obj(ADMISSION, "ValidatingAdmissionPolicyBinding", "guard", labels={"a": "b"})
    second = obj(ADMISSION, "ValidatingAdmissionPolicy", "guard", spec={"failurePolicy": "Ignore"})
    Path("patch.yaml").write_text(text_of(first, second), encoding="utf-16")
    report = checked()
    assert (verdicts(report), lost(report)) == (ERROR, [("patch.yaml:8", True, True)])


@pytest.mark.parametrize(("names", "expected"), [("a", []), ("ab", [("maps.yaml:7", False, False)])])
def test_other_objects_break_nothing(names, expected):
    kustomize(".", "policy.yaml", "maps.yaml")
    write("policy.yaml", policy(), binding())
    text = text_of(*(obj("v1", "ConfigMap", name) for name in names))
    Path("maps.yaml").write_text(f"---\n{text}---\n# the end", encoding="utf-16")
    report = checked()
    assert (verdicts(report), lost(report), report.exit_code()) == (ERROR, expected, 1)
