"""The record that `vaplint dump` adds to its objects: the server's version, and which kinds are complete."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Place, items_at, text_at
from vaplint.model.locations import Unread
from vaplint.model.snapshot import Snapshot

KIND = "VaplintDump"


def record(server_version: str, complete: Iterable[str], unread: Mapping[str, str]) -> dict[str, Any]:
    return {
        "apiVersion": "vaplint.io/v1",
        "kind": KIND,
        "serverVersion": server_version,
        "complete": sorted(complete),
        "unread": [{"resource": resource, "reason": reason} for resource, reason in sorted(unread.items())],
    }


def apply(source: Snapshot) -> Snapshot:
    for document in source.plain.find([KIND]):
        place = Place(document)
        advice = "grant the right to list it"
        unread = (
            Unread(
                entry.locate(),
                f"{text_at(entry, 'resource')} could not be listed: {text_at(entry, 'reason')}",
                advice=advice,
            )
            for entry in items_at(place, "unread")
        )
        source = replace(
            source,
            server_version=text_at(place, "serverVersion"),
            complete_kinds=frozenset(map(text_at, items_at(place, "complete"))),
            unread=(*source.unread, *unread),
        )
    return source
