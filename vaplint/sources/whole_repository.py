"""Tells what the rest of a git repository applies of the folders that the user named."""

from collections.abc import Iterator, Sequence
from functools import partial

from vaplint.sources.assemble import settings_for
from vaplint.sources.clusters import apart_from_combined, plan_clusters
from vaplint.sources.entries import find_entries
from vaplint.sources.follow import Follower
from vaplint.sources.git import git_root
from vaplint.sources.layout import is_fixture
from vaplint.sources.roots import Root, find_roots
from vaplint.sources.unseen import named_by_unseen
from vaplint.sources.walk import Listing


def applied_from_outside(left_over: Sequence[Root], follower: Follower) -> set[Root]:
    """Returns those of the roots that would be applied if the whole repository were checked.

    That takes about as long as such a check, so it is worked out only if one of them may hold a gate.
    """
    folders = {root.entry.listing.root for root in left_over if root.may_hold_gate}
    tops = {top for folder in folders if (top := git_root(folder)) and top != folder}
    applied = {path for top in sorted(tops) for path in _applied_in(follower.setup.walker.walk(top), follower)}
    return {root for root in left_over if root.entry.path in applied}


def _applied_in(listing: Listing, follower: Follower) -> Iterator[str]:
    setup, preparer = follower.setup, follower.preparer
    roots = find_roots(find_entries([listing], setup, preparer), follower, settings_for(setup).kubernetes_version or "")
    unseen = partial(named_by_unseen, roots=roots, listings=[listing], follower=follower)
    plans = plan_clusters(*apart_from_combined(roots), unseen)
    for root in {root for plan in plans if not plan.doubt for root in plan.roots}:
        if not root.is_example and not is_fixture(root.entry.folders):
            yield from root.paths
            yield from (path for job in preparer.jobs(root.entry.apply) for path in job.paths)
