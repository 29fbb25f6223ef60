"""Keeps a tentative release of a chart or a kustomization apart from that source as it is judged on its own.

A cluster gets only one of the two. Under two names, the webhooks of each would seem to block the other's backend.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vaplint.model.gates import WEBHOOK_KINDS
from vaplint.sources.applied import Applied
from vaplint.sources.apply import Apply, Chart, Manifests
from vaplint.sources.assemble import Arrivals
from vaplint.sources.walk import CHART_NAME

_MARK = "(with sources known in part)"
_REASON = "a source that is known only in part may deploy a chart or a kustomization which is also judged on its own"


def with_tentative_apart(clusters: Sequence[Arrivals]) -> Iterator[Arrivals]:
    """Yields each cluster. One that has both forms is yielded twice, with one form each."""
    for cluster in clusters:
        if not (displaced := _displaced(cluster.applied)):
            yield cluster
            continue
        yield replace(cluster, applied=[own for own in cluster.applied if not own.is_tentative])
        name = f"{cluster.name} {_MARK}".strip()
        plans = [replace(plan, name=name) if plan.name == cluster.name else plan for plan in cluster.plans]
        applied = [own for own in cluster.applied if own.start not in displaced]
        yield replace(cluster, name=name, reason=_REASON, plans=plans, applied=applied)


def _displaced(applied: Sequence[Applied]) -> set[Apply]:
    """Returns the starts that lead to a webhook, and that a tentative source deploys in another form."""
    if not (tentative := [own for own in applied if own.is_tentative]):
        return set()
    jobs = {own.job for own in tentative}
    paths = frozenset[str]().union(*(job.paths for job in jobs))
    with_webhooks = {own.start for own in applied if own.job not in jobs and _has_webhook(own)}
    on_their_own = (start for start in with_webhooks - {own.start for own in tentative} if start.place is None)
    return {start for start in on_their_own if not paths.isdisjoint(_definitions(start))}


def _has_webhook(applied: Applied) -> bool:
    """An engine works out those of a known chart only later."""
    rendered = applied.rendered if applied.needed else None
    return bool(applied.job.release or (rendered and any(rendered.objects.find(WEBHOOK_KINDS))))


def _definitions(start: Apply) -> tuple[str, ...]:
    if isinstance(start.source, Chart):
        return (os.path.join(start.source.path, CHART_NAME),)
    return start.source.kustomizations if isinstance(start.source, Manifests) else ()
