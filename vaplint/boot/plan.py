"""Chooses the boot requests of one cluster, by its distribution and version."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from vaplint.boot import signals
from vaplint.boot.profiles import UPSTREAM, Profile, applies_to, boot_request, built_in_profile
from vaplint.model.config import ClusterSettings, Options
from vaplint.model.locations import InputError
from vaplint.model.objects import Labels
from vaplint.model.requests import BootRequest
from vaplint.model.snapshot import Snapshot
from vaplint.model.text import suggestion
from vaplint.settings.data import distribution_ids, read_rules
from vaplint.settings.versions import ANY_PATCH, Version, parse_version, show, version_of


@dataclass(frozen=True)
class Boot:
    version: str
    distributions: tuple[str, ...]
    requests: tuple[BootRequest, ...]
    namespace_labels: Mapping[str, Labels]
    assumptions: tuple[str, ...]


def check_options(options: Options) -> None:
    for name in options.distributions:
        if name != UPSTREAM and name not in distribution_ids():
            raise InputError(f"unknown distribution {name!r}{suggestion(name, distribution_ids())}")
    for flag, text in (("kubernetes", options.kubernetes_version), ("gatekeeper", options.gatekeeper_version)):
        if text is not None and not parse_version(text):
            raise InputError(f"--{flag}-version takes a version such as 1.2 or 1.2.3, not {text!r}")


def plan_boot(source: Snapshot, settings: ClusterSettings, own: list[Profile]) -> Boot:
    detected = source.server_version if parse_version(source.server_version) else source.stated_version
    stated = settings.kubernetes_version or detected
    version = version_of(stated or read_rules("kubernetes")["newest"])
    distributions = settings.distributions or signals.detect_distributions(source, f"{detected} {stated}")
    assumptions = []
    if not stated:
        assumptions.append(f"Kubernetes {show(version)}, the newest known (set --kubernetes-version)")
    if not distributions:
        assumptions.append(
            "no distribution was detected, so each one's requests count as possible (set --distribution)"
        )
    built_in = [built_in_profile(n) for n in dict.fromkeys((UPSTREAM, *(distributions or distribution_ids())))]
    # A version that was only detected is one that the cluster will leave.
    upcoming = None if settings.kubernetes_version else (version[0], version[1] + 1, ANY_PATCH)
    requests: list[BootRequest] = []
    labels: dict[str, Labels] = {}
    for profile in (*built_in, *own):
        guessed = not distributions and profile["id"] != UPSTREAM and any(profile is p for p in built_in)
        requests += _requests(profile, source, version, upcoming, guessed)
        labels |= profile.get("namespace_labels", {})
        if "note" in profile and not guessed:
            assumptions.append(profile["note"])
    if any(built_in_profile(name).get("managed") for name in distributions):
        # Nobody can restart a managed API server, but every upgrade does.
        requests = [replace(r, when="upgrade") if r.when == "restart" else r for r in requests]
    return Boot(show(version), tuple(distributions), tuple(requests), labels, tuple(assumptions))


def _requests(
    profile: Profile, source: Snapshot, version: Version, upcoming: Version | None, guessed: bool
) -> Iterator[BootRequest]:
    for entry in profile["requests"]:
        if _any_shows(entry, "unless", source):
            continue
        doubts = [f"{profile.get('title', profile['id'])} only"] if guessed else []
        if "rare" in entry and not _any_shows(entry, "certain_with", source):
            doubts.append(entry["rare"])
        if not applies_to(entry, version):
            if not (upcoming and entry.get("when") == "upgrade" and applies_to(entry, upcoming)):
                continue
            doubts.append(f"from the upgrade to {show(upcoming)}")
        yield boot_request(entry, profile["id"], "; ".join(doubts), guessed)


def _any_shows(entry: Mapping[str, Any], key: str, source: Snapshot) -> bool:
    return any(signals.shows(signal, source) for signal in entry.get(key, ()))
