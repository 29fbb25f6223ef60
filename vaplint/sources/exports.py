"""Objects that were exported from a cluster. What they made there is known only if its gates are in the input."""

from collections.abc import Iterator, Sequence

from vaplint.model.documents import Document, Inventory
from vaplint.model.locations import Unread
from vaplint.sources import dump_info
from vaplint.sources.applied import Applied
from vaplint.sources.apply import Objects
from vaplint.sources.follow import Follower

_ADVICE = "check the cluster with --cluster, or remove uid, resourceVersion and creationTimestamp"


def has_dumped_gates(objects: Inventory, gates: Sequence[Document]) -> bool:
    """Says whether the objects show which gates a real cluster has. `gates` are the gates among them."""
    stored = [gate for gate in gates if gate.stored]
    # One object that was fetched by name says nothing of the others of its kind.
    has_several = len({(gate.kind, gate.name) for gate in stored}) > len({gate.kind for gate in stored})
    return has_several or any(gate.listed for gate in stored) or any(objects.find([dump_info.KIND]))


def unfollowed_exports(applied: Sequence[Applied], follower: Follower) -> Iterator[Unread]:
    """Yields one entry for each file with a deployer that was taken for part of a dump."""
    named = (own.rendered.objects for own in applied if own.rendered and own.is_named_directly)
    exports = [document for objects in named for _, document in follower.deployers_in(objects) if document.stored]
    if not exports:
        return
    followed = {
        own.apply.place.document
        for own in applied
        if own.apply.place and (own.job.runs_tool or own.job.release or isinstance(own.apply.source, Objects))
    }
    by_file: dict[str, Unread] = {}
    for export in exports:
        if export not in followed and export not in follower.written_exports:
            reason = (
                f"this {export.kind} was read from a cluster and is not followed, "
                "and the input has no list of a cluster's policies or webhooks"
            )
            location = export.locate("kind")
            by_file.setdefault(location.path, Unread(location, reason, advice=_ADVICE, shows_gate=False))
    yield from by_file.values()
