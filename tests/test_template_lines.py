"""A finding in a chart is at the line of its own object and webhook, and a fix is written there, once."""

from pathlib import Path

import pytest
import yaml

from tests.support import (
    argo,
    backend,
    behind,
    binding,
    checked,
    cli,
    dump,
    local_chart,
    need,
    policy,
    rule,
    text_of,
    webhook,
    write,
)
from vaplint.sources.render.template_lines import WrittenObject, documents_in

TEMPLATE = "chart/templates/all.yaml"
UPSTREAM = ("kubernetes",)
HARMLESS = [rule("widgets", "example.com")]


@pytest.fixture(autouse=True)
def _helm():
    need("helm")


def template_text():
    return Path(TEMPLATE).read_text()


def lines_with(text):
    return [number for number, line in enumerate(template_text().splitlines(), 1) if text in line]


def places():
    findings = checked(distributions=UPSTREAM).findings
    return {own.gate.webhook or own.gate.name: (own.location.path, own.location.line) for own in findings}


def fixed():
    """Returns the template after a fix that leaves no finding."""
    result = cli("fix", "--write", "--distribution=kubernetes")
    assert (result.exit_code, places()) == (0, {}), result.stderr
    return template_text()


def guard(name, **fields):
    return text_of(policy(name, **fields), binding(name))


def hooks(*entries):
    """Returns a webhook configuration with these texts as its list, and the backend of each."""
    head = text_of({key: value for key, value in webhook().items() if key != "webhooks"})
    return text_of(f"{head}webhooks:\n{''.join(entries)}", *backend())


def entry(name, **fields):
    """As controller-gen writes it, with the name between the other keys."""
    return yaml.safe_dump([webhook(failurePolicy="Fail", **fields)["webhooks"][0] | {"name": f"{name}.example.com"}])


@pytest.mark.parametrize(
    ("first", "second", "rendered"),
    [
        ("one", "two", "two"),
        ("PREFIX-one", "PREFIX-two", "chart-two"),
        ("PREFIX", "PREFIX-two", "chart-two"),
        ("PREFIX-one", "PREFIX", "chart"),
        ("HELPER_ONE", "HELPER_TWO", "two"),
    ],
)
def test_the_second_policy_of_a_template_is_reported_and_fixed_at_its_own_lines(first, second, rendered):
    text = text_of(guard(first, rules=HARMLESS), guard(second)).replace("PREFIX", "{{ .Chart.Name }}")
    local_chart("chart", text.replace("HELPER_ONE", '{{ print "one" }}').replace("HELPER_TWO", '{{ print "two" }}'))
    before = template_text()
    assert places() == {rendered: (TEMPLATE, lines_with("matchConstraints")[1])}
    changed = [old != new for old, new in zip(documents_in(before), documents_in(fixed()), strict=True)]
    assert changed == [False, False, True, False]


def test_a_policy_is_switched_on_by_its_own_value():
    local_chart(
        "chart", text_of(behind(".Values.one", guard("one", rules=HARMLESS)), behind(".Values.two", guard("two")))
    )
    write("chart/values-prod.yaml", {"one": True, "two": True})
    (finding,) = checked(distributions=UPSTREAM).findings
    assert [(own.path, own.line) for own in finding.switched_on_by] == [("chart/values-prod.yaml", 2)]


def test_a_policy_in_a_list_is_found_at_its_item():
    local_chart("chart", text_of(dump(policy("one", rules=HARMLESS), binding("one"), policy("two"), binding("two"))))
    assert places() == {"two": (TEMPLATE, lines_with("matchConstraints")[1])}


def test_a_field_before_the_name_of_its_webhook_is_not_taken_from_the_next_webhook():
    template = hooks(entry("one"), entry("two"))
    data = next(yaml.safe_load_all(template))
    first, second = (
        WrittenObject(template, data).lines_of(("webhooks", index, "failurePolicy")).start for index in (0, 1)
    )
    assert (first, second) == (template.index("  failurePolicy"), template.rindex("  failurePolicy"))


