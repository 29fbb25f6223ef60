"""Paths as a code host wants them: from the root of their repository."""

import os

from vaplint.sources.git import git_root


def from_repository_root(path: str) -> str:
    """Outside a git repository, a path counts from the working directory if it is below that."""
    if path.startswith("<"):
        return path
    absolute = os.path.abspath(path)
    relative = os.path.relpath(absolute, git_root(os.path.dirname(absolute)) or os.getcwd())
    return path if relative.startswith(os.pardir + os.sep) else relative.replace(os.sep, "/")
