"""Terraform's file functions, held inside the repository."""

import os
import re

from vaplint.model.locations import InputError, Location
from vaplint.sources.deployers.doublestar import alternatives, matches
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Text, is_unknown
from vaplint.sources.setup import Setup

_MAX_STEPS = 500_000


class Reader:
    """Serves one evaluation of one root module, whose folder relative paths start from."""

    def __init__(self, setup: Setup, root: str) -> None:
        self.setup, self.root = setup, root
        self.paths: dict[str, None] = {}
        self._steps = 0

    def may_go_on(self) -> bool:
        """Nested loops and modules can multiply without end. What is past the limit is unknown."""
        self._steps += 1
        return self._steps < _MAX_STEPS

    def inside(self, path: str) -> str | None:
        full = os.path.normpath(os.path.join(self.root, path))
        return full if not is_unknown(path) and "\0" not in path and self.setup.repository.holds(full) else None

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
        folder = self.inside(os.path.join(path, prefix))
        if folder is None or is_unknown(pattern) or not os.path.isdir(folder):
            return UNKNOWN
        patterns = [own.split("/") for own in alternatives("/".join(segments[fixed:]))]
        found: list[str] = []
        for parent, folders, names in os.walk(folder):
            above = [] if parent == folder else os.path.relpath(parent, folder).split(os.sep)
            if not any("**" in own or len(own) > len(above) + 1 for own in patterns):
                folders.clear()
            found += ("/".join([*above, n]) for n in names if any(matches([*above, n], own) for own in patterns))
        return sorted(prefix + name for name in found)
