"""Joins the webhooks that an engine's objects declare with those that the input shows as registered."""

from collections.abc import Sequence
from dataclasses import replace

from vaplint.model.cluster import Objects
from vaplint.model.gates import Webhook
from vaplint.model.snapshot import Snapshot


def with_registered(source: Snapshot, objects: Objects, declared: Sequence[Webhook]) -> tuple[Objects, list[Webhook]]:
    """Returns the objects with the declared webhooks, and those of them that are only predicted.

    A registered webhook keeps its own fields, but it points at the object that declares it.
    """
    by_id = {webhook.id: webhook for webhook in declared}
    adopted = (
        replace(w, place=own.place, generated=own.generated) if (own := by_id.get(w.id)) else w
        for w in objects.webhooks
    )
    present = {webhook.id for webhook in objects.webhooks}
    # A dump that lists every configuration shows that the engine has not registered this one.
    predicted = [
        w for w in declared if w.id not in present and not (w.place.document.live and w.kind in source.complete_kinds)
    ]
    return replace(objects, webhooks=(*adopted, *predicted)), predicted
