"""A suppression on one gate of a cycle covers the cycles that need that gate, and no others."""

import pytest

from tests.support import backend, checked, not_in, text_of, verdicts, webhook, write

IGNORE = "# vaplint: ignore admission-cycle its backend runs as a static pod\n"


def judged(quiet, *, spare_their_own=False):
    for name in "ab":
        selector = not_in("kube-system", *[name] * spare_their_own)
        write(
            f"{name}.yaml",
            IGNORE * (name in quiet) + text_of(webhook(name, namespaceSelector=selector), *backend(name)),
        )
    return checked(distributions=("kubernetes",))


def test_another_gate_that_blocks_its_own_backend_is_reported():
    report = judged("a")
    assert verdicts(report) == [("error", "b", "b.yaml")]
    assert ([own.finding.gate.name for own in report.suppressed], report.notices) == (["a"], ())


def test_each_gate_can_have_its_own_suppression():
    report = judged("ab")
    assert (verdicts(report), report.notices) == ([], ())


@pytest.mark.parametrize("quiet", ["a", "b"])
def test_a_cycle_that_needs_both_gates_is_covered_at_either(quiet):
    assert verdicts(judged("", spare_their_own=True)) == [("error", "a", "a.yaml")]
    assert verdicts(judged(quiet, spare_their_own=True)) == []
