"""A fix is idempotent, leaves other bytes alone, never widens a gate, and lists all that it gives up."""

import difflib
import json
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import vaplint
from tests.conformance import cases, world
from tests.support import ADMISSION, cli, write
from vaplint.admission import is_called, matches, reaches
from vaplint.fix.planner import Planner
from vaplint.lint import analyse
from vaplint.model.gates import Webhook
from vaplint.model.matching import Match
from vaplint.model.tri import NO, YES, any_of
from vaplint.parse import open_source

STYLES = {
    "block": lambda item: "# above\n" + yaml.safe_dump(item).replace("  name: guard\n", "  name: 'guard'  # beside\n"),
    "mixed": lambda item: yaml.safe_dump(item, default_flow_style=None, indent=4, width=60),
    "flow": lambda item: yaml.safe_dump(item, default_flow_style=True),
    "json": lambda item: json.dumps(item, indent=2) + "\n",
}


def outside_the_match(manifests):
    """All but the fields that a fix may change."""
    movable = ("matchConstraints", "namespaceSelector", "matchConditions", "timeoutSeconds", "paramRef")
    return json.loads(
        json.dumps(manifests), object_hook=lambda item: {k: v for k, v in item.items() if k not in movable}
    )


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 1 << 30), st.sampled_from(sorted(STYLES)), st.sampled_from(["\n", "\r\n"]))
def test_fixes(seed, style, newline):
    before = [{"apiVersion": ADMISSION, **item} for item in cases.case(seed, mutating_policies=True)]
    old = "---\n".join(map(STYLES[style], before)).replace("\n", newline)
    path = Path("a.yaml")
    path.write_bytes(old.encode())
    result = cli("fix", "--write", path)
    new = path.read_bytes().decode()
    assert result.exit_code == vaplint.check(path).exit_code()
    assert result.exit_code == 0 or "checking nothing" in result.stderr

    assert cli("fix", "--write", path).stdout == ""
    assert path.read_bytes().decode() == new

    after = [document.data for document in open_source("a.yaml", new.encode()).find(None)]
    assert outside_the_match(after) == outside_the_match(before)
    assert new.count("\n") == new.count(newline)
    assert [line for line in new.splitlines() if "#" in line] == [line for line in old.splitlines() if "#" in line]
    if style == "block" and len(before) == 1:
        changed = [line for line in difflib.ndiff(old.splitlines(), new.splitlines()) if line.startswith("- ")]
        assert changed == []

    wide, narrow = world.cluster_of(before), world.cluster_of(after)
    for request in wide.requests:
        was, now = (reaches(cluster.gates[0], request, cluster.namespace_labels) for cluster in (wide, narrow))
        assert now.value <= was.value


def is_checked(gate, request, labels):
    if isinstance(gate, Webhook):
        return is_called(gate, request, labels)
    return reaches(gate, request, labels) & any_of(matches(own.match, request, labels) for own in gate.bindings)


def is_listed(writes, request, labels):
    selectors = (filter(None, [term]) for term in (writes.namespace_fails, writes.object_fails))
    user = request.user or request.user_prefix
    return (
        not writes.condition_fails
        and (not writes.rule or matches(Match((writes.rule,)), request, labels) is not NO)
        and (not writes.namespaces or request.admission_namespace in writes.namespaces)
        and (not writes.users or any(fnmatchcase(user, own) or own.startswith(user) for own in writes.users))
        and not (
            (terms := tuple(map(tuple, selectors))) != ((), ())
            and matches(Match((), (), *terms), request, labels) is YES
        )
    )


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 1 << 30))
def test_what_is_not_listed_as_given_up_is_still_matched(seed):
    before = [{"apiVersion": ADMISSION, **item} for item in cases.case(seed, mutating_policies=True)]
    write("a.yaml", *before)
    options = vaplint.Options(distributions=("kubeadm",))
    plan = Planner(lambda files: analyse("a.yaml", options, files), ["."], None).plan()
    lost = [writes for fixed in plan.fixed for loss in fixed.losses for writes in loss.writes]
    for _, content in plan.files.values():
        wide, narrow = map(world.cluster_of, (before, [own.data for own in open_source("a.yaml", content).find(None)]))
        labels = wide.namespace_labels
        for request in (own for known in wide.requests for own in (known, replace(known, user="alice", name="web"))):
            if (
                is_checked(wide.gates[0], request, labels) is YES
                and is_checked(narrow.gates[0], request, labels) is not YES
            ):
                assert any(is_listed(writes, request, labels) for writes in lost), request
