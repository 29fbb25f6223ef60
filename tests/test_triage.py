"""The config, suppressions and baselines."""

import json
from pathlib import Path

import pytest

import vaplint
from tests.support import ROOT, binding, cli, dump, found, lint, policy, rule, text_of, write

COMMENT = "# vaplint: ignore param-crd-at-boot accepted until the next release\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version: 1\nexclud: [a]\n", ":2: unknown key 'exclud'; did you mean 'exclude'?"),
        ("version: 2\n", ":1: format version 2 is not known"),
        ("version: 1\nkubernetes_version: 1.30\n", ":2: kubernetes_version: expected a version in quotes"),
        ("version: 1\ndistributions: [k0z]\n", "did you mean 'k0s'?"),
        ("version: 1\nseverities: {admission-cycles: off}\n", "did you mean 'admission-cycle'?"),
        ("version: 1\nclusters:\n- {name: a, paths: [absent]}\n", ":3: absent does not exist"),
        ("version: 1\nclusters:\n- {name: a, paths: [/]}\n", ":3: / is the root of the file system; write . for"),
        ("version: 1\nprofiles: [absent.yaml]\n", "absent.yaml: cannot be read"),
        ("version: [\n", "invalid YAML"),
    ],
)
def test_a_bad_config_is_explained(text, words):
    write(".vaplint.yaml", text)
    write("a.yaml", policy())
    result = cli("check")
    assert result.exit_code == 2
    assert words in result.stderr


def test_a_bad_profile_names_its_line():
    write("a.yaml", policy())
    write(
        "p.yml",
        "id: p\nrequests:\n- {id: a, group: '', version: v1, resource: pods, impact: fatal,\n   operation: PATCH}\n",
    )
    assert (
        "p.yml:4: requests[0].operation: 'PATCH' is not one of" in cli("check", "a.yaml", "--profile", "p.yml").stderr
    )


@pytest.mark.parametrize(("level", "expected"), [("warning", {"guard": "warning"}), ("off", {})])
def test_severities(level, expected):
    write(".vaplint.yaml", f"version: 1\nseverities:\n  param-crd-at-boot: {level}\n")
    assert found(lint(policy(), binding()), "param-crd-at-boot") == expected


def test_namespace_labels_replace_the_assumption():
    objects = (
        policy(rules=[rule("leases")], match={"namespaceSelector": {"matchLabels": {"guarded": "yes"}}}),
        binding(),
    )
    assert any("kube-system" in text for text in lint(*objects).assumptions)
    write(".vaplint.yaml", {"version": 1, "namespace_labels": {"kube-system": {"guarded": "yes"}}})
    assert lint(*objects).exit_code() == 1


def annotated():
    item = policy()
    item["metadata"]["annotations"] = {"vaplint.io/ignore": "param-crd-at-boot: accepted until the next release"}
    return item


@pytest.mark.parametrize(
    "first",
    [
        COMMENT + text_of(policy()),
        text_of(policy()).replace("matchConstraints:\n", f"matchConstraints: {COMMENT}"),
        annotated(),
    ],
)
def test_a_suppression_covers_its_own_object(first):
    report = lint(first, binding(), policy("other"), binding("other"))
    assert (list(found(report, "param-crd-at-boot")), report.notices) == (["other"], ())
    assert report.suppressed[0].reason == "accepted until the next release"


def test_in_a_list_a_comment_belongs_to_the_item_below():
    text = text_of(dump(policy("other"), policy(), binding(), binding("other")))
    second = text.index("  - apiVersion", text.index("name: other"))
    assert list(found(lint(text[:second] + COMMENT + text[second:]), "param-crd-at-boot")) == ["other"]


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("# vaplint: ignore param-crd-at-boot\n", "no reason"),
        ("# vaplint: ignore param-unusable x\n", "unused"),
        ("# vaplint: ignore nope x\n", "no known rule"),
    ],
)
def test_a_vain_suppression_is_reported(comment, words):
    report = lint(comment + text_of(policy()), binding())
    assert (report.exit_code(), report.notices[0].location.line) == (1, 1)
    assert words in report.notices[0].message


def test_text_in_a_string_suppresses_nothing():
    assert lint(policy(validations=[{"expression": f"true\n{COMMENT}"}]), binding()).exit_code() == 1


def test_a_baseline_survives_moved_lines_but_not_a_worse_gate():
    write("a.yaml", policy(), binding())
    assert cli("check", "--write-baseline", "base.json").exit_code == 0
    Path("a.yaml").unlink()
    write("moved/b.yaml", "# a comment\n", binding(), policy())
    assert cli("check", "--baseline", "base.json").exit_code == 0
    write("moved/b.yaml", binding(), policy(rules=[rule("leases"), rule("nodes")]))
    assert cli("check", "--baseline", "base.json").exit_code == 1


def test_no_baseline_is_written_from_broken_input():
    write("a.yaml", policy(failurePolicy="x"))
    assert cli("check", "--write-baseline", "base.json").exit_code == 2
    assert not Path("base.json").exists()


def test_files_stored_in_format_version_1_still_open():
    stored = ROOT / "tests" / "stored" / "v1"
    report = vaplint.check(stored / "cluster", vaplint.Options(baseline=str(stored / "baseline.json")))
    assert [entry.by for entry in report.suppressed] == ["baseline"]
    assert report.findings == ()
    assert json.loads((stored / "baseline.json").read_text())["version"] == 1


def test_a_dump_stored_in_format_version_1_still_opens():
    report = lint(
        (ROOT / "tests" / "stored" / "v1" / "dump.txt").read_text(), policy(rules=[rule("etcdmembers")]), binding()
    )
    assert (report.findings[0].severity, report.findings[0].outcome) == ("error", "deadlock")
    assert "nodes" in report.unread[0].reason


def test_a_version_1_baseline_still_accepts_a_webhook_whose_name_was_corrected():
    stored = ROOT / "tests" / "stored" / "v1" / "renamed-webhook"
    report = vaplint.check(stored / "policy.yaml", vaplint.Options(baseline=str(stored / "baseline.json")))
    assert report.findings == ()
    assert {entry.finding.gate.webhook for entry in report.suppressed} == {"vpol.validate.kyverno.svc-fail/nodes"}
