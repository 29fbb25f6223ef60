"""Tells from a path which cluster it belongs to, by the conventions in `rules/layout.yaml`."""

import os
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from vaplint.settings.data import read_rules


@cache
def folders_of(folder: str, root: str) -> tuple[str, ...]:
    relative = folder[len(root) :] if folder.startswith(root) else folder
    return tuple(filter(None, relative.split(os.sep)))


@cache
def cluster_named_by(folders: tuple[str, ...], *, explicit_only: bool = False) -> str:
    """Empty when the path names none. With `explicit_only`, only a folder below `clusters` does."""
    rules = read_rules("layout")
    # In a folder dump, what stands below `namespaces` is a namespace, whatever it is called.
    folders = folders[: folders.index("namespaces")] if "namespaces" in folders else folders
    below = [(parent, name) for parent, name in pairwise(folders) if name not in rules["parts"]]
    for parent, name in below:
        if parent in rules["cluster_parents"] and name not in rules["environment_parents"]:
            return name
    if explicit_only:
        return ""
    environments = (name for parent, name in below if parent in rules["environment_parents"])
    return next(environments, "") or next((n for n in folders if re.fullmatch(rules["environments"], n)), "")


def is_part(folders: Sequence[str]) -> bool:
    return any(name in read_rules("layout")["parts"] for name in folders)
