"""Names the clusters that an ApplicationSet sends Applications to."""

from collections.abc import Sequence
from functools import lru_cache

from vaplint.model.documents import Document
from vaplint.model.matching import Requirement, has_placeholder
from vaplint.sources.deployers.applicationsets.clusters import LABEL, Cluster, label_terms
from vaplint.sources.setup import Setup

ANY_CLUSTER = "any registered cluster"


def title_of(cluster: Cluster, served: Sequence[Cluster], document: Document, setup: Setup) -> str:
    """Returns a name with only the facts that tell a cluster from the others, so that other sets find it too."""
    if cluster.is_local:
        return ""
    name = _name(cluster)
    peers = [peer for peer in served if _name(peer) == name]
    telling = [
        f"{key.split('.', 2)[-1]}={value}"
        for key, value in sorted(cluster.facts.items())
        if value
        and key not in ("name", "server")
        and (any(peer.facts.get(key) != value for peer in peers) or (not name and _is_contested(key, document, setup)))
    ]
    if not telling:
        return name or ANY_CLUSTER
    return f"{name or 'any cluster'} with {', '.join(telling)}"


def _name(cluster: Cluster) -> str:
    return cluster.facts.get("name") or cluster.facts.get("server", "").removeprefix("https://")


def _is_contested(fact: str, document: Document, setup: Setup) -> bool:
    """Says whether the repository's sets ask for values of a label that no one cluster can have."""
    key = fact.removeprefix(LABEL)
    return key != fact and _conflict((document, *setup.written("ApplicationSet", key)), key)


@lru_cache(maxsize=1024)
def _conflict(documents: tuple[Document, ...], key: str) -> bool:
    terms = [term for own in documents for term in _terms_of(own) if term.key == key]
    wanted = {value for term in terms if term.operator == "In" for value in term.values}
    refused = any(term.operator in ("NotIn", "DoesNotExist") for term in terms)
    return len(wanted) > 1 or refused or any(map(has_placeholder, wanted))


@lru_cache(maxsize=1024)
def _terms_of(document: Document) -> tuple[Requirement, ...]:
    return tuple(label_terms(document.data.get("spec")))
