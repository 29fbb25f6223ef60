"""In a file that lists several releases, a suppression on one of them leaves the others' findings."""

import pytest

from tests.support import checked, need, write

IGNORE = "# vaplint: ignore webhook-blocks-boot it is accepted\n"
CHARTS = {"check-ignore-label.gatekeeper.sh": ("gatekeeper", "3.17.0"), "validator.longhorn.io": ("longhorn", "1.11.0")}
GATEKEEPER, LONGHORN = CHARTS
LISTS = {
    "helmfile.yaml": ("releases:\n", "- name: {0}\n  chart: remote/{0}\n  version: {1}\n"),
    "all/Chart.yaml": ("apiVersion: v2\nname: all\nversion: 1.0.0\ndependencies:\n", "- name: {0}\n  version: {1}\n"),
    "kustomization.yaml": ("helmCharts:\n", "- name: {0}\n  repo: https://charts.example.com\n  version: {1}\n"),
}


@pytest.mark.parametrize("path", LISTS)
@pytest.mark.parametrize(
    ("layout", "left"),
    [
        ("{top}{first}{second}", {GATEKEEPER, LONGHORN}),
        ("{top}{ignore}{first}{second}", {LONGHORN}),
        ("{top}{first}{ignore}{second}", {GATEKEEPER}),
        ("{ignore}{top}{first}{second}", set()),
    ],
)
def test_a_comment_covers_the_release_below_it_or_else_all(path, layout, left):
    need("helm", "helmfile", "kustomize")
    top, item = LISTS[path]
    first, second = (item.format(*chart) for chart in CHARTS.values())
    write(path, layout.format(top=top, first=first, second=second, ignore=IGNORE))
    assert {(finding.gate.webhook, finding.location.path) for finding in checked().findings} == {
        (gate, path) for gate in left
    }
