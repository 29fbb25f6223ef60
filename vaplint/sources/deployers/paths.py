"""What deployers share when they name a path of a git repository."""

import os
import posixpath
from collections.abc import Callable

from vaplint.model.documents import Place
from vaplint.model.locations import Unread
from vaplint.model.matching import has_placeholder
from vaplint.sources.apply import Apply, Manifests, Remote
from vaplint.sources.repository import repository_name
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME, Listing, parents

# A chart in a folder of such a name is known by the name of its repository.
_NAMELESS_FOLDERS = ("", ".", "chart", "charts", "helm", "helm-chart", "deploy")


def elsewhere(remote: Remote, label: str, place: Place, setup: Setup, *, is_own: bool = False) -> Apply:
    """Returns what to do about a path that was not found in this repository."""
    document = place.document
    if has_placeholder(remote.path):
        reason, advice = f"the path {remote.path} has a variable whose value is not known", "check that folder too"
    elif is_own or setup.repository.is_named_by(document, remote.url):
        reason, advice = f"{remote.path} is not in the input", "check the repository from its root"
    else:
        # The other repository may be a mirror or a published copy of this one.
        exists_here = posixpath.normpath(remote.path) != "." and setup.repository.root_with(document, remote.path)
        return Apply(source=remote, label=label, place=place, open_ended=bool(exists_here))
    unread = Unread(place.at("path").locate(), reason, advice=advice, shows_gate=False)
    return Apply(source=None, label=label, place=place, unread=(unread,), open_ended=has_placeholder(remote.path))


def with_kustomizations(listing: Listing, keeps: Callable[[str], bool], setup: Setup) -> Manifests:
    """Returns the files of a folder, where a subfolder that has a kustomization stands for what that builds."""
    by_folder = {os.path.dirname(path): path for path in listing.kustomizations if keeps(path)}

    def is_built(path: str) -> bool:
        return not by_folder.keys().isdisjoint(parents(path, listing.root))

    tops = [folder for folder in by_folder if not is_built(folder)]
    files = (path for path in listing.manifests if not is_built(path) and keeps(path))
    built = (by_folder[top] for top in tops if "Component" not in setup.files.index(by_folder[top]).kinds())
    return Manifests(tuple(files), tuple(built))


def path_below(path: str, folder: str) -> str | None:
    """Returns a path of a repository relative to one of its folders, or None if it is not at or below that."""
    rest = posixpath.relpath(f"/{path}", f"/{folder}")
    return None if rest.startswith("..") else rest


def local_chart(path: str) -> str:
    """Returns the real path of the chart's folder or archive, or "" when there is none."""
    is_archive = path.endswith(".tgz") and os.path.isfile(path)
    return os.path.realpath(path) if is_archive or os.path.isfile(os.path.join(path, CHART_NAME)) else ""


def chart_in_repository(url: str, path: str) -> str:
    """Returns the name of the chart at a path of a git repository."""
    folder = posixpath.basename(posixpath.normpath(path))
    return repository_name(url) if folder in _NAMELESS_FOLDERS and url else folder
