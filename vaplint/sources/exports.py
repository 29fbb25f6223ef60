"""Reports the deployers that were taken for part of a dump, when the input has no dump of the cluster's gates."""

from collections.abc import Iterator, Sequence

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.sources import dump_info
from vaplint.sources.applied import Applied
from vaplint.sources.apply import Objects
from vaplint.sources.follow import Follower

_ADVICE = "check the cluster with --cluster, or remove uid, resourceVersion and creationTimestamp"


def unfollowed_exports(applied: Sequence[Applied], gates: Sequence[Document], follower: Follower) -> Iterator[Unread]:
    """Yields one entry for each file that holds such a deployer. `gates` are those that the cluster gets."""
    if any(gate.stored for gate in gates):
        return
    named = [own.rendered.objects for own in applied if own.rendered and not own.parent and not own.job.runs_tool]
    exports = [document for objects in named for _, document in follower.deployers_in(objects) if document.stored]
    if not exports or any(any(objects.find([dump_info.KIND])) for objects in named):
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
                "and the input has no policy or webhook from a cluster"
            )
            location = export.locate("kind")
            by_file.setdefault(location.path, Unread(location, reason, advice=_ADVICE, shows_gate=False))
    yield from by_file.values()
