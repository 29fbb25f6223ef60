"""Keeps the objects of tests and examples from describing a real cluster.

A Node in a vendored library would give the cluster its version, and a test's Namespace would exempt itself from a gate.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from vaplint.sources.clusters import Plan
from vaplint.sources.deployers import DEPLOYER_KINDS, FOLLOWED_KINDS
from vaplint.sources.follow import Follower
from vaplint.sources.kinds import Kinds
from vaplint.sources.layout import fixture_of
from vaplint.sources.roots import Root


def without_fixture_data(plans: Sequence[Plan], follower: Follower) -> list[Plan]:
    """A source stays if it may have a gate or a deployer, or stands near a fixture's own, which may need it."""

    @cache
    def may_add_gate(root: Root, deployers: Kinds) -> bool:
        if root.entry.is_plain:
            return root.may_hold_gate or deployers.shown_in(follower.setup.files.as_utf8(root.entry.path))
        jobs = follower.preparer.jobs(root.entry.apply)
        may_deploy = root.entry.is_deployer_file or any(job.emits.any_of(deployers) for job in jobs)
        return root.may_hold_gate or may_deploy or any(job.unread for job in jobs)

    def cleaned(plan: Plan) -> Plan:
        fixtures = {root for root in plan.roots if fixture_of(root.entry.folders)}
        if not fixtures or not any(may_add_gate(root, FOLLOWED_KINDS) for root in plan.roots if root not in fixtures):
            return plan
        wanted = {_surroundings(root.entry.folders) for root in fixtures if may_add_gate(root, FOLLOWED_KINDS)}
        inert = (root for root in fixtures if not may_add_gate(root, DEPLOYER_KINDS))
        data = {root for root in inert if not any(root.entry.folders[: len(near)] == near for near in wanted)}
        kept = tuple(root for root in plan.roots if root not in data)
        return replace(plan, roots=kept, fixture_data=tuple(filter(data.__contains__, plan.roots)))

    return list(map(cleaned, plans))


def _surroundings(folders: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the folder above this one, unless that is outside the fixture."""
    return max(folders[:-1], fixture_of(folders), key=len)
