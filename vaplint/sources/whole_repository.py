"""Tells what the rest of a git repository applies of the folders that the user named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from vaplint.sources.assemble import settings_for
from vaplint.sources.clusters import apart_from_combined, plan_clusters
from vaplint.sources.entries import LEFT_OUT, UNUSED_COMPONENT, find_entries
from vaplint.sources.follow import Follower
from vaplint.sources.git import git_root_above
from vaplint.sources.layout import is_fixture
from vaplint.sources.roots import Root, files_of, find_roots
from vaplint.sources.unseen import named_by_unseen


class WholeRepository:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._applied_in = cache(lambda top: frozenset(self._find_applied_in(top)))

    def applied_among(self, roots: Sequence[Root]) -> set[Root]:
        """Returns those of the roots that would be applied if the whole repository were checked.

        That takes about as long as such a check, so it is worked out only if one of them may hold a gate.
        """
        folders = {root.entry.listing.root for root in roots if root.may_hold_gate or root.installs_known_chart}
        tops = set(filter(None, map(git_root_above, folders)))
        return {root for top in sorted(tops) for root in roots if root.entry.path in self._applied_in(top)}

    def with_included(self, roots: Sequence[Root]) -> list[Root]:
        """Returns the roots, of which none is set aside that a kustomization outside the named folders includes."""
        included = self.applied_among([root for root in roots if root.aside in (LEFT_OUT, UNUSED_COMPONENT)])
        return [replace(root, aside="") if root in included else root for root in roots]

    def _find_applied_in(self, top: str) -> Iterator[str]:
        follower, setup = self._follower, self._follower.setup
        listings, version = [setup.walker.walk(top)], settings_for(setup).kubernetes_version or ""
        roots = find_roots(find_entries(listings, setup, follower.preparer), follower, version)
        unseen = partial(named_by_unseen, roots=roots, listings=listings, follower=follower)
        plans = plan_clusters(*apart_from_combined(roots), unseen)
        for root in {root for plan in plans if not plan.doubt for root in plan.roots}:
            if not root.is_example and not is_fixture(root.entry.folders):
                yield from files_of(root, follower)
