"""What git knows about a checkout. Without git, or outside a checkout, it knows nothing."""

import os
from functools import cached_property

from vaplint.sources.tools import ToolError, run_tool

# A checkout's own config could name a program as its file system monitor.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "safe.directory=*")


def git_root(path: str) -> str | None:
    while not os.path.lexists(os.path.join(path, ".git")):
        if path == (path := os.path.dirname(path)):
            return None
    return path


def git_root_above(folder: str) -> str | None:
    """Returns the top of the repository of which the folder is only a part."""
    return top if (top := git_root(folder)) != folder else None


class Checkout:
    def __init__(self, root: str) -> None:
        self.root = root

    def _ask(self, *arguments: str) -> list[str]:
        if not os.path.lexists(os.path.join(self.root, ".git")):
            return []
        try:
            return os.fsdecode(run_tool([*_GIT, "-C", self.root, *arguments], {})).split("\0")[:-1]
        except ToolError:
            return []

    @cached_property
    def remotes(self) -> tuple[str, ...]:
        # Older versions of git pass over the config of a checkout that another user owns, unless it is named.
        config = os.path.join(self.root, ".git", "config")
        where = ["--includes", "--file", config] if os.path.isfile(config) else []
        entries = self._ask("config", *where, "--null", "--get-regexp", r"^remote\..*\.url$")
        return tuple(entry.partition("\n")[2] for entry in entries)

    @cached_property
    def tracked(self) -> frozenset[str]:
        """The absolute paths of the tracked files and submodules, and of the folders that lead to them."""
        paths, top = {self.root}, os.path.join(self.root, "")
        for name in self._ask("ls-files", "-z"):
            path = top + name.replace("/", os.sep)
            while path not in paths:
                paths.add(path)
                path = path.rpartition(os.sep)[0] or self.root
        return frozenset(paths)
