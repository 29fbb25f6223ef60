"""Chooses the boot requests of one cluster, by its distribution and version."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import lru_cache
from typing import Any

from vaplint.boot import signals
from vaplint.boot.profiles import Profile, boot_request, built_in_profile
from vaplint.boot.timeline import Timeline
from vaplint.model.config import ClusterSettings, Options
from vaplint.model.locations import InputError
from vaplint.model.objects import Labels
from vaplint.model.records import record
from vaplint.model.requests import IMPACTS, BootRequest, Occasion
from vaplint.model.snapshot import Snapshot
from vaplint.model.text import suggestion
from vaplint.settings.data import NETWORKS, UPSTREAM, Tables, distribution_ids, system_namespaces
from vaplint.settings.versions import Version, parse_version


@record
class Boot:
    version: Version | None = None  # None when the cluster has no gate, so that nothing was planned
    distributions: tuple[str, ...] = ()
    requests: tuple[BootRequest, ...] = ()
    namespace_labels: Mapping[str, Labels] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    restart_includes: frozenset[Occasion] = frozenset()
    admission_limits: Mapping[str, int] = field(default_factory=dict)
    webhook_changes: tuple[Mapping[str, Any], ...] = ()  # the `webhooks` section of each profile that applies


@record(eq=False)
class _Candidate:
    """An entry of a profile that a cluster's versions may send. The signs in the input decide the rest."""

    entry: Mapping[str, Any]
    request: BootRequest
    when_certain: BootRequest  # for a cluster that shows one of the entry's `certain_with`


def check_options(options: Options) -> None:
    for name in options.distributions:
        if name != UPSTREAM and name not in distribution_ids():
            raise InputError(f"unknown distribution {name!r}{suggestion(name, distribution_ids())}")
    versions = {
        "--kubernetes-version": options.kubernetes_version,
        "--upgrade-to": options.upgrade_to,
        "--gatekeeper-version": options.gatekeeper_version,
    }
    for flag, text in versions.items():
        if text is not None and not parse_version(text):
            raise InputError(f"{flag} takes a version such as 1.2 or 1.2.3, not {text!r}")


def plan_boot(source: Snapshot, settings: ClusterSettings, own: list[Profile], tables: Tables) -> Boot:
    detected = source.server_version if parse_version(source.server_version) else source.stated_version
    timeline = Timeline.of(settings, detected)
    versions = f"{detected} {settings.kubernetes_version or detected}"
    distributions = settings.distributions or signals.detect_distributions(source, versions, tables)
    assumptions = list(timeline.assumptions)
    if not distributions:
        assumptions.append(
            "no distribution was detected, so each one's requests count as possible (set --distribution)"
        )
    named_ids = [name for name in dict.fromkeys(distributions) if name != UPSTREAM]
    guessed_ids = [] if distributions else distribution_ids()
    named, guesses = ([built_in_profile(name, tables) for name in ids] for ids in (named_ids, guessed_ids))
    removed = _removed(named, own)
    requests = [r for r in _requests(_built_in(UPSTREAM, tables, timeline, False), source) if r.id not in removed]
    for name in (NETWORKS, *named_ids, *guessed_ids):
        requests += _requests(_built_in(name, tables, timeline, name in guessed_ids), source)
    for profile in own:
        requests += _requests(_candidates(profile, timeline, guessed=False), source)
    certain = (built_in_profile(UPSTREAM, tables), *named, *own)
    return Boot(
        version=timeline.present,
        distributions=tuple(distributions),
        requests=tuple(requests),
        namespace_labels=_namespace_labels(certain, guesses),
        assumptions=(*assumptions, *(profile["note"] for profile in certain if "note" in profile)),
        restart_includes=frozenset(occasion for p in certain for occasion in p.get("restart_includes", ())),
        admission_limits={key: seconds for p in certain for key, seconds in p.get("admission_limits", {}).items()},
        webhook_changes=tuple(profile["webhooks"] for profile in certain if "webhooks" in profile),
    )


def _namespace_labels(certain: Sequence[Profile], guesses: Sequence[Profile]) -> dict[str, Labels]:
    """A guessed distribution labels its own namespaces, but none that every cluster has."""
    labels = {name: own for profile in guesses for name, own in profile.get("namespace_labels", {}).items()}
    labels = {name: own for name, own in labels.items() if name not in system_namespaces()}
    for profile in certain:
        for name, own in profile.get("namespace_labels", {}).items():
            labels[name] = {**labels.get(name, {}), **own}
    return labels


def _removed(distributions: Sequence[Profile], own: Sequence[Profile]) -> set[str]:
    """Returns the ids of upstream's requests that this cluster does not send.

    Where the input shows several distributions, a request stays unless all of them remove it.
    """
    by_each = [set(profile.get("removes", ())) for profile in distributions]
    by_all = set.intersection(*by_each) if by_each else set()
    return by_all.union(*(profile.get("removes", ()) for profile in own))


@lru_cache(maxsize=256)
def _built_in(name: str, tables: Tables, timeline: Timeline, guessed: bool) -> tuple[_Candidate, ...]:
    """The clusters of a fleet mostly have one version, and so share their requests."""
    return tuple(_candidates(built_in_profile(name, tables), timeline, guessed))


def _candidates(profile: Profile, timeline: Timeline, guessed: bool) -> Iterator[_Candidate]:
    only_there = f"{profile.get('title', profile['id'])} only" if guessed else ""

    def request_with(entry: Mapping[str, Any], *doubts: str) -> BootRequest:
        return boot_request(entry, profile["id"], "; ".join(filter(None, (only_there, *doubts))), guessed)

    for entry in profile["requests"]:
        if (version_doubt := timeline.doubt_about(entry)) is not None:
            request = request_with(entry, entry.get("rare", ""), version_doubt)
            yield _Candidate(entry, request, request_with(entry, version_doubt) if "certain_with" in entry else request)


def _requests(candidates: Iterable[_Candidate], source: Snapshot) -> list[BootRequest]:
    """An id has one entry for each range of versions. An upgrade may cross several, and the worst then counts."""
    by_id: dict[str, BootRequest] = {}
    for candidate in candidates:
        entry = candidate.entry
        if ("only_with" in entry and not _any_shows(entry, "only_with", source)) or _any_shows(entry, "unless", source):
            continue
        request = candidate.when_certain if _any_shows(entry, "certain_with", source) else candidate.request
        rival = by_id.get(request.id)
        by_id[request.id] = min(rival, request, key=_mildness) if rival else request
    return list(by_id.values())


def _mildness(request: BootRequest) -> tuple[bool, int]:
    return bool(request.doubt), IMPACTS.index(request.impact)


def _any_shows(entry: Mapping[str, Any], key: str, source: Snapshot) -> bool:
    return key in entry and any(signals.shows(signal, source) for signal in entry[key])
