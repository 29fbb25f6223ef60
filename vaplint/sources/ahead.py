"""Starts the builds that an edit has outdated, so that they run on other cores while deployers are followed.

Only following shows which builds a run needs, so the cache keeps a list of those that the last run needed. The list
decides when a build starts. It never decides whether one is used. In the same way, the tools of the last run are asked
for their versions early.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

from vaplint.sources.apply import Apply, Manifests
from vaplint.sources.follow import Follower
from vaplint.sources.render.cache import RenderCache, sha256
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
    runner, roots = follower.preparer.runner, [listing.root for listing in listings]
    builds, tools = (_KeptList(store, name, roots) for name in ("needed builds", "needed tools"))
    with ExitStack() as stack:
        pool = cache(lambda: stack.enter_context(tool_threads(max(CORES - 1, 1))))
        for tool in tools.before:
            pool().submit(runner.ask_version, tool)
        for path in filter(builds.before.__contains__, paths):
            (job,) = follower.preparer.jobs(Apply(source=Manifests(kustomizations=(path,)), label=path))
            if missing := follower.render_from_cache(job, Capabilities()):
                pool().submit(runner.run_missing, missing)
        yield
    builds.keep(job.kustomization for job, capabilities in follower.needed if capabilities == Capabilities())
    tools.keep(runner.tools)


class _KeptList:
    """What the last run on the same paths needed."""

    def __init__(self, store: RenderCache, name: str, roots: list[str]) -> None:
        self._store, self._key = store, sha256(repr((name, roots)).encode())
        self.before = dict.fromkeys(filter(None, os.fsdecode(store.get(self._key) or b"").split("\0")))

    def keep(self, items: Iterable[str]) -> None:
        now = dict.fromkeys(filter(None, items))
        if now != self.before:
            self._store.put(self._key, os.fsencode("\0".join(now)))
