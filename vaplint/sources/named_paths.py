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
    below = read_rules("kustomize-plugins").get(config.group, {}).get(config.kind, "")
    settings = {key: value for key, value in config.data.items() if key not in ("kind", "metadata")}
    return paths_named_in(settings, os.path.join(folder, below), repository)
