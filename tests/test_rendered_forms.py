"""The forms in which a file can be saved, when helm or kustomize reads it."""

from pathlib import Path

import pytest

from tests.support import ADMISSION, checked, local_chart, need, text_of, verdicts, write
from tests.test_reading import FORMS, TYPED


def save(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)


@pytest.mark.parametrize("path", ["app/templates/all.yaml", "app/crds/all.yaml"])
def test_a_chart_installs_the_items_of_a_typed_list(path):
    need("helm")
    local_chart("app", "")
    save(path, FORMS["typed lists"])
    report = checked()
    assert (verdicts(report), report.unread) == ([("error", "guard", path)], ())


def test_a_typed_list_may_take_its_version_from_a_helper():
    need("helm")
    local_chart("app", text_of(*TYPED).replace(ADMISSION, '{{ include "version" . }}'))
    write("app/templates/_helpers.tpl", f'{{{{ define "version" }}}}{ADMISSION}{{{{ end }}}}')
    assert verdicts(checked()) == [("error", "guard", "app/templates/all.yaml")]
