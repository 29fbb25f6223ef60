"""Follows each planned cluster, and gathers what arrives in each real one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from operator import attrgetter

from vaplint.model.config import ClusterSettings
from vaplint.model.documents import Document
from vaplint.model.snapshot import without_number
from vaplint.sources.applied import Applied, Contents
from vaplint.sources.apply import DeployerFile, Manifests
from vaplint.sources.clusters import Plan
from vaplint.sources.deployers import DEPLOYER_KINDS
from vaplint.sources.files import path_of
from vaplint.sources.follow import Follower, Search
from vaplint.sources.roots import Root, starts_of
from vaplint.sources.setup import Setup

Identity = tuple[str, str]  # a kind and a name


@dataclass(eq=False)
class Arrivals:
    """All that one cluster gets, from every plan that sends it something."""

    name: str
    reason: str
    settings: ClusterSettings
    plans: list[Plan]
    applied: list[Applied] = field(default_factory=list)

    @property
    def doubt(self) -> str:
        return self.plans[0].doubt

    def each_job_once(self) -> list[Applied]:
        """Of the deployers that apply the same, the first is kept. The tentative ones come last."""
        applied = sorted(self.applied, key=attrgetter("is_tentative"))
        return list({(own.job, own.capabilities): own for own in reversed(applied)}.values())[::-1]


def settings_for(setup: Setup, *names: str) -> ClusterSettings:
    """Returns the settings of the first of these clusters that the config has, with the flags on top."""
    options, by_name = setup.options, {cluster.name: cluster for cluster in setup.config.clusters}
    stored = next((by_name[name] for name in names if name in by_name), setup.config.defaults)
    return stored.overridden_by(options)


def assemble(plans: Sequence[Plan], follower: Follower) -> list[Arrivals]:
    setup = follower.setup
    followed = _follow({plan: plan.roots for plan in plans}, follower)
    added = _split_bindings(followed, follower)
    followed |= _follow({plan: (*plan.roots, *roots) for plan, roots in added.items()}, follower)
    clusters: dict[str, Arrivals] = {}
    for plan in plans:
        name = plan.name if plan.name not in clusters else f"{plan.name} ({len(clusters)})"
        own = [applied for applied in followed[plan] if applied.destination in ("", plan.name)]
        own = [applied for applied in own if not (applied.pool and plan.name in (applied.pool.all_but or ()))]
        clusters[name] = Arrivals(name, plan.reason, settings_for(setup, plan.name, plan.copy_of), [plan], own)
    for plan in plans:
        _send_on(plan, followed[plan], clusters, setup)
    return sorted(clusters.values(), key=lambda cluster: cluster.name)


def renumbered(clusters: Sequence[Arrivals]) -> list[Arrivals]:
    """Numbers only the clusters that still share a name, so that no name depends on how many others there are."""
    taken = {cluster.name for cluster in clusters if not _is_numbered(cluster)}
    for cluster in filter(_is_numbered, clusters):
        own = cluster.plans[0].name
        cluster.name = next(name for name in chain([own], (f"{own} ({n})" for n in count(2))) if name not in taken)
        taken.add(cluster.name)
    return sorted(clusters, key=lambda cluster: cluster.name)


def _is_numbered(cluster: Arrivals) -> bool:
    return cluster.name != cluster.plans[0].name == without_number(cluster.name)


def _follow(roots: Mapping[Plan, Sequence[Root]], follower: Follower) -> dict[Plan, list[Applied]]:
    searches = [_search(plan, own, follower) for plan, own in roots.items()]
    return dict(zip(roots, follower.follow(searches), strict=True))


def _search(plan: Plan, roots: Sequence[Root], follower: Follower) -> Search:
    def version_of(destination: str) -> str:
        return settings_for(follower.setup, destination, plan.name, plan.copy_of).kubernetes_version or ""

    starts = starts_of([root.entry for root in roots], follower)
    examples = frozenset(root.entry.apply for root in roots if root.is_example)
    return Search(starts, DEPLOYER_KINDS | follower.setup.gates, version_of, examples, with_tentative=not plan.doubt)


def _send_on(plan: Plan, followed: Sequence[Applied], clusters: dict[str, Arrivals], setup: Setup) -> None:
    by_destination: dict[str, list[Applied]] = defaultdict(list)
    for applied in followed:
        by_destination[applied.destination].append(applied)
    # A tool that runs outside the cluster has environments, and what stands beside it is applied to those by hand.
    here = by_destination[""] if not plan.name else []
    hubs = {own.start for own in here if own.apply.folder}
    loose = [own for own in here if isinstance(own.start.source, Manifests) and own.start not in hubs]
    pools = _Pools(followed)
    is_passed_on = False
    for destination in sorted(by_destination.keys() - {"", plan.name}):
        own = by_destination[destination]
        is_environment = any(isinstance(applied.start.source, DeployerFile) for applied in own)
        is_passed_on |= is_environment
        shared = [*pools.sent_to(destination, own), *(loose if is_environment else ())]
        _send([*own, *shared], destination, plan, clusters, setup)
    has_own_cluster = any(
        own.job.shows_gate or own.job.release or own.pool or own.apply.folder for own in here if own not in loose
    )
    if loose and is_passed_on and not has_own_cluster:
        clusters[""].applied = [own for own in clusters[""].applied if own not in loose]


class _Pools:
    """What is sent to whole pools of clusters."""

    def __init__(self, followed: Sequence[Applied]) -> None:
        self._followed = followed
        # For each pool, the positions of what it is sent, each with the clusters that are left out.
        self._sent: dict[str, list[tuple[int, frozenset[str]]]] = defaultdict(list)
        for position, applied in enumerate(followed):
            if (pool := applied.pool) and pool.all_but is not None:
                self._sent[pool.name].append((position, pool.all_but | {applied.destination}))

    def sent_to(self, destination: str, own: Sequence[Applied]) -> list[Applied]:
        """Returns what a cluster gets because every cluster of its pool does. `own` is what names the cluster."""
        pools = {applied.apply.pool.name for applied in own if applied.apply.pool}
        positions = (
            position for pool in pools for position, left_out in self._sent[pool] if destination not in left_out
        )
        return [self._followed[position] for position in sorted(positions)]


def _send(applied: list[Applied], destination: str, plan: Plan, clusters: dict[str, Arrivals], setup: Setup) -> None:
    """One name is one cluster, unless two plans give it different versions of one deployer."""
    name = f"{destination} (not applied)" if plan.doubt else destination
    if name in clusters and _disagree(clusters[name].applied, applied):
        name = f"{name} (from {plan.name or 'the top folder'})"
    if name not in clusters:
        reason = plan.doubt or f"{applied[0].apply.label} names it as its destination"
        clusters[name] = Arrivals(name, reason, settings_for(setup, destination, plan.name), [])
    clusters[name].plans.append(plan)
    clusters[name].applied += applied


def _disagree(first: Sequence[Applied], second: Sequence[Applied]) -> bool:
    def jobs_by_label(applied: Sequence[Applied]) -> dict[str, set[object]]:
        jobs: dict[str, set[object]] = defaultdict(set)
        for own in (own for own in applied if own.apply.destination and not own.is_tentative):
            jobs[own.apply.label].add(own.job.key)
        return jobs

    one, other = jobs_by_label(first), jobs_by_label(second)
    return any(one[label] != other[label] for label in one.keys() & other.keys())


def _split_bindings(followed: dict[Plan, list[Applied]], follower: Follower) -> dict[Plan, list[Root]]:
    """Returns the roots to add to each guessed cluster, so that no binding is kept from its policy by a guess."""
    setup = follower.setup
    guesses = [plan for plan in followed if plan.is_guess]
    held = {plan: set[Identity]() for plan in guesses}
    wanting: dict[tuple[Identity, str], list[Plan]] = defaultdict(list)
    for plan in guesses if len(guesses) > 1 else ():
        for applied in (own for own in followed[plan] if not own.destination):
            for document in setup.gates.find(Contents([applied]).objects):
                held[plan].add((document.kind, document.name))
                if needed := _depends_on(document, setup):
                    wanting[needed, _root_path(applied, document, plan)].append(plan)
    added: dict[Plan, list[Root]] = defaultdict(list)
    for (needed, path), plans in wanting.items():
        if not any(needed in held[plan] for plan in plans):
            root = next((root for root in plans[0].roots if root.entry.path == path), None)
            for plan in (plan for plan in guesses if needed in held[plan] and plan.doubt == plans[0].doubt):
                added[plan] += [root] if root and root not in (*plan.roots, *added[plan]) else []
    return added


def _root_path(applied: Applied, document: Document, plan: Plan) -> str:
    own = (root.entry.path for root in plan.roots if root.entry.apply is applied.start)
    return next(own, None) or path_of(document)


def _depends_on(document: Document, setup: Setup) -> Identity | None:
    if document.kind.endswith("AdmissionPolicyBinding"):
        return document.kind.removesuffix("Binding"), document.text_at("spec", "policyName")
    answers: Iterator[Identity | None] = (engine.depends_on(document) for engine in setup.engines)
    return next(filter(None, answers), None)
