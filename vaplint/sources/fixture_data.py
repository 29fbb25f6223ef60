"""Keeps the loose files of tests and examples from describing a real cluster.

A Node in a vendored library would give the cluster its version, and a test's Namespace would exempt itself from a gate.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from vaplint.sources.clusters import Plan
from vaplint.sources.follow import DEPLOYER_KINDS
from vaplint.sources.layout import fixture_of
from vaplint.sources.roots import Root
from vaplint.sources.setup import Setup


def without_fixture_data(plans: Sequence[Plan], setup: Setup) -> list[Plan]:
    """Such files stay in a cluster that gets a gate or a deployer from the same fixture, which may need them."""

    @cache
    def may_add_gate(root: Root) -> bool:
        if root.entry.is_plain:
            return root.may_hold_gate or DEPLOYER_KINDS.shown_in(setup.files.as_utf8(root.entry.path))
        return root.may_hold_gate or bool(root.folders) or root.entry.is_deployer_file

    def cleaned(plan: Plan) -> Plan:
        fixtures = {root: own for root in plan.roots if (own := fixture_of(root.entry.folders))}
        wanted = {fixture for root, fixture in fixtures.items() if may_add_gate(root)}
        data = {root for root, fixture in fixtures.items() if root.entry.is_plain and fixture not in wanted}
        kept = tuple(root for root in plan.roots if root not in data)
        return replace(plan, roots=kept) if data and kept else plan

    return list(map(cleaned, plans))
