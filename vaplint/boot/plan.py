"""Chooses the boot requests of one cluster, by its distribution and version."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vaplint.boot import signals
from vaplint.boot.profiles import UPSTREAM, Profile, boot_request, built_in_profile
from vaplint.boot.timeline import Timeline
from vaplint.model.config import ClusterSettings, Options
from vaplint.model.locations import InputError
from vaplint.model.objects import Labels
from vaplint.model.requests import BootRequest, Occasion
from vaplint.model.snapshot import Snapshot
from vaplint.model.text import suggestion
from vaplint.settings.data import distribution_ids
from vaplint.settings.versions import parse_version, show


@dataclass(frozen=True)
class Boot:
    version: str
    distributions: tuple[str, ...]
    requests: tuple[BootRequest, ...]
    namespace_labels: Mapping[str, Labels]
    assumptions: tuple[str, ...]
    restart_includes: frozenset[Occasion] = frozenset()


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


def plan_boot(source: Snapshot, settings: ClusterSettings, own: list[Profile]) -> Boot:
    detected = source.server_version if parse_version(source.server_version) else source.stated_version
    stated = settings.kubernetes_version or detected
    timeline = Timeline.of(settings, detected)
    distributions = settings.distributions or signals.detect_distributions(source, f"{detected} {stated}")
    assumptions = list(timeline.assumptions)
    if not distributions:
        assumptions.append(
            "no distribution was detected, so each one's requests count as possible (set --distribution)"
        )
    named = [built_in_profile(name) for name in dict.fromkeys(distributions) if name != UPSTREAM]
    guesses = [] if distributions else [built_in_profile(name) for name in distribution_ids()]
    removed = _removed(named, own)
    upstream = _requests(built_in_profile(UPSTREAM), source, timeline, guessed=False)
    requests = [request for request in upstream if request.id not in removed]
    labels: dict[str, Labels] = {}
    for profile in (*named, *guesses, *own):
        guessed = any(profile is guess for guess in guesses)
        requests += _requests(profile, source, timeline, guessed)
        labels |= profile.get("namespace_labels", {})
        if "note" in profile and not guessed:
            assumptions.append(profile["note"])
    included = frozenset(occasion for profile in (*named, *own) for occasion in profile.get("restart_includes", ()))
    return Boot(show(timeline.present), tuple(distributions), tuple(requests), labels, tuple(assumptions), included)


def _removed(distributions: Sequence[Profile], own: Sequence[Profile]) -> set[str]:
    """Returns the ids of upstream's requests that this cluster does not send.

    Where the input shows several distributions, a request stays unless all of them remove it.
    """
    by_each = [set(profile.get("removes", ())) for profile in distributions]
    by_all = set.intersection(*by_each) if by_each else set()
    return by_all.union(*(profile.get("removes", ()) for profile in own))


def _requests(profile: Profile, source: Snapshot, timeline: Timeline, guessed: bool) -> Iterator[BootRequest]:
    for entry in profile["requests"]:
        version_doubt = timeline.doubt_about(entry)
        if version_doubt is None or _any_shows(entry, "unless", source):
            continue
        if "only_with" in entry and not _any_shows(entry, "only_with", source):
            continue
        doubts = [f"{profile.get('title', profile['id'])} only"] if guessed else []
        if "rare" in entry and not _any_shows(entry, "certain_with", source):
            doubts.append(entry["rare"])
        yield boot_request(entry, profile["id"], "; ".join(filter(None, (*doubts, version_doubt))), guessed)


def _any_shows(entry: Mapping[str, Any], key: str, source: Snapshot) -> bool:
    return any(signals.shows(signal, source) for signal in entry.get(key, ()))
