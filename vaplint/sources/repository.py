"""Decides whether a source that a deployer names is this repository, and lists what a path of it holds."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from vaplint.model.documents import Document
from vaplint.model.matching import has_placeholder
from vaplint.sources.files import absolute, is_within, shown_path_of
from vaplint.sources.git import git_root
from vaplint.sources.layout import example_of
from vaplint.sources.walk import Listing, Walker

_MAX_LINKS = 10_000


class Repository:
    def __init__(self, walker: Walker, folders: Sequence[str]) -> None:
        self.walker = walker
        self.holds = cache(self._holds)
        self.all_below = cache(_all_below)
        self._roots_above = cache(self._list_roots_above)
        self._has = cache(self._has_path)
        self._folder_of = cache(lambda shown: os.path.dirname(absolute(shown)) or os.getcwd())
        self._example_of = cache(self._find_example_of)
        self.remote_names = cache(self._names_of_remotes)
        self._here = here = os.getcwd()
        # Nothing outside these is followed. The outermost comes first.
        self._bounds = sorted({git_root(f) or (here if is_within(f, here) else f) for f in folders}, key=len)
        self.first_checkout = min(self._bounds, default="")  # by name, so that each run picks the same one

    def bound_of(self, path: str) -> str | None:
        """Returns the checkout that holds a path, or None when the path is outside all that was named."""
        return next((bound for bound in self._bounds if is_within(path, bound)), None)

    def top_of(self, folder: str) -> str:
        """Returns the checkout that holds a folder, or else the folder itself."""
        return self.bound_of(folder) or folder

    def _holds(self, path: str) -> bool:
        return self.bound_of(self.walker.files.real(os.path.join(self._here, path))) is not None

    def is_example_for(self, document: Document, deployer: Document) -> bool:
        """Says whether an object belongs to a test or an example of which the deployer is no part."""
        own = self._example_of(_file_of(document))
        return bool(own) and own != self._example_of(_file_of(deployer))

    def _find_example_of(self, shown: str) -> tuple[str, ...]:
        path = absolute(shown)
        return example_of(path, self.top_of(os.path.dirname(path)))

    def is_named_by(self, document: Document, url: str) -> bool | None:
        """Says whether a URL is one of this checkout's remotes. None means that it cannot be told."""
        names = self.remote_names(_file_of(document))
        return repository_name(url) in names if url and names and not has_placeholder(url) else None

    def _names_of_remotes(self, shown: str) -> frozenset[str]:
        bound = self.bound_of(absolute(shown))
        return frozenset(map(repository_name, self.walker.checkout(bound).remotes if bound else ()))

    def root_for(self, document: Document, url: str, path: str, *, is_own: bool = False) -> str | None:
        """Returns the folder that `path` is relative to, or None when it is not a path of this repository."""
        named = is_own or self.is_named_by(document, url)
        if named is False or (named is None and os.path.normpath(path.lstrip("/")) == "."):
            return None
        return self.root_with(document, path)

    def root_with(self, document: Document, path: str) -> str | None:
        """Returns the outermost folder above an object in which `path` exists.

        A repository may be checked as a folder of a larger one, so its root need not be the checkout's.
        """
        roots = self._roots_above(self._folder_of(_file_of(document)))
        return next((root for root in roots if self._has(root, path)), None)

    def _list_roots_above(self, folder: str) -> list[str]:
        roots, bound = [folder], self.bound_of(folder)
        while bound and roots[-1] != bound:
            roots.append(os.path.dirname(roots[-1]))
        return roots[::-1]

    def _has_path(self, root: str, path: str) -> bool:
        target = below(root, path)
        return os.path.exists(target) and self.holds(target)

    def listing(self, folder: str) -> Listing:
        """Lists a folder as a deployer sees it: through its links, and with each path as it is reached."""
        bound = self.bound_of(os.path.realpath(folder)) or folder
        result, pending = Listing(folder), [(folder, frozenset[str]())]
        for path, above in pending:
            real = os.path.realpath(path)
            if real in above or len(pending) > _MAX_LINKS:
                continue
            own = self.walker.walk(real, bound)
            result.manifests += (path + found[len(real) :] for found in own.manifests)
            result.kustomizations += (path + found[len(real) :] for found in own.kustomizations)
            result.charts += (path + found[len(real) :] for found in own.charts)
            result.others += (path + found[len(real) :] for found in own.others)
            result.links_out += (path + found[len(real) :] for found in own.links_out)
            result.unread += own.unread
            pending += ((path + link[len(real) :], above | {real}) for link in own.links)
        return result


def _all_below(root: str, start: str) -> tuple[list[str], list[str]]:
    """Returns the files and the folders as a git generator sees them, which includes those inside charts."""
    top = below(root, start)
    files = [start] if os.path.isfile(top) else []
    folders = [start] if start and os.path.isdir(top) else []
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if name != ".git"]
        files += _relative(root, folder, names)
        folders += _relative(root, folder, inner)
    return sorted(files), sorted(path for path in folders if "/." not in f"/{path}")


def _relative(root: str, folder: str, names: list[str]) -> Iterator[str]:
    above = os.path.relpath(folder, root).replace(os.sep, "/")
    return (name if above == "." else f"{above}/{name}" for name in names)


def _file_of(document: Document) -> str:
    return document.made_from or shown_path_of(document)


def below(root: str, path: str) -> str:
    return os.path.normpath(os.path.join(root, path.lstrip("/")))


@lru_cache(maxsize=1024)
def repository_name(url: str) -> str:
    """Returns only the last part, since a fork or a mirror has another owner."""
    return re.split("[/:]", url.rstrip("/").removesuffix(".git"))[-1].lower()


def without_credentials(url: str) -> str:
    return re.sub(r"(?<=://)[^/@]*@|(?<=[?&])[\w-]*(?:token|key|sig)[\w-]*=[^&]*", "", url, flags=re.IGNORECASE)
