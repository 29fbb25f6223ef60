"""Tells Gatekeeper's chart from the charts of other projects that have the same name."""

from vaplint.engines.gatekeeper.behaviour import chart_facts, upstream_version
from vaplint.model.releases import ChartRelease
from vaplint.settings.versions import parse_version


def is_gatekeeper(release: ChartRelease) -> bool:
    facts = chart_facts()
    if release.chart not in facts["names"] or any(p in release.repository for p in facts["other_projects"]):
        return False
    version = parse_version(upstream_version(release.version).lstrip("=^~>< "))
    return any(owner in release.repository for owner in facts["repositories"]) or not version or version[0] == 3
