"""helmfile reads some words and settings otherwise than helm does. Each case is held against the real helmfile."""

import pytest

from tests.support import (
    behind,
    checked,
    helmfile_deploys_a_policy,
    local_chart,
    need,
    verdicts,
    write,
)

FROM_ENVIRONMENT = "values: [own.yaml.gotmpl]"


def agree(condition, fields, is_deployed, before="", name="helmfile.yaml"):
    need("helm", "helmfile")
    local_chart("charts/guard", behind(condition))
    write(name, f"{before}releases:\n- name: guard\n  chart: ./charts/guard\n  {fields}\n")
    assert helmfile_deploys_a_policy(check=False) == is_deployed
    expected = [("error", "guard", "charts/guard/templates/all.yaml")] * is_deployed
    assert [verdict[:3] for verdict in verdicts(checked()) if verdict[0] == "error"] == expected


@pytest.mark.parametrize("name", ["helmfile.yaml", "helmfile.yaml.gotmpl"])
@pytest.mark.parametrize(
    ("fields", "is_deployed"),
    [
        ("values: [{guard: no}]", True),
        ("values:\n  - guard: Off # {{ 1 }}", True),
        ("values: [{other: &word n, guard: *word}]", True),
        ("values: [{guard: false, other: no}]", False),
        ("set: [{name: guard, value: no}]", True),
        ("values: [plain.yaml]", False),
        ("values: [{guard: true}]\n  installed: no", False),
    ],
)
def test_a_word_is_text_only_in_the_values_that_helmfile_reads(name, fields, is_deployed):
    write("plain.yaml", "guard: no\n")
    agree(".Values.guard", fields, is_deployed, name=name)


@pytest.mark.parametrize("entry", ["{wanted: no}", "default.yaml", "default.yaml.gotmpl"])
def test_a_word_in_an_environment_is_true(entry):
    write("default.yaml", "wanted: no\n")
    write("default.yaml.gotmpl", 'wanted: {{ "no" }}\n')
    write("own.yaml.gotmpl", "guard: {{ if .Values.wanted }}true{{ else }}false{{ end }}\n")
    agree(".Values.guard", FROM_ENVIRONMENT, True, f"environments: {{default: {{values: [{entry}]}}}}\n---\n")


@pytest.mark.parametrize(
    ("condition", "setting"),
    [
        ('eq (toString .Values.guard) "{a,b}"', 'value: "{a,b}"'),
        ("eq (len .Values.guard) 2", 'values: ["a,b", c]'),
        ('eq (toString .Values.guard) "a"', "value: a, values: [b]"),
    ],
)
def test_a_setting_keeps_its_braces_and_commas(condition, setting):
    agree(condition, f"set: [{{name: guard, {setting}}}]", True)
