"""Finds the etcd and kube-apiserver binaries."""

import os
import shutil

from vaplint.model.locations import InputError
from vaplint.model.records import record
from vaplint.settings.versions import Version, parse_version
from vaplint.sources.tools import ToolError, run_tool

_HOW_TO_GET = (
    "Get etcd and kube-apiserver with `setup-envtest use -p path`, or from conda-forge "
    "(`micromamba create -p DIR -c conda-forge kubernetes-server etcd`), "
    "and name their folder with --assets or KUBEBUILDER_ASSETS"
)


class RehearsalError(InputError):
    """The rehearsal could not run."""


@record
class Assets:
    etcd: str
    api_server: str
    version: Version


def find_assets(folder: str | None = None) -> Assets:
    folder = folder or os.environ.get("KUBEBUILDER_ASSETS")
    search = os.pathsep.join((folder, os.path.join(folder, "bin"))) if folder else None
    found = {name: shutil.which(name, path=search) for name in ("etcd", "kube-apiserver")}
    etcd, api_server = found.values()
    if not etcd or not api_server:
        missing = " and ".join(name for name, path in found.items() if not path)
        raise RehearsalError(f"{missing} not found {f'in {folder}' if folder else 'on PATH'}. {_HOW_TO_GET}")
    try:
        printed = run_tool([api_server, "--version"], {}, seconds=60).decode(errors="replace")
    except ToolError as error:
        raise RehearsalError(str(error)) from None
    version = parse_version(printed.strip().rpartition(" ")[2])
    if version is None or version < (1, 30, 0):
        raise RehearsalError(f"{api_server} must be 1.30 or later, and says: {printed.strip()[:80]}")
    return Assets(os.path.abspath(etcd), os.path.abspath(api_server), version)
