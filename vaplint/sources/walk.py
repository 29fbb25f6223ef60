"""Walks a folder for files that may hold manifests, as git would see it."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache

from vaplint.model.locations import Location, Unread
from vaplint.settings.data import read_rules
from vaplint.sources.files import Files, is_within
from vaplint.sources.git import Checkout, git_root
from vaplint.sources.helmignore import HELMIGNORE, ignored_by
from vaplint.sources.ignore_patterns import Ignore, git_patterns, is_ignored_by

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
CHART_NAME = "Chart.yaml"
MANIFEST_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", ".ndjson")
_TEMPLATE_SUFFIXES = tuple(f"{a}{b}" for a in (".yaml", ".yml") for b in (".j2", ".tpl", ".tmpl", ".gotmpl"))
_RENDERED_FOLDERS = ("templates", "crds")


@dataclass(slots=True)
class Listing:
    """The files below a folder, by their absolute paths."""

    root: str
    manifests: list[str] = field(default_factory=list)
    kustomizations: list[str] = field(default_factory=list)
    charts: list[str] = field(default_factory=list)  # each Chart.yaml; what helm renders is not listed
    others: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # to folders, which are not entered
    links_out: list[str] = field(default_factory=list)  # to other files, outside the folder
    skipped: dict[str, str] = field(default_factory=dict)  # files and folders, each with the reason
    unread: list[Unread] = field(default_factory=list)
    named: bool = False  # the user named the one file itself


def is_manifest(name: str) -> bool:
    return name.lower().endswith(MANIFEST_SUFFIXES + _TEMPLATE_SUFFIXES) or name in KUSTOMIZATION_NAMES


def is_beside_chart(path: str) -> bool:
    return os.path.isfile(os.path.join(os.path.dirname(path), CHART_NAME))


def is_dependency_folder(path: str) -> bool:
    return os.path.basename(path) == "charts" and is_beside_chart(path)


class Walker:
    def __init__(self, files: Files, excludes: Ignore | None) -> None:
        self.files, self._excludes = files, excludes
        self._skipped = frozenset(read_rules("layout")["skipped_folders"])
        self.checkout = cache(Checkout)
        self.walk = cache(self._walk)
        self.kustomization_in = cache(self._kustomization_in)
        self.ignore_file = cache(self._ignore_file)

    def _kustomization_in(self, folder: str) -> str | None:
        paths = (os.path.join(folder, name) for name in KUSTOMIZATION_NAMES)
        return next((path for path in paths if self.files.is_file(path) and self.is_kustomization(path)), None)

    def is_kustomization(self, path: str) -> bool:
        """People also give this name to files of ordinary objects, such as Flux's Kustomizations."""
        if os.path.basename(path) not in KUSTOMIZATION_NAMES:
            return False
        groups = self.files.index(path).groups() if b"metadata" in self.files.content(path) else frozenset()
        return not any("." in group for group in groups) or "kustomize.config.k8s.io" in groups

    def is_excluded(self, path: str) -> bool:
        """Says whether the config excludes a path, or a folder above it. A folder's path ends in a slash."""
        return bool(self._excludes and self._excludes(path))

    def is_expected_missing(self, path: str) -> bool:
        """Says whether a file that does not exist here may well exist where the repository is deployed from."""
        if path.endswith(tuple(read_rules("layout")["generated_suffixes"])):
            return True
        top = git_root(os.path.dirname(path))
        nearest = next(filter(os.path.lexists, parents(path)), path)
        tracked = self.checkout(top).tracked if top else frozenset()
        is_submodule = nearest in tracked and os.path.isdir(nearest) and not os.listdir(nearest)
        ignores = [rule for folder in parents(path, top) for rule in self._gitignore_in(folder)]
        forms = (path, *(f"{folder}/" for folder in (path, *parents(path, top))))
        return path in tracked or is_submodule or any(is_ignored_by(own, ignores) for own in forms)

    def _gitignore_in(self, folder: str) -> tuple[Ignore, ...]:
        return self.ignore_file(folder, ".gitignore", git_patterns)

    def _ignore_file(self, folder: str, name: str, read: Callable[[str, list[str]], Ignore]) -> tuple[Ignore, ...]:
        text = self.files.content(os.path.join(folder, name)).decode("utf-8-sig", "replace")
        return (read(folder, text.splitlines()),) if text else ()

    def _walk(self, root: str, applied_from: str = "") -> Listing:
        """`applied_from` is the repository from which a deployer applies the folder, whatever its parts are called."""
        top = git_root(root)
        inherited = (rule for folder in parents(root, top) for rule in self._gitignore_in(folder))
        # A folder that the user named is wanted, even if git ignores it.
        way = [f"{folder}/" for folder in (root, *parents(root, top)[:-1])]
        ignores = tuple(rule for rule in inherited if not any(map(rule, way))) if top and top != root else ()
        listing, pending = Listing(root), [(root, ignores)]
        while pending:
            pending += self._visit(*pending.pop(), listing, applied_from, self.checkout(top or root))
        for paths in (listing.manifests, listing.kustomizations, listing.charts, listing.others, listing.links):
            paths.sort()
        return listing

    def _visit(
        self, folder: str, ignores: tuple[Ignore, ...], listing: Listing, applied_from: str, checkout: Checkout
    ) -> list[tuple[str, tuple[Ignore, ...]]]:
        try:
            with os.scandir(folder) as found:
                entries = {entry.name: entry for entry in found}
        except OSError as error:
            listing.unread.append(Unread(Location(self.files.show(folder)), f"cannot be read: {error.strerror}", True))
            return []
        if "pyvenv.cfg" in entries:
            listing.skipped[folder] = "it is a Python virtual environment"
            return []
        if ".gitignore" in entries:
            ignores = (*self._gitignore_in(folder), *ignores)
        below = []
        chart_parts = self._chart_parts(folder, entries, listing.root, applied_from)
        self.files.note_listing(folder, entries.values())
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            path = entry.path + "/" * is_folder
            if name == ".git" or name in chart_parts:
                continue
            if self.is_excluded(path):
                listing.skipped[entry.path] = "the config excludes it"
            elif is_folder and name in self._skipped and not applied_from:
                listing.skipped[entry.path] = f"no deployer applies it, and folders named {name} are passed over"
            elif name != CHART_NAME and ignores and entry.path not in checkout.tracked and is_ignored_by(path, ignores):
                listing.skipped[entry.path] = "git ignores it"
            elif is_folder:
                below.append((entry.path, ignores))
            else:
                self._add(entry, listing, applied_from or listing.root)
        return below

    def _chart_parts(self, folder: str, names: Collection[str], root: str, applied_from: str) -> Collection[str]:
        """Returns the names in a folder that helm loads with a chart. It loads only some of what is in `charts`."""
        if CHART_NAME in names:
            is_entered = not applied_from and not os.path.islink(os.path.join(folder, "charts"))
            return _RENDERED_FOLDERS if is_entered else (*_RENDERED_FOLDERS, "charts")
        if not is_dependency_folder(folder) or folder == root:
            return ()
        is_ignored = ignored_by(self.files.content(os.path.join(os.path.dirname(folder), HELMIGNORE)))
        charts = (name for name in names if os.path.isfile(os.path.join(folder, name, CHART_NAME)))
        return {name for name in charts if name[0] not in "._" and not is_ignored(f"charts/{name}/{CHART_NAME}")}

    def _add(self, entry: os.DirEntry[str], listing: Listing, bound: str) -> None:
        is_linked_folder = entry.is_symlink() and os.path.isdir(entry.path)
        if entry.is_symlink() and not is_within(os.path.realpath(entry.path), bound):
            if is_manifest(entry.name) or is_linked_folder:
                listing.unread.append(leads_out(entry.path, self.files))
            else:
                listing.links_out.append(entry.path)
        elif is_linked_folder:
            listing.links.append(entry.path)
        elif not is_manifest(entry.name):
            listing.others.append(entry.path)
        elif not (os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file()):
            listing.unread.append(Unread(Location(self.files.show(entry.path)), "it is not a regular file"))
        elif entry.name == CHART_NAME:
            listing.charts.append(entry.path)
        elif entry.name in KUSTOMIZATION_NAMES and self.is_kustomization(entry.path):
            listing.kustomizations.append(entry.path)
        else:
            listing.manifests.append(entry.path)


def leads_out(link: str, files: Files) -> Unread:
    reason, advice = "it is a link that leads out of the folder", "name its target on the command line"
    return Unread(Location(files.show(link)), reason, advice=advice)


def parents(path: str, top: str | None = None) -> list[str]:
    """Returns the folders above a path, nearest first, up to `top` or else to the root of the file system."""
    parents = []
    while path != top and path != (path := os.path.dirname(path)):
        parents.append(path)
    return parents
