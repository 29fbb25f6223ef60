"""Finds the entry in `rules/charts/` that describes a release."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from vaplint.model.records import record
from vaplint.model.releases import ChartRelease
from vaplint.settings.data import RULES, read_rules
from vaplint.settings.versions import Version, is_exact, newest_in_range, show, version_of

Entry = Mapping[str, Any]
_NAMES = re.compile(r"^names: \[(.*)\]", re.MULTILINE)


@record
class Match:
    entry: Entry
    version: Version
    assumptions: tuple[str, ...] = ()


def entry_ids() -> list[str]:
    return sorted(path.stem for path in (RULES / "charts").glob("*.yaml"))


def read_entry(entry_id: str) -> Entry:
    entry: Entry = read_rules(f"charts/{entry_id}")
    return entry


@cache
def _ids_by_name() -> Mapping[str, list[str]]:
    """Reads one line of each file, so that only the entries of the charts in use are parsed."""
    found: dict[str, list[str]] = {}
    for entry_id in entry_ids():
        line = _NAMES.search((RULES / "charts" / f"{entry_id}.yaml").read_text(encoding="utf-8"))
        for name in line[1].split(",") if line else ():
            found.setdefault(name.strip(" \"'"), []).append(entry_id)
    return found


def find_entry(release: ChartRelease) -> Match | None:
    """Returns None for another project's chart of the same name, and for a version that no entry covers."""
    matches = (_match(read_entry(entry_id), release) for entry_id in _ids_by_name().get(release.chart, ()))
    return next(filter(None, matches), None)


def _match(entry: Entry, release: ChartRelease) -> Match | None:
    repository, written = release.repository.lower(), release.version.strip()
    is_upstream = any(part in repository for part in entry["repositories"])
    if any(part in repository for part in entry.get("other_projects", ())):
        return None
    checked = [version_of(text) for text in entry["checked"]]
    oldest = version_of(entry["since"]) if "since" in entry else min(checked)
    newest = max(checked, default=oldest)
    if is_exact(written):
        version: Version | None = version_of(written.lstrip("="))
    else:
        version = newest_in_range("*" if written in ("", "latest") else written, checked or [oldest])
    if version is None or version < oldest or ("before" in entry and version >= version_of(entry["before"])):
        return None
    # Any other repository may be a mirror, unless the name is a common one or the version does not fit.
    if not is_upstream and (entry.get("common_name") or version[0] > newest[0]):
        return None
    chart, assumptions = f"the chart {release.chart}", []
    if not is_upstream:
        assumptions.append(f"{chart} is assumed to be that of {entry['upstream']}")
    if not is_exact(written):
        assumptions.append(f"{chart} ({written or 'no version given'}) is assumed to be version {show(version)}")
    if version > newest:
        assumptions.append(
            f"{chart} {show(version)} is assumed to install the same as {show(newest)}, the last version checked"
        )
    return Match(entry, version, tuple(assumptions))
