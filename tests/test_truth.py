"""Verdicts that real API servers gave, replayed without them."""

import json
from fnmatch import fnmatchcase

import pytest

from tests.conformance.server import tally
from tests.conformance.shrink import shrink
from tests.support import ROOT, report_json
from vaplint.boot.profiles import built_in_profile
from vaplint.parse import load_data

TRUTH = ROOT / "tests" / "truth"
CONFORMANCE = ROOT / "tests" / "conformance"
CASES = json.loads((TRUTH / "verdicts.json").read_text())["cases"]


def recorded(name):
    return json.loads((CONFORMANCE / "recorded" / f"{name}.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_blocked_probes_are_those_that_the_server_denied(name):
    report = report_json(
        TRUTH / "cases" / f"{name}.yaml", "--profile", TRUTH / "probes.yaml", "--kubernetes-version", "1.34"
    )
    probes = [b for finding in report["findings"] for b in finding["blocked"] if b["id"].startswith("probe-")]
    assert sorted({probe["id"] for probe in probes}) == CASES[name]["denied"]
    assert CASES[name].get("open") or all(probe["certainty"] == "certain" for probe in probes)


@pytest.mark.parametrize("version", ["1.30", "1.32", "1.34"])
def test_generated_gates_get_the_servers_verdicts(version):
    counts, wrong = tally(recorded(version))
    assert wrong == []
    assert counts.total() >= 10_000
    assert min(counts["certain", "D"], counts["certain", "a"]) > counts.total() / 6


def test_shrinking_keeps_only_what_fails():
    case = [{"kind": "K", "spec": {"rules": [1, 2, 3], "other": {"a": 1}}}]
    assert shrink(case, lambda c: 2 in c[0]["spec"].get("rules", ())) == [{"kind": "K", "spec": {"rules": [2]}}]


def test_every_recorded_write_is_in_the_profile_or_harmless():
    known = [write for entry in load_data((CONFORMANCE / "harmless.yaml").read_text()) for write in entry["writes"]]
    for entry in built_in_profile("kubernetes")["requests"]:
        user = entry.get("user", "*")
        sender = "a controller" if user.startswith("system:serviceaccount:") else user
        known.append(
            "|".join((entry["operation"], entry["group"], entry["resource"], entry.get("namespace", ""), sender))
        )
    writes = {write for phase in recorded("writes").values() for write in phase}
    assert len(writes) > 30
    assert [write for write in writes if not any(fnmatchcase(write, pattern) for pattern in known)] == []


def test_every_fatal_request_was_seen_to_kill_the_server():
    fatal = {entry["id"] for entry in built_in_profile("kubernetes")["requests"] if entry["impact"] == "fatal"}
    assert fatal == {name for name, result in recorded("fatal").items() if result["exited"]}
