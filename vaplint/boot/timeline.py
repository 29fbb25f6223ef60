"""The Kubernetes versions that a cluster runs and will run, and which requests each of them sends."""

from collections.abc import Mapping
from typing import Any

from vaplint.boot.profiles import applies_to, occasions_in
from vaplint.model.config import ClusterSettings
from vaplint.model.records import record
from vaplint.settings.data import read_rules
from vaplint.settings.versions import ANY_PATCH, Version, lower_bound, show, version_of

Entry = Mapping[str, Any]  # one of a profile's requests


@record
class Timeline:
    present: Version
    planned: tuple[Version, ...] = ()  # each step of the upgrade that the user asked about
    upcoming: Version | None = None  # the next minor version, when the present one was only detected
    assumptions: tuple[str, ...] = ()

    @staticmethod
    def of(settings: ClusterSettings, detected: str) -> "Timeline":
        stated = settings.kubernetes_version or detected
        if settings.upgrade_to:
            return _upgrade(version_of(stated) if stated else None, version_of(settings.upgrade_to))
        present = version_of(stated or read_rules("kubernetes")["newest"])
        # A version that was only detected is one that the cluster will leave.
        upcoming = None if settings.kubernetes_version else _minor(present, +1)
        assumed = () if stated else (f"Kubernetes {show(present)} is assumed (set --kubernetes-version)",)
        return Timeline(present, (), upcoming, assumed)

    def doubt_about(self, entry: Entry) -> str | None:
        """Returns why the request may not be sent, "" if it certainly is, and None if it is not."""
        if any(_is_sent_by(entry, version) for version in (self.present, *self.planned)):
            return ""
        if self.upcoming and "upgrade" in occasions_in(entry) and _is_sent_by(entry, self.upcoming):
            return f"from the upgrade to {show(self.upcoming)}"
        passed = [text for text in entry.get("upgrades_to", ()) if lower_bound(text) <= self.present]
        if passed and applies_to(entry, self.present):
            return f"after the upgrade to {max(passed, key=lower_bound)} it is sent only to repair lost or changed data"
        return None


def _upgrade(present: Version | None, target: Version) -> Timeline:
    notes = []
    if present is None:
        present = _minor(target, -1)
        notes.append(f"the upgrade is assumed to start from Kubernetes {show(present)} (set --kubernetes-version)")
    if target <= present:
        notes.append(f"Kubernetes {show(present)} needs no upgrade to {show(target)}, so none was added")
        return Timeline(present, assumptions=tuple(notes))
    # Minor versions cannot be skipped, so each one on the way is started.
    between = ((present[0], minor, ANY_PATCH) for minor in range(present[1] + 1, target[1]))
    return Timeline(present, (*between, target), assumptions=tuple(notes))


def _minor(version: Version, step: int) -> Version:
    return version[0], max(version[1] + step, 0), ANY_PATCH


def _is_sent_by(entry: Entry, version: Version) -> bool:
    """A request with `upgrades_to` is sent by the first start of those minor versions only."""
    minors = [version_of(text)[:2] for text in entry.get("upgrades_to", ())]
    return applies_to(entry, version) and (not minors or version[:2] in minors)
