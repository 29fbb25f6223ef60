"""Chooses the boot requests of one cluster, by its distribution and version."""

from collections.abc import Mapping, Sequence
from dataclasses import field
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
    upstream, networks = built_in_profile(UPSTREAM, tables), built_in_profile(NETWORKS, tables)
    named = [built_in_profile(name, tables) for name in dict.fromkeys(distributions) if name != UPSTREAM]
    guesses = [] if distributions else [built_in_profile(name, tables) for name in distribution_ids()]
    removed = _removed(named, own)
    requests = [r for r in _requests(upstream, source, timeline, guessed=False) if r.id not in removed]
    for profile in (networks, *named, *guesses, *own):
        requests += _requests(profile, source, timeline, guessed=any(profile is guess for guess in guesses))
    certain = (upstream, *named, *own)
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


def _requests(profile: Profile, source: Snapshot, timeline: Timeline, guessed: bool) -> list[BootRequest]:
    """An id has one entry for each range of versions. An upgrade may cross several, and the worst then counts."""
    by_id: dict[str, BootRequest] = {}
    for entry in profile["requests"]:
        version_doubt = timeline.doubt_about(entry)
        if version_doubt is None or ("only_with" in entry and not _any_shows(entry, "only_with", source)):
            continue
        if _any_shows(entry, "unless", source):
            continue
        doubts = [f"{profile.get('title', profile['id'])} only"] if guessed else []
        if "rare" in entry and not _any_shows(entry, "certain_with", source):
            doubts.append(entry["rare"])
        request = boot_request(entry, profile["id"], "; ".join(filter(None, (*doubts, version_doubt))), guessed)
        rivals = (by_id.get(request.id, request), request)
        by_id[request.id] = min(rivals, key=lambda own: (bool(own.doubt), IMPACTS.index(own.impact)))
    return list(by_id.values())


def _any_shows(entry: Mapping[str, Any], key: str, source: Snapshot) -> bool:
    return any(signals.shows(signal, source) for signal in entry.get(key, ()))
