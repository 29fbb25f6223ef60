"""A chart that helm refuses is listed with the place and the cause, and without the text of its values."""

import json
from pathlib import Path

import pytest

from tests.support import checked, cli, local_chart, need, text_of, webhook, write
from vaplint.sources.tool_errors import cause_in

VALUES = {"password": "hunter2", "failing": "hunter2 {{ .Values.x.y }}", "invalid": 'a: "hunter2" {{ nothing }}'}
NIL = "at <.Values.x.y>: nil pointer evaluating interface"


def write_chart(action):
    need("helm")
    local_chart("app", f"# {{{{ {action} }}}}\n" + text_of(webhook()), VALUES)
    write("app/templates/_helpers.tpl", '{{ define "helper" }}{{ .Values.x.y }}{{ end }}')


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (".Values.x.y", NIL),
        ('include "helper" .', NIL),
        ('include "absent" .', 'no template "absent" associated with template "gotpl"'),
        ("tpl .Values.failing .", NIL),
        ("tpl .Values.invalid .", 'function "nothing" not defined'),
        ("range .Values.password }}{{ . }}{{ end", "range can't iterate over"),
        ('mustToDate "2006" .Values.password', 'cannot parse "..." as "..."'),
        ('urlParse (printf "pg://me:%s@db:x/" .Values.password)', 'parse "...": invalid port "..." after host'),
        ('template "absent" .', 'at <template "absent" .>: template "absent" not defined'),
        ('required "set the region" .Values.region', "set the region"),
        ('fail "set `region` to a literal name"', "set `region` to a literal name"),
        (r'fail "\n\nVALUES VALIDATION:\n  set the region\n"', "VALUES VALIDATION: set the region"),
        ('fail (printf "refused: %v" .Values)', "refused:"),
    ],
)
def test_the_reason_has_the_line_and_the_cause(action, cause):
    write_chart(action)
    (entry,) = checked().unread
    assert "app/templates/all.yaml:1:" in entry.reason
    assert entry.reason.endswith(cause)
    assert "hunter2" not in entry.reason


def test_helm_3_and_helm_4_give_the_same_cause():
    one_line = (
        'Error: template: c/templates/a.yaml:1:6: executing "c/templates/a.yaml" at <include "h" .>: error calling'
        ' include: template: c/templates/_h.tpl:1:26: executing "h" at <.Values.x.y>: nil pointer evaluating'
        " interface {}.y\n"
    )
    several_lines = (
        'Error: c/templates/a.yaml:1:6\n  executing "c/templates/a.yaml" at <include "h" .>:\n    error calling'
        ' include:\nc/templates/_h.tpl:1:26\n  executing "h" at <.Values.x.y>:\n    nil pointer evaluating'
        " interface {}.y\n\nUse --debug flag to render out invalid YAML\n"
    )
    assert {cause_in(one_line), cause_in(several_lines)} == {f"c/templates/a.yaml:1:6: {NIL}"}


def test_a_baseline_accepts_the_chart_whatever_words_helm_had_for_it():
    write_chart(".Values.x.y")
    reason = "the chart was not rendered: helm failed: app/templates/all.yaml:*:*"
    stored = {
        "version": 3,
        "findings": [],
        "unread": [{"path": "app/Chart.yaml", "reason": reason, "shows_gate": True}],
    }
    Path("stored.json").write_text(json.dumps(stored))
    cli("check", "--write-baseline", "new.json")
    local_chart("other", "# {{ .Values.x.y }}\n" + text_of(webhook("other")))
    for baseline in ("stored.json", "new.json"):
        accepted = {entry.location.path: entry.accepted for entry in checked(baseline=baseline).unread}
        assert accepted == {"app/Chart.yaml": True, "other/Chart.yaml": False}
