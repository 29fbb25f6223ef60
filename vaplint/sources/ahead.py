"""Starts the builds that an edit has outdated, so that they run on other cores while deployers are followed.

Only following shows which builds a run needs, so the cache keeps a list of those that the last run needed. The list
decides when a build starts. It never decides whether one is used.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

from vaplint.sources.apply import Apply, Manifests
from vaplint.sources.follow import Follower
from vaplint.sources.render.cache import sha256
from vaplint.sources.render.job import Capabilities
from vaplint.sources.tools import CORES, tool_threads
from vaplint.sources.walk import Listing


@contextmanager
def building_ahead(listings: Sequence[Listing], follower: Follower) -> Iterator[None]:
    """A build that still runs at the end was not needed, and is stopped."""
    store = follower.preparer.cache
    paths = [path for listing in listings for path in listing.kustomizations]
    if not store or not paths:
        yield
        return
    key = sha256(repr(("needed builds", [listing.root for listing in listings])).encode())
    before = set(os.fsdecode(store.get(key) or b"").split("\0")) - {""}
    with ExitStack() as stack:
        pool = cache(lambda: stack.enter_context(tool_threads(max(CORES - 1, 1))))
        for path in filter(before.__contains__, paths):
            (job,) = follower.preparer.jobs(Apply(source=Manifests(kustomizations=(path,)), label=path))
            if missing := follower.render_from_cache(job, Capabilities()):
                pool().submit(follower.preparer.runner.run_missing, missing)
        yield
    now = {job.kustomization for job, capabilities in follower.needed if capabilities == Capabilities()} - {""}
    if now != before:
        store.put(key, os.fsencode("\0".join(now)))
