"""The clusters that are registered with Argo CD, and stand-ins for those that are registered elsewhere."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cache
from typing import Any

from vaplint.model.config import Config
from vaplint.model.documents import Document, dig
from vaplint.model.matching import Requirement, has_placeholder
from vaplint.model.records import record
from vaplint.sources.deployers.deployer import Context, Question, entries_of
from vaplint.sources.deployers.label_selectors import requirements

SECRET_TYPE = "argocd.argoproj.io/secret-type"
LOCAL_NAME, LOCAL_SERVER = "in-cluster", "https://kubernetes.default.svc"
LABEL = "metadata.labels."
MARK = re.compile(r"zq(\d+)qz", re.IGNORECASE)
Facts = Mapping[str, str]  # by the name of the cluster generator's parameter


@record
class Cluster:
    facts: Facts = field(default_factory=dict)
    has_all_labels: bool = False
    has_secret: bool = True
    is_example: bool = False  # it is judged too, and says nothing of which other clusters there are
    # A Secret's address is only compared. It never reaches a template.
    address: str = field(default="", repr=False)

    @property
    def is_local(self) -> bool:
        return self.facts.get("server") == LOCAL_SERVER or self.facts.get("name") == LOCAL_NAME

    def assuming(self, facts: Facts) -> "Cluster":
        return replace(self, facts={**facts, **self.facts})


LOCAL = Cluster({"name": LOCAL_NAME, "server": LOCAL_SERVER, "project": ""}, has_all_labels=True, has_secret=False)
STAND_IN = Cluster({LABEL + SECRET_TYPE: "cluster"})


class Unknowns:
    """A mark stands for an unknown fact. It is a plain word, so that it passes through functions and YAML."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self.as_placeholders = cache(self._as_placeholders)  # the Applications of a set share most of their texts

    def mark(self, name: str) -> str:
        if name not in self._names:
            self._names.append(name)
            self.as_placeholders.cache_clear()
        return f"zq{self._names.index(name)}qz"

    def name_of(self, text: Any) -> str:
        """Returns the fact that a whole text stands for, or ""."""
        match = MARK.fullmatch(text) if isinstance(text, str) else None
        return self._names[int(match[1])] if match and int(match[1]) < len(self._names) else ""

    def _as_placeholders(self, text: str) -> str:
        if not self._names:
            return text
        return MARK.sub(lambda mark: f"${{{name}}}" if (name := self.name_of(mark[0])) else mark[0], text)


def registered(application_set: Document, context: Context) -> list[Cluster]:
    """Returns the clusters of the repository's Secrets and of the config, which wins."""
    clusters: dict[str, Cluster] = {}
    for secret in context.ask_anywhere(Question("Secret", SECRET_TYPE, _of_clusters)):
        found = _from_secret(secret, is_example=context.setup.repository.is_example_for(secret, application_set))
        if (name := found.facts.get("name", "")) not in clusters or not found.is_example:
            clusters[name] = found
    config = context.setup.config
    for own in config.clusters if states_labels(config) else ():
        if own.labels is not None or own.name not in clusters:
            before = clusters.get(own.name, STAND_IN)
            facts = {key: text for key, text in before.facts.items() if not key.startswith(LABEL)}
            facts |= {"name": own.name, **STAND_IN.facts, **as_facts(own.labels or {})}
            clusters[own.name] = replace(before, facts=facts, has_all_labels=own.labels is not None, is_example=False)
    return list(clusters.values())


def states_labels(config: Config) -> bool:
    """Only then are the config's clusters taken as registered."""
    return any(own.labels is not None for own in config.clusters)


def _of_clusters(secrets: Sequence[Document], _: Question) -> tuple[Document, ...]:
    return tuple(secret for secret in secrets if secret.labels.get(SECRET_TYPE) == "cluster")


def _from_secret(secret: Document, *, is_example: bool) -> Cluster:
    entries = {} if "sops" in secret.data else entries_of(secret) or {}
    name, server = (entries[key][0].strip() if key in entries else "" for key in ("name", "server"))
    facts = {"name": name or secret.name, **as_facts(secret.labels)}
    if server.rstrip("/") == LOCAL_SERVER:
        facts["server"] = LOCAL_SERVER
    return replace(cluster_with(facts), is_example=is_example, address=server)


def cluster_with(facts: Facts) -> Cluster:
    """A fact that some tool will still fill in is not known."""
    known = {key: text for key, text in facts.items() if not has_placeholder(text)}
    return Cluster(known, has_all_labels=known == facts)


def as_facts(labels: Mapping[str, str]) -> dict[str, str]:
    return {LABEL + key: text for key, text in labels.items()}


def label_terms(value: Any) -> Iterator[Requirement]:
    """Yields what the cluster generators in a value ask of labels."""
    if isinstance(value, dict) and "clusters" in value:
        yield from requirements(dig(value, "clusters", "selector"))
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from label_terms(item) if isinstance(item, dict | list) else ()
