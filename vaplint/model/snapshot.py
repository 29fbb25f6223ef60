"""What loading ends in: all that each cluster receives, before any of it is judged."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cached_property

from vaplint.model.config import ClusterSettings
from vaplint.model.documents import Document, Inventory, Place
from vaplint.model.locations import Location, NotApplied, Notice, Unread
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease


@record
class Step:
    """One link in the chain of deployers that brings something to a cluster."""

    label: str  # such as "Flux Kustomization flux-system/apps"
    place: Place | None = None  # None for a file or folder that nothing in the input applies


Chain = tuple[Step, ...]


@record(eq=False)
class Delivery:
    """What one deployer applies to a cluster."""

    chain: Chain
    objects: Inventory
    paths: frozenset[str]  # absolute, of the files that it is made from
    release: ChartRelease | None = None  # a remote chart that an engine judges by its values
    is_read: bool = True
    owner_labels: tuple[tuple[str, str], ...] = ()  # those that the deployer puts on each object


@record(eq=False, kw_only=True)
class Snapshot:
    name: str  # "" when the input is one unnamed cluster
    reason: str  # why it is taken for a cluster
    objects: Inventory
    plain: Inventory  # those of `objects` that stand in files as they are, as a dump's do
    unplaced: Inventory  # those of charts whose namespace nothing states, which are rendered for `default`
    created_namespaces: frozenset[str] = frozenset()  # those that helm is told to create if they are missing
    deliveries: tuple[Delivery, ...] = ()
    releases: tuple[ChartRelease, ...] = ()
    commented: tuple[Document, ...] = ()  # sources with a suppression, whose comments rendering drops
    paths: frozenset[str] = frozenset()  # absolute, of the files that it is made from
    library_pointers: tuple[Place, ...] = ()  # deployers of remote objects that an engine has stand-ins for
    server_version: str = ""  # a dump's own record, such as v1.35.2+k0s
    stated_version: str = ""  # what a Node or a distribution's config in the input says
    complete_kinds: frozenset[str] = frozenset()  # kinds that a dump is known to list in full
    settings: ClusterSettings = field(default_factory=ClusterSettings)
    former_names: frozenset[str] = frozenset()  # what a baseline of format version 1 may call it
    hidden_until: int = 0  # baselines up to this format version were written without one of its top-level sources
    # Gives it the files of tests back, as they were counted for baselines up to format version 5.
    with_fixture_data: Callable[[], "Snapshot"] | None = None
    doubt: str = ""  # why no real cluster may receive any of this; every finding is then only possible
    # For a file of it, as that is shown, the commands that may apply it all the same, by a path that is unknown.
    possible_appliers: Mapping[str, Sequence[Location]] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()  # made while loading, such as the version that a range stands for
    unread: tuple[Unread, ...] = ()

    def paths_ending_in(self, name: str) -> list[str]:
        """Returns the files whose paths end in this name, which may have folders before it."""
        ending = os.sep + name
        return [path for path in self.paths if path.endswith(ending)] if ending in self._path_text else []

    @cached_property
    def _path_text(self) -> str:
        """One search of this rules a name out for thousands of paths."""
        return "\n".join(self.paths)

    def chain_to(self, document: Document) -> Chain:
        """Returns the deployers that bring an object, or a release's values, to this cluster."""
        for delivery in self.deliveries:
            release = delivery.release
            if release and document in (release.document, *(layer.place.document for layer in release.layers)):
                return delivery.chain
        # The objects of a kind are gone through once for all findings, and only as far as is needed.
        objects = ((own, d.chain) for d in self.deliveries for own in d.objects.find([document.kind]))
        chains, rest = self._searches.setdefault(document.kind, ({}, objects))
        while document not in chains and (found := next(rest, None)):
            chains.setdefault(*found)
        return chains.get(document, ())

    @cached_property
    def _searches(self) -> dict[str, tuple[dict[Document, Chain], Iterator[tuple[Document, Chain]]]]:
        return {}

    def is_in_default_by_guess(self, document: Document, namespace: str) -> bool:
        """Says whether an object is in `default` only because nothing states the namespace of its chart."""
        return namespace == "default" and document in self.unplaced.find([document.kind], [document.name])


@record(kw_only=True)
class Loaded:
    snapshots: tuple[Snapshot, ...]  # never empty
    unread: tuple[Unread, ...] = ()  # what belongs to no cluster
    not_applied: tuple[NotApplied, ...] = ()
    notices: tuple[Notice, ...] = ()
    gate_files: Mapping[str, str] = field(default_factory=dict)  # each file that shows a gate, and how it is shown
    unused: Mapping[str, str] = field(default_factory=dict)  # each file or folder that no cluster gets, and why


def without_number(name: str) -> str:
    """Returns a cluster's name without the number that tells it from others of that name."""
    return re.sub(r" \(\d+\)$", "", name)
