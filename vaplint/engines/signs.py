"""A quick test for an engine's name, so that a cluster without the engine does not import its modules."""

from vaplint.model.cluster import Objects
from vaplint.model.snapshot import Snapshot


def is_named(word: str, source: Snapshot, objects: Objects) -> bool:
    """Says whether the name of a chart, a policy or a webhook configuration has this word in it."""
    names = (
        *(release.chart for release in source.releases),
        *(policy.name for policy in objects.policies),
        *(webhook.configuration for webhook in objects.webhooks),
    )
    return any(word in name for name in names)
