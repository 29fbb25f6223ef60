"""The files and folders that the settings of a plugin name. The plugin is not run, and may apply any of them."""

import os
from collections.abc import Iterator
from typing import Any

from vaplint.model.documents import Document
from vaplint.settings.data import read_rules
from vaplint.sources.files import resolved
from vaplint.sources.repository import Repository


def paths_named_in(settings: Any, folder: str, repository: Repository) -> Iterator[str]:
    """Yields those that exist in the repository, counted from the folder in which the plugin runs."""
    if isinstance(settings, dict | list):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from paths_named_in(value, folder, repository)
    elif isinstance(settings, str) and settings:
        path = resolved(folder, settings)
        if os.path.exists(path) and repository.holds(path):
            yield path


def paths_of_kustomize_plugin(config: Document, folder: str, repository: Repository) -> Iterator[str]:
    """`folder` is that of the kustomization. Some plugins count their paths from a folder below it."""
    known = read_rules("kustomize-plugins").get(config.group, {}).get(config.kind, {})
    settings = {key: value for key, value in config.data.items() if key not in ("kind", "metadata")}
    applying = _without_removals(settings, **known["removal"]) if "removal" in known else settings
    return paths_named_in(applying, os.path.join(folder, known.get("folder", "")), repository)


def _without_removals(settings: Any, field: str, value: str, inherited: str = "") -> Any:
    """Leaves out each text for which the nearest such field around it has this value."""
    if isinstance(settings, dict):
        inherited, settings = str(settings.get(field, inherited)), list(settings.values())
    if isinstance(settings, list):
        return [_without_removals(own, field, value, inherited) for own in settings]
    return None if inherited.lower() == value else settings
