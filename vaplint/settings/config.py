"""Finds and reads `.vaplint.yaml`."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from vaplint.model.config import ChartSettings, ClusterSettings, Config
from vaplint.model.documents import Document, dig
from vaplint.model.locations import InputError, KeyPath
from vaplint.model.text import suggestion
from vaplint.settings.data import distribution_ids, rule_ids
from vaplint.settings.validation import load_checked

CONFIG_NAMES = (".vaplint.yaml", ".vaplint.yml")


def find_config(paths: Sequence[str]) -> str | None:
    """Returns the nearest config at or above the first path, within its git repository."""
    start = Path(os.path.abspath(paths[0] if paths and paths[0] != "-" else "."))
    for folder in (start, *start.parents):
        for name in CONFIG_NAMES:
            if os.path.isfile(folder / name):
                return os.path.relpath(folder / name)
        if os.path.lexists(folder / ".git"):
            break
    return None


def load_config(path: str | None) -> Config:
    if path is None:
        return Config()
    document = load_checked(path, "config")
    data, root = document.data, str(Path(path).parent)
    severities = {rule: level or "off" for rule, level in data.get("severities", {}).items()}
    for rule in severities:
        _require_known(document, ("severities", rule), "rule", rule, rule_ids())
    defaults = _cluster(document, (), data, root, ClusterSettings())
    clusters: list[ClusterSettings] = []
    for index, entry in enumerate(data.get("clusters", ())):
        if any(cluster.name == entry["name"] for cluster in clusters):
            raise InputError(f"two clusters are named {entry['name']!r}", document.locate("clusters", index))
        clusters.append(_cluster(document, ("clusters", index), entry, root, defaults))
    return Config(
        root=root,
        defaults=defaults,
        clusters=tuple(clusters),
        excludes=tuple(data.get("exclude", ())),
        severities=severities,
        strict=data.get("strict", False),
        baseline=os.path.normpath(Path(root, data["baseline"])) if "baseline" in data else "",
    )


def _cluster(
    document: Document, keys: KeyPath, entry: Mapping[str, Any], root: str, defaults: ClusterSettings
) -> ClusterSettings:
    known = ["kubernetes", *distribution_ids()]  # The first means upstream Kubernetes alone.
    for index, name in enumerate(entry.get("distributions", ())):
        _require_known(document, (*keys, "distributions", index), "distribution", name, known)

    def existing(*below: str | int) -> str:
        path = os.path.normpath(Path(root, dig(entry, *below)))
        if not os.path.lexists(path):
            raise InputError(f"{path} does not exist", document.locate(*keys, *below))
        if not path.strip(os.sep):
            reason = f"{path} is the root of the file system; write . for the folder of this file"
            raise InputError(reason, document.locate(*keys, *below))
        return path

    charts = (
        ChartSettings(
            path=existing("charts", index, "path"),
            values=tuple(existing("charts", index, "values", number) for number in range(len(chart.get("values", ())))),
            release=chart.get("release", ""),
            namespace=chart.get("namespace", ""),
        )
        for index, chart in enumerate(entry.get("charts", ()))
    )
    return ClusterSettings(
        name=entry.get("name", ""),
        paths=tuple(existing("paths", index) for index in range(len(entry.get("paths", ())))),
        charts=tuple(charts),
        labels=entry.get("labels"),
        distributions=tuple(entry.get("distributions", defaults.distributions)),
        profiles=(*defaults.profiles, *(str(Path(root, path)) for path in entry.get("profiles", ()))),
        kubernetes_version=entry.get("kubernetes_version", defaults.kubernetes_version),
        upgrade_to=entry.get("upgrade_to", defaults.upgrade_to),
        gatekeeper_version=entry.get("gatekeeper_version", defaults.gatekeeper_version),
        namespace_labels={**defaults.namespace_labels, **entry.get("namespace_labels", {})},
    )


def _require_known(document: Document, keys: KeyPath, noun: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"unknown {noun} {name!r}{suggestion(name, known)}", document.locate(*keys))
