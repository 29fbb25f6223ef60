"""Builders of indexes."""

from vaplint.parse import open_source
from vaplint.parse.joined import MANY_PARTS, Joined


def among_many(kind, *parts):
    """Joins the parts with so many others of this kind that a name is looked up in their joined texts."""
    others = (open_source("other", f"kind: {kind}\n".encode()) for _ in range(MANY_PARTS))
    return Joined([*others, *parts])
