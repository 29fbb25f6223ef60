"""What a deployer applies of a path in a pulled repository."""

import os

from vaplint.model.locations import InputError
from vaplint.sources.files import is_within
from vaplint.sources.remote import RemoteFolder
from vaplint.sources.render.downloads import Download
from vaplint.sources.setup import Setup
from vaplint.sources.walk import CHART_NAME


def members_of(found: Download, source: RemoteFolder, setup: Setup) -> list[str] | None:
    """Returns the files and the folders of kustomizations, or None for a chart. Raises InputError."""
    if not os.path.isdir(found.path) or setup.walker.kustomization_in(found.path):
        return [found.path]
    if source.chart and os.path.isfile(os.path.join(found.path, CHART_NAME)):
        return None
    members = []
    for folder, below, names in os.walk(found.path):
        below.sort()
        if source.selects is None and setup.walker.kustomization_in(folder):
            below.clear()
            members.append(folder)
            continue
        for name in sorted(names):
            path = os.path.join(folder, name)
            relative = os.path.relpath(path, found.path).replace(os.sep, "/")
            if not (source.selects(relative) if source.selects else name.endswith((".yaml", ".yml"))):
                continue
            if name in (CHART_NAME, "fleet.yaml") or name.endswith(".jsonnet"):
                raise InputError(f"{relative} is not followed in another repository")
            if not is_within(os.path.realpath(path), found.root):
                raise InputError(f"{relative} is a link that leads out of its repository")
            # kustomize refuses a file that holds no object.
            if setup.files.index(path).may_mention(["apiVersion"]):
                members.append(path)
    return members
