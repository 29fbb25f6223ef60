"""What one cluster would receive, before any of it is interpreted."""

from dataclasses import dataclass

from vaplint.model.config import ClusterSettings
from vaplint.model.documents import Document, Inventory, Place
from vaplint.model.locations import Notice, Unread
from vaplint.model.releases import ChartRelease


@dataclass(frozen=True)
class Snapshot:
    name: str  # "" when the input is one unnamed cluster
    objects: Inventory
    plain: Inventory  # those of `objects` that stand in files as they are, as a dump's do
    releases: tuple[ChartRelease, ...] = ()
    commented: tuple[Document, ...] = ()  # sources with a suppression comment, which rendering drops
    paths: frozenset[str] = frozenset()  # absolute, of the files and folders that it is made from
    library_pointers: tuple[Place, ...] = ()  # Flux Kustomizations that apply the remote gatekeeper-library
    server_version: str = ""  # a dump's own record, such as v1.35.2+k0s
    complete_kinds: frozenset[str] = frozenset()  # kinds that a dump is known to list in full
    settings: ClusterSettings | None = None  # the config's entry for this cluster
    doubt: str = ""  # why its gates may differ from what was read; findings are then only possible
    unread: tuple[Unread, ...] = ()
    notices: tuple[Notice, ...] = ()
