"""Terraform's file functions, held inside the repository."""

import os
import re
from collections.abc import Iterator
from itertools import chain, count

from vaplint.model.locations import InputError, Location
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Text, is_unknown
from vaplint.sources.files import is_within
from vaplint.sources.go_globs import alternatives, matches
from vaplint.sources.setup import Setup

_MAX_STEPS = 500_000


class Reader:
    """Serves one evaluation of one root module, whose folder relative paths start from."""

    def __init__(self, setup: Setup, root: str, overlay: str = "") -> None:
        """The files of the folder `overlay` count as copied over those of `root`."""
        self.setup, self.root, self._overlay = setup, root, overlay
        self.paths: dict[str, None] = {}
        self._steps = count(1)

    def at(self, folder: str) -> "Reader":
        """Returns a reader whose paths start from another folder, and which notes its files with this one's."""
        other = Reader(self.setup, folder)
        other.paths, other._steps = self.paths, self._steps
        return other

    def may_go_on(self) -> bool:
        """Nested loops and modules can multiply without end. What is past the limit is unknown."""
        return next(self._steps) < _MAX_STEPS

    def inside(self, path: str) -> str | None:
        """Returns where a path leads, or None if that is not known or is outside the repository."""
        layers = self.layers(path)
        # A file of the overlay replaces the module's. A folder only adds to it.
        files, present = filter(os.path.isfile, reversed(layers)), filter(os.path.exists, layers)
        return next(chain(files, present, layers), None)

    def layers(self, path: str) -> list[str]:
        """Returns the path in the module and then that in the overlay, whether or not they exist."""
        full = os.path.normpath(os.path.join(self.root, path))
        if is_unknown(path) or "\0" in path or not self.setup.repository.holds(full):
            return []
        if self._overlay in ("", self.root) or not is_within(full, self.root) or is_within(full, self._overlay):
            return [full]
        above = os.path.normpath(os.path.join(self._overlay, os.path.relpath(full, self.root)))
        return [full, above] if self.setup.repository.holds(above) else [full]

    def file(self, path: str) -> str:
        full = self.inside(path)
        if full is None:
            return UNKNOWN
        try:
            text = Text(self.setup.files.text(full))
        except InputError:
            return UNKNOWN
        shown = self.setup.files.show(full)
        text.file, text.lines = full, [Location(shown, line + 1, 1) for line in range(text.count("\n") + 1)]
        self.paths[full] = None
        return text

    def fileexists(self, path: str) -> bool | str:
        full = self.inside(path)
        return UNKNOWN if full is None else os.path.isfile(full)

    def fileset(self, path: str, pattern: str) -> list[str] | str:
        segments = os.path.normpath(pattern).split("/")
        fixed = next((n for n, own in enumerate(segments) if re.search(r"[*?\[{]", own)), len(segments) - 1)
        prefix = "/".join([*segments[:fixed], ""])
        folders = list(filter(os.path.isdir, self.layers(os.path.join(path, prefix))))
        if not folders or is_unknown(pattern):
            return UNKNOWN
        patterns = [own.split("/") for own in alternatives("/".join(segments[fixed:]))]
        return sorted({prefix + name for folder in folders for name in _matching(folder, patterns)})


def _matching(folder: str, patterns: list[list[str]]) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        above = [] if parent == folder else os.path.relpath(parent, folder).split(os.sep)
        if not any("**" in own or len(own) > len(above) + 1 for own in patterns):
            folders.clear()
        yield from ("/".join([*above, n]) for n in names if any(matches([*above, n], own) for own in patterns))
