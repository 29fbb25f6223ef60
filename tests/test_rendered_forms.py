"""The forms in which a file can be saved, when helm or kustomize reads it."""

from pathlib import Path

import pytest

from tests.support import ADMISSION, checked, cli, local_chart, need, obj, text_of, verdicts, write
from tests.test_reading import CLEAN, FORMS, OBJECTS, TYPED


def save(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)


@pytest.mark.parametrize("path", ["app/templates/all.yaml", "app/crds/all.yaml"])
@pytest.mark.parametrize("name", ["typed lists", "UTF-16", "UTF-16 without a BOM"])
def test_a_chart_gives_the_clean_files_result(name, path):
    need("helm")
    local_chart("app", "")
    save(path, FORMS[name])
    report = checked()
    assert (verdicts(report), report.unread) == ([("error", "guard", path)], ())


def test_a_typed_list_may_take_its_version_from_a_helper():
    need("helm")
    local_chart("app", text_of(*TYPED).replace(ADMISSION, '{{ include "version" . }}'))
    write("app/templates/_helpers.tpl", f'{{{{ define "version" }}}}{ADMISSION}{{{{ end }}}}')
    assert verdicts(checked()) == [("error", "guard", "app/templates/all.yaml")]


@pytest.mark.parametrize(
    "start",
    [
        "apiVersion: VERSION\nkind: KIND\n",
        "apiVersion: VERSION\nkind:\n  KIND\n",
        "apiVersion:\n  VERSION\nkind: KIND\n",
        "'apiVersion' : 'VERSION'\n\"kind\": KIND\n",
        '{"apiVersion": "VERSION", "kind": "KIND"}\n',
        "  apiVersion: VERSION\n  kind: KIND\n",
    ],
)
def test_a_gate_with_a_computed_version_is_listed_when_its_chart_cannot_be_rendered(start):
    need("helm")
    text = start.replace("VERSION", "{{ .Values.version }}").replace("KIND", "ValidatingAdmissionPolicy")
    local_chart("app", text + '{{ required "set the name" .Values.name }}', {"version": ADMISSION})
    assert [(entry.location.path, entry.shows_gate) for entry in checked().unread] == [("app/Chart.yaml", True)]


def test_a_template_is_fixed_in_its_own_encoding():
    need("helm")
    fixed = {}
    for encoding in ("utf-8", "utf-16"):
        local_chart(encoding, "")
        save(f"{encoding}/templates/all.yaml", CLEAN.encode(encoding))
        cli("fix", "--write", encoding)
        fixed[encoding] = Path(f"{encoding}/templates/all.yaml").read_bytes().decode(encoding)
    assert fixed["utf-16"] == fixed["utf-8"] != CLEAN


def test_a_gate_in_utf_16_values_is_judged():
    need("helm")
    local_chart("app", "{{ range .Values.extra }}\n---\n{{ toYaml . }}\n{{ end }}\n")
    save("app/values.yaml", text_of({"extra": OBJECTS}).encode("utf-16"))
    assert [own[:2] for own in verdicts(checked())] == [("error", "guard")]


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"\0GITCRYPT\0abcdef", "it is a binary file"), (FORMS["UTF-16"][:-1], "not valid UTF-16 text")],
    ids=["encrypted", "cut short"],
)
def test_a_template_that_is_not_text_is_listed(content, reason):
    need("helm")
    local_chart("app", obj("v1", "ConfigMap", "a"))
    save("app/templates/other.yaml", content)
    save("app/logo.png", b"\x89PNG\0\0")
    assert [(entry.location.path, entry.reason) for entry in checked().unread] == [("app/templates/other.yaml", reason)]
