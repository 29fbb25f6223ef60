"""The chart catalog: its entries against recorded renderings, and releases that are judged by it."""

import json

import pytest

from tests.catalog.facts import RECORDED, cases, digest, facts_of, predicted
from vaplint.engines.charts.entries import entry_ids, read_entry


@pytest.mark.parametrize("name", entry_ids())
def test_an_entry_gives_what_helm_rendered(name):
    entry = read_entry(name)
    recorded = json.loads((RECORDED / f"{name}.json").read_text()) if entry["checked"] else {}
    assert list(recorded) == entry["checked"]
    for version, digests in recorded.items():
        releases = cases(entry, version)
        assert list(digests) == list(releases), f"run python -m tests.catalog {name} CHECKOUT --record"
        for label, release in releases.items():
            own = digest(facts_of(entry, predicted(entry, release), release.namespace))
            assert digests[label] in (own, None), f"{version} {label}"
