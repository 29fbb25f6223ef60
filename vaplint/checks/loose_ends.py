"""A binding and a policy that look meant for each other, but do not meet. No finding, but no silence either."""

from collections.abc import Iterator, Sequence

from vaplint.model.cluster import Cluster
from vaplint.model.locations import Notice
from vaplint.model.text import nearest


def loose_ends(clusters: Sequence[Cluster]) -> Iterator[Notice]:
    names = {policy.name for cluster in clusters for policy in cluster.unbound if policy.param_kind}
    for cluster in clusters if names else ():
        own = {policy.name for policy in cluster.unbound if policy.param_kind}
        for binding in cluster.dangling:
            name = binding.policy_name if binding.policy_name in names else nearest(binding.policy_name, names, 0.8)
            if name is None:
                continue
            if name in own:
                message = f"this binding binds nothing; did you mean the policy {name!r}?"
            else:
                message = f"the policy {name} is in another cluster; if they are one, say so in .vaplint.yaml"
            yield Notice(binding.place.at("policyName").locate(), message)
