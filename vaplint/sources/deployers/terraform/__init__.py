"""Terraform and OpenTofu. Their files are read and evaluated here, and neither program is ever run."""

import os
from collections.abc import Iterator

from vaplint.sources.apply import Apply
from vaplint.sources.deployers.deployer import Context, Deployer
from vaplint.sources.deployers.terraform.folders import SUFFIXES, folders_for
from vaplint.sources.setup import Setup


def _owns_file(path: str, setup: Setup) -> bool:
    """Any file of a module stands for all of them, and uses the others."""
    if not path.endswith(SUFFIXES):
        return False
    folders = folders_for(setup)
    return folders.matters(os.path.dirname(path)) or folders.calls_remote(path)


def _read_file(path: str, context: Context) -> Iterator[Apply]:
    # Many repositories have Terraform that deploys nothing to a cluster, and need no evaluator.
    from vaplint.sources.deployers.terraform.roots import read_root

    return read_root(path, context)


DEPLOYER = Deployer(owns_file=_owns_file, read_file=_read_file)