def test_a_field_that_a_webhook_lacks_is_found_at_that_webhook():
    template = hooks(entry("one"), entry("two", matchPolicy="Exact"))
    data = next(yaml.safe_load_all(template))
    assert WrittenObject(template, data).lines_of(("webhooks", 0, "matchPolicy")).start == template.index(
        "  name: one."
    )


def test_an_item_that_an_action_prints_is_found_at_its_list():
    template = hooks(entry("one"), "{{ toYaml .Values.more }}\n")
    data = webhook() | {"webhooks": [{"name": "one.example.com"}, {"name": "more.example.com", "rules": []}]}
    assert WrittenObject(template, data).lines_of(("webhooks", 1, "rules")).start == template.index("webhooks:")


def test_a_webhook_after_one_that_is_switched_off_is_fixed_and_the_other_is_kept():
    off = behind(".Values.off", entry("off"))
    local_chart("chart", hooks(off, entry("harmless", rules=HARMLESS), entry("faulty")))
    before = template_text()
    assert list(places()) == ["faulty.example.com"]
    assert places()["faulty.example.com"][1] == lines_with("faulty.example.com")[0]
    assert fixed().startswith(before[: before.rindex("- admissionReview")])


def test_the_webhooks_of_a_loop_share_one_edit():
    loop = "{{- range .Values.names }}\n" + entry("NAME").replace("NAME", "{{ . }}") + "{{- end }}\n"
    local_chart("chart", hooks(loop), {"names": ["one", "two", "three"]})
    assert len(places()) == 3
    assert fixed().count("NotIn") == 1


def test_gates_of_two_kinds_in_one_template_are_both_fixed():
    local_chart("chart", text_of(webhook(), webhook(kind="Mutating"), guard("guard"), *backend()))
    assert [text.count("NotIn") for text in documents_in(fixed())[:3]] == [1, 1, 1]


def test_a_document_that_is_no_yaml_without_helm_does_not_stop_the_fix_of_another():
    other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {{ print }}\n  name: settings\n"
    local_chart("chart", text_of(other, guard("guard")))
    assert fixed().startswith(other)


def test_a_template_gets_one_edit_when_helm_fails_for_one_of_its_clusters():
    local_chart("chart", guard("guard"))
    write("chart/templates/note.yaml", '# {{ required "a host is needed" .Values.host }}\n')
    for name, values in (("one", {"host": "a"}), ("two", {})):
        write(f"apps/{name}.yaml", argo(name, {"name": name}, path="chart", helm={"valuesObject": values}))
    assert [own.clusters for own in checked(distributions=UPSTREAM).findings] == [("one", "two")]
    assert fixed().count("NotIn") == 1


def test_an_unused_suppression_is_told_from_an_equal_one_in_another_document():
    comment = "# vaplint: ignore param-crd-at-boot reviewed\n"
    local_chart("chart", text_of(comment + guard("one"), comment + guard("two", rules=HARMLESS)))
    report = checked(distributions=UPSTREAM)
    assert ([own.finding.gate.name for own in report.suppressed], report.findings) == (["one"], ())
    assert [own.location.line for own in report.notices if "unused" in own.message] == lines_with("ignore")[1:]


@pytest.mark.parametrize(("index", "line"), [(0, "  - common.yaml"), (1, '  - "values-{{'), (2, "files:")])
def test_a_string_in_a_list_is_found_by_its_text(index, line):
    template = 'kind: A\nfiles:\n  - off.yaml\n  - common.yaml\n  - "values-{{ .Values.name }}.yaml"\n'
    data = {"kind": "A", "files": ["common.yaml", "values-prod.yaml", "printed.yaml"]}
    assert WrittenObject(template, data).lines_of(("files", index)).start == template.index(line)


def test_an_object_that_a_helper_prints_is_not_found_at_the_lines_of_another():
    template = '{{ include "settings" . }}\nkind: Secret\ndata:\n  mode: aHVudGVyMg==\n'
    assert WrittenObject(template, {"kind": "ConfigMap", "data": {"mode": "on"}}).lines_of(("data", "mode")).start == 0
