"""Walks a folder for files that may hold manifests, as git would see it."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from vaplint.model.locations import InputError, Location, Unread
from vaplint.settings.data import read_rules
from vaplint.sources.files import Files, is_within

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", ".ndjson")
_TEMPLATE_SUFFIXES = tuple(f"{a}{b}" for a in (".yaml", ".yml") for b in (".j2", ".tpl", ".tmpl", ".gotmpl"))

# Says whether a path is ignored, or None when it has no pattern for it. A folder's ends in a slash.
Ignore = Callable[[str], bool | None]


@dataclass(slots=True)
class Scan:
    files: list[str] = field(default_factory=list)
    kustomizations: list[str] = field(default_factory=list)  # folders
    charts: list[str] = field(default_factory=list)  # folders, which are not entered
    faults: list[Unread] = field(default_factory=list)
    named: bool = False  # the user named the file itself


def git_root(path: str) -> str | None:
    while not os.path.lexists(os.path.join(path, ".git")):
        if path == (path := os.path.dirname(path)):
            return None
    return path


def patterns(base: str, lines: Iterable[str]) -> Ignore:
    from pathspec import GitIgnoreSpec

    valid: list[Any] = []
    for line in lines:
        try:
            valid += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:
            continue  # git passes over a malformed pattern too
    spec, prefix = GitIgnoreSpec(valid), os.path.join(base, "")
    return lambda path: spec.check_file(path[len(prefix) :]).include if path.startswith(prefix) else None


class Scanner:
    def __init__(self, workspace: Files, excludes: Ignore | None) -> None:
        self._workspace = workspace
        self._excludes = excludes
        self._skipped = frozenset(read_rules("layout")["skipped_folders"])
        self._done: dict[str, Scan] = {}

    def scan(self, root: str) -> Scan:
        if root not in self._done:
            self._done[root] = found = Scan()
            pending = [(root, self._inherited(root))]
            while pending:
                pending += self._visit(*pending.pop(), root, found)
            found.files.sort()
            found.kustomizations.sort()
            found.charts.sort()
        return self._done[root]

    def is_excluded(self, path: str) -> bool:
        return bool(self._excludes and self._excludes(path))

    def _inherited(self, root: str) -> tuple[Ignore, ...]:
        top, folder, found = git_root(root), root, []
        while top and folder != top:
            folder = os.path.dirname(folder)
            found += self._gitignore(folder)
        # A folder that the user named is wanted, even if git ignores it.
        return tuple(ignore for ignore in found if not ignore(root + "/"))

    def _gitignore(self, folder: str) -> list[Ignore]:
        try:
            text = self._workspace.read(os.path.join(folder, ".gitignore")).decode("utf-8-sig", "replace")
        except InputError:
            return []
        return [patterns(folder, text.splitlines())]

    def _visit(
        self, folder: str, ignores: tuple[Ignore, ...], root: str, found: Scan
    ) -> list[tuple[str, tuple[Ignore, ...]]]:
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            found.faults.append(
                Unread(Location(self._workspace.show(folder)), f"cannot be read: {error.strerror}", True)
            )
            return []
        if "Chart.yaml" in entries:
            found.charts.append(folder)
            return []
        if ".gitignore" in entries:
            ignores = (*self._gitignore(folder), *ignores)
        below = []
        for name, entry in entries.items() if "pyvenv.cfg" not in entries else ():
            if entry.is_dir(follow_symlinks=False):
                if name not in self._skipped and not self._is_ignored(entry.path + "/", ignores):
                    below.append((entry.path, ignores))
            elif (entry.is_symlink() or _is_manifest(name)) and not self._is_ignored(entry.path, ignores):
                self._add(entry, root, found)
        return below

    def _is_ignored(self, path: str, ignores: tuple[Ignore, ...]) -> bool:
        verdicts = (ignore(path) for ignore in ignores)
        return self.is_excluded(path) or next((verdict for verdict in verdicts if verdict is not None), False)

    def _add(self, entry: os.DirEntry[str], root: str, found: Scan) -> None:
        location = Location(self._workspace.show(entry.path))
        if entry.is_symlink() and not is_within(os.path.realpath(entry.path), os.path.realpath(root)):
            if _is_manifest(entry.name) or os.path.isdir(entry.path):
                advice = "name its target on the command line"
                found.faults.append(Unread(location, "it is a link that leads out of the folder", advice=advice))
        elif not _is_manifest(entry.name) or (entry.is_symlink() and os.path.isdir(entry.path)):
            return  # a linked folder within the root is visited under its own name
        elif not (os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file()):
            found.faults.append(Unread(location, "it is not a regular file"))
        elif entry.name in KUSTOMIZATION_NAMES:
            found.kustomizations.append(os.path.dirname(entry.path))
        else:
            found.files.append(entry.path)


def _is_manifest(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES + _TEMPLATE_SUFFIXES) or name in KUSTOMIZATION_NAMES
