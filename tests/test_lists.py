"""No layout of a List loses an item, however large the List is."""

import json

import pytest
import yaml

from tests.support import checked, dump, lint, obj, rule, webhook, write

HOOK = webhook(rules=[rule()])
FILLER = obj("v1", "ConfigMap", "filler", data={"a": "x" * 1_100_000})
ODD_ITEMS = {
    "a flow item": "- {apiVersion: v1, kind: Namespace, metadata: {name: a}}\n",
    "a kind that ends in List": "- apiVersion: example.com/v1\n  kind: IPAllowList\n",
    "a flow item that continues at the margin": "- {apiVersion: v1,\nmetadata: {name: a}, kind: Namespace}\n",
    "a string that continues at the margin": "- apiVersion: v1\n  kind: Namespace\n  note: 'a\nb'\n",
    "a dash on a line of its own": "-\n  apiVersion: v1\n  kind: Namespace\n",
}
sizes = pytest.mark.parametrize("filler", [[], [FILLER]], ids=["small", "huge"])


def assert_the_hook_is_found(text):
    report = lint(text)
    assert (report.exit_code(), report.unread) == (1, ())
    ((name, line),) = {(finding.gate.webhook, finding.location.line) for finding in report.findings}
    assert name == "hook.example.com"
    assert "admissionReviewVersions" in text.splitlines()[line - 1]


@sizes
@pytest.mark.parametrize("indent", [2, 3, 4, 8])
def test_a_list_is_read_at_any_indent(indent, filler):
    assert_the_hook_is_found(yaml.dump(dump(*filler, HOOK), indent=indent))


@sizes
@pytest.mark.parametrize("name", ODD_ITEMS)
def test_an_odd_item_hides_no_other(name, filler):
    assert_the_hook_is_found(f"apiVersion: v1\nkind: List\nitems:\n{ODD_ITEMS[name]}{yaml.dump([*filler, HOOK])}")


@sizes
def test_the_last_item_may_continue_at_the_margin(filler):
    assert_the_hook_is_found(f"apiVersion: v1\nkind: List\nitems:\n{yaml.dump([*filler, HOOK])}  note: 'a\nb'\n")


def test_an_item_of_a_list_on_one_line_has_its_column_in_the_file():
    text = json.dumps(dump(obj("v1", "ConfigMap", "a", data={"a": "é" * 40_000}), HOOK), ensure_ascii=False)
    write("dump.json", text)
    places = {(finding.location.line, finding.location.column) for finding in checked().findings}
    assert places == {(1, text.index('{"name": "hook.example.com"') + 1)}


def printed(*items):
    """Returns a list as `kubectl get -o yaml` prints it."""
    return yaml.dump({"apiVersion": "v1", "items": list(items), "kind": "List", "metadata": {"resourceVersion": ""}})


OTHER = obj("v1", "Namespace", "other")


@sizes
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "outputs",
    [
        [printed(HOOK), printed(OTHER)],
        [printed(OTHER), printed(), printed(HOOK)],
        [printed(OTHER), yaml.dump(HOOK)],
        [yaml.dump(HOOK), printed(OTHER)],
    ],
)
def test_the_outputs_of_kubectl_may_be_appended_to_one_file(outputs, newline, filler):
    assert_the_hook_is_found("".join((*outputs, printed(*filler))).replace("\n", newline))


def test_two_manifests_with_no_separator_are_still_broken_after_a_list():
    report = lint(printed(OTHER) + yaml.dump(HOOK) + yaml.dump(OTHER))
    (entry,) = report.unread
    assert (report.exit_code(), entry.location.line) == (2, printed(OTHER).count("\n") + 1)
    assert "`---` is missing" in entry.reason
