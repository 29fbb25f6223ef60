"""What Gatekeeper and Kyverno create at run time, and what their charts install."""

from itertools import chain

from vaplint.model.cluster import Objects
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules


def with_generated(source: Snapshot, objects: Objects, gatekeeper_version: str | None) -> Objects:
    """A generator is imported only when the input shows a sign of it."""
    names = chain(
        (release.chart for release in source.releases),
        (policy.name for policy in objects.policies),
        (webhook.configuration for webhook in objects.webhooks),
    )
    signs = " ".join(names)
    constraints = source.objects.in_group("constraints.gatekeeper.sh")
    if "gatekeeper" in signs or any(constraints) or any(source.objects.find(["ConstraintTemplate"])):
        from vaplint.engines import gatekeeper

        objects = gatekeeper.generate(source, objects, gatekeeper_version)
    kinds = ["ClusterPolicy", "Policy", *read_rules("kyverno")["cel_policies"]]
    if "kyverno" in signs or any(source.objects.find(kinds, ["kyverno.io"])):
        from vaplint.engines import kyverno

        objects = kyverno.generate(source, objects)
    return objects
