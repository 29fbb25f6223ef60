"""Finds deployers that stand inside other objects and files, where they are not followed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.model.snapshot import Snapshot
from vaplint.parse import Index
from vaplint.parse.chunks import Chunk
from vaplint.parse.clues import count
from vaplint.parse.objects import documents_of, other_mappings_in
from vaplint.sources.assemble import Arrivals
from vaplint.sources.deployers import DEPLOYER_KINDS
from vaplint.sources.exports import has_dumped_gates
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.job import Job
from vaplint.sources.render.origins import KustomizeOrigin
from vaplint.sources.setup import Setup
from vaplint.sources.wrapped import holds_any, is_deployer, is_test_definition, marks_of, wrapped_objects
from vaplint.sources.wrapper_table import WRAPPERS

# A wrapper installs only what it holds, and a gate or a deployer in it is found in its own right.
_INSTALLING = Kinds(DEPLOYER_KINDS.pairs - WRAPPERS.keys())


def wrapped_deployers(
    paths: Iterable[str],
    consumed: Collection[str],
    jobs: Iterable[Job],
    clusters: Sequence[Arrivals],
    snapshots: Sequence[Snapshot],
    setup: Setup,
) -> Iterator[Unread]:
    """A deployer that a cluster also gets as an object of its own is left out.

    `consumed` has the files that a renderer or a deployer reads.
    """
    written = {holder: path for path in paths for holder in _holders_in_file(path, setup)}
    generated = {holder for job in jobs for holder in job.generated}
    holders = [
        holder for holder in (*written, *generated, *_holders_from_charts(clusters)) if holds_any(holder, _INSTALLING)
    ]
    followed = marks_of(own for snapshot in snapshots if holders for own in _INSTALLING.find(snapshot.objects))
    for holder in holders:
        is_values = not holder.kind and written.get(holder) in consumed
        for entry in wrapped_objects(holder, _INSTALLING, followed, "a deployer", is_values=is_values):
            yield replace(entry, shows_gate=False)


def _holders_in_file(path: str, setup: Setup) -> Iterator[Document]:
    """A dump has the gates that any deployer in it has installed."""
    index = setup.files.index(path)
    if setup.shows_gate(path) and has_dumped_gates(index, list(setup.gates.find(index))):
        return iter(())
    return _holders(index)


def _holders_from_charts(clusters: Sequence[Arrivals]) -> Iterator[Document]:
    """The rest of what kustomize builds stands in files, which are searched as they are written."""
    applied = (own for cluster in clusters if not cluster.doubt for own in cluster.applied)
    outputs = {own.rendered.objects: None for own in applied if own.rendered and own.needed and own.job.runs_tool}
    return (holder for output in outputs for holder in _holders(output) if _is_from_chart(holder))


def _is_from_chart(document: Document) -> bool:
    origin = document.origin
    if isinstance(origin, KustomizeOrigin):
        return origin.source is not None and _is_from_chart(origin.source)
    return origin.provenance == "helm"


def _holders(index: Index) -> Iterator[Document]:
    """A deployer answers for what it holds."""
    for chunk in filter(_may_wrap_one, index.chunks):
        for holder in (*documents_of(chunk), *other_mappings_in(chunk)):
            if not (is_deployer(holder) or holder.stored or is_test_definition(holder)):
                yield holder


def _may_wrap_one(chunk: Chunk) -> bool:
    """The search for the many kinds of deployer is slow, so it comes last."""
    content, own_versions = chunk.source.content, 1 if chunk.api_version else 0
    if (
        chunk.kind == "CustomResourceDefinition"
        or count(content, b"apiVersion", chunk.start, chunk.end) <= own_versions
    ):
        return False
    declares_deployer = DEPLOYER_KINDS.has(chunk.group or "", chunk.kind or "")
    return not declares_deployer and _INSTALLING.shown_in(content[chunk.start : chunk.end])
