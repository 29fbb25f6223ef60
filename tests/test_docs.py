"""The docs show what vaplint does today."""

import re

import pytest

from tests.support import ROOT, SAMPLES, checked, cli, found
from vaplint.settings.data import rule_ids

PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("rule", rule_ids())
def test_each_rule_has_a_section_with_its_samples(rule):
    section = (ROOT / "docs/rules.md").read_text().split(f"## {rule}\n")[1].split("\n## ")[0]
    paths = [SAMPLES / "rules" / rule / form / "manifests.yaml" for form in ("broken", "repaired")]
    assert blocks(section, "yaml") == [path.read_text() for path in paths]
    assert [found(checked(path)) for path in paths] == [[rule], []]


def test_the_readme_shows_a_real_report(monkeypatch):
    monkeypatch.chdir(ROOT)
    (shown,) = blocks((ROOT / "README.md").read_text(), "console")
    command, report = shown.split("\n", 1)
    assert cli(*command.split()[2:]).stdout == report


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
