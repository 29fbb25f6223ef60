"""Finds deployers that stand inside other objects and files, where they are not followed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.model.snapshot import Snapshot
from vaplint.parse import Index
from vaplint.parse.objects import documents_of, other_mappings_in
from vaplint.settings.data import read_rules
from vaplint.sources.follow import DEPLOYER_KINDS
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.job import Job
from vaplint.sources.wrapped import holds_any, marks_of, wrapped_objects
from vaplint.sources.wrapper_table import WRAPPERS

# A wrapper installs only what it holds, and a gate or a deployer in it is found in its own right.
_INSTALLING = Kinds(DEPLOYER_KINDS.pairs - WRAPPERS.keys())


def wrapped_deployers(files: Iterable[Index], jobs: Iterable[Job], snapshots: Sequence[Snapshot]) -> Iterator[Unread]:
    """A deployer that a cluster also gets as an object of its own is left out."""
    written = (holder for index in files for holder in _holders(index))
    generated = {holder for job in jobs for holder in job.generated}
    holders = [holder for holder in (*written, *generated) if holds_any(holder, _INSTALLING)]
    followed = marks_of(own for snapshot in snapshots if holders for own in _INSTALLING.find(snapshot.objects))
    for holder in holders:
        for entry in wrapped_objects(holder, _INSTALLING, followed, "a deployer"):
            yield replace(entry, shows_gate=False)


def _holders(index: Index) -> Iterator[Document]:
    """A deployer answers for what it holds, and the cluster that a dump is from has the inner objects."""
    if not index.chunks or not _INSTALLING.shown_in(index.chunks[0].source.content):
        return
    test_groups = read_rules("layout")["test_groups"]
    for chunk in index.chunks:
        is_deployer = DEPLOYER_KINDS.has(chunk.group or "", chunk.kind or "")
        if is_deployer or not _INSTALLING.shown_in(chunk.source.content[chunk.start : chunk.end]):
            continue
        for holder in (*documents_of(chunk), *(() if chunk.kind else other_mappings_in(chunk))):
            if not (DEPLOYER_KINDS.has(holder.group, holder.kind) or holder.stored or holder.group in test_groups):
                yield holder
