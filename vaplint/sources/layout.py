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
    folders = _above_fixtures(folders)
    below = [(parent, name) for parent, name in pairwise(folders) if name not in rules["parts"]]
    for parent, name in below:
        if parent in rules["cluster_parents"] and name not in rules["environment_parents"]:
            return name
    if explicit_only:
        return ""
    environments = (name for parent, name in below if parent in rules["environment_parents"])
    return next(environments, "") or next((n for n in folders if re.fullmatch(rules["environments"], n)), "")


@cache
def _above_fixtures(folders: tuple[str, ...]) -> tuple[str, ...]:
    rules = read_rules("layout")
    parents = (*rules["cluster_parents"], *rules["environment_parents"])
    for depth, name in enumerate(folders):
        # `overlays/test` is an environment, and `test/` holds fixtures unless it has clusters of its own.
        is_environment = depth > 0 and folders[depth - 1] in parents
        has_clusters = any(below in rules["cluster_parents"] for below in folders[depth:])
        if name in rules["fixture_folders"] and not is_environment and not has_clusters:
            return folders[:depth]
    return folders


def is_fixture(folders: tuple[str, ...]) -> bool:
    return _above_fixtures(folders) != folders


def fixture_of(folders: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the path of the outermost fixture's folder among these, which is empty if there is none."""
    return folders[: len(_above_fixtures(folders)) + 1] if is_fixture(folders) else ()


def is_in_fixture(path: str, root: str) -> bool:
    """Says whether a file stands in a fixture's folder below `root`."""
    return is_fixture(folders_of(os.path.dirname(path), root))


def example_of(path: str, root: str) -> tuple[str, ...]:
    """Returns the fixture that a file belongs to, or the file itself if it is named as an example, or else nothing."""
    folder, name = os.path.split(path)
    is_named = _has_word(name, read_rules("layout")["example_words"])
    return fixture_of(folders := folders_of(folder, root)) or ((*folders, name) if is_named else ())


def may_deploy(script: str, root: str) -> bool:
    """Says whether a script stands outside the fixtures below `root`, or among tools and is not named as a test."""
    folders, rules = folders_of(os.path.dirname(script), root), read_rules("layout")
    if not (fixture := fixture_of(folders)):
        return True
    below = folders[len(fixture) - 1 :]
    is_among_tools = not is_fixture(tuple(name for name in below if name not in rules["tooling_folders"]))
    return is_among_tools and not _has_word(" ".join((*below, os.path.basename(script))), rules["test_words"])


def _has_word(text: str, words: Sequence[str]) -> bool:
    return any(word in words for word in re.split(r"[\W_]+", text.lower()))


def is_part(folders: Sequence[str]) -> bool:
    return any(name in read_rules("layout")["parts"] for name in folders)


def is_common_name(folder: str) -> bool:
    """Says whether a folder of this name could be in the path of any cluster."""
    rules = read_rules("layout")
    return any(folder in rules[key] for key in ("cluster_parents", "environment_parents", "parts"))


def is_program(path: str) -> bool:
    return path.endswith(_affixes("program_suffixes"))


def is_program_or_template(path: str) -> bool:
    return is_program(path) or path.endswith(_affixes("template_suffixes"))


def is_other_code(path: str) -> bool:
    return path.endswith(_with_capitals("code_endings"))


def is_script(path: str) -> bool:
    has_ending = path.endswith(_with_capitals("script_endings"))
    return has_ending or os.path.basename(path).startswith(_affixes("script_starts"))


@cache
def _with_capitals(key: str) -> tuple[str, ...]:
    return (*_affixes(key), *(ending.upper() for ending in _affixes(key) if ending.startswith(".")))


@cache
def _affixes(key: str) -> tuple[str, ...]:
    return tuple(read_rules("layout")[key])


def names_suggested_by(folders: tuple[str, ...]) -> set[str]:
    """Returns each name that a cluster could take from this path."""
    name = cluster_named_by(folders)
    return {name, "/".join(folders), *([f"{name}/{folders[-1]}"] if name else [])}
