"""Decides whether a source that Flux or Argo CD names is this repository, and where its root is."""

import os
import re
from collections.abc import Sequence
from functools import cache

from vaplint.model.documents import Document
from vaplint.sources.files import Files, is_within
from vaplint.sources.library import is_library
from vaplint.sources.scan import git_root

_BOOTSTRAP_SOURCE = "flux-system"


class Repository:
    def __init__(self, workspace: Files, folders: Sequence[str]) -> None:
        self.workspace = workspace
        here = os.getcwd()
        # Nothing outside these is followed. The outermost comes first.
        self._bounds = sorted({git_root(f) or (here if is_within(f, here) else f) for f in folders}, key=len)

    def root_for(self, document: Document, url: str, path: str, source_name: str = "") -> str | None:
        """The folder that `path` is relative to. None when the source is another repository."""
        folder = os.path.dirname(os.path.abspath(document.locate().path))
        bound = next((bound for bound in self._bounds if is_within(folder, bound)), None)
        if bound is None or is_library(url):
            return None
        names = _remote_names(bound)
        is_ours = source_name == _BOOTSTRAP_SOURCE or _name_of(url) in names
        relative = os.path.normpath(path.lstrip("/"))
        if not is_ours and ((url and names and "{" not in url) or relative == "."):
            return None
        # A repository may be checked as a folder of a larger one, so each folder on the way is tried.
        roots = [folder]
        while roots[-1] != bound:
            roots.append(os.path.dirname(roots[-1]))
        for root in reversed(roots):
            target = os.path.normpath(os.path.join(root, relative))
            if os.path.exists(target) and is_within(os.path.realpath(target), os.path.realpath(bound)):
                return root
        return None


def _name_of(url: str) -> str:
    """Only the last part, since a fork has another owner."""
    return re.split("[/:]", url.rstrip("/").removesuffix(".git"))[-1].lower()


@cache
def _remote_names(root: str) -> frozenset[str]:
    try:
        with open(os.path.join(root, ".git", "config"), encoding="utf-8", errors="replace") as config:
            return frozenset(map(_name_of, re.findall(r"(?m)^\s*url\s*=\s*(\S+)", config.read())))
    except OSError:
        return frozenset()
