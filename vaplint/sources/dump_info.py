"""Says what a dump covers: the server's version, the kinds that are complete, and what it could not list."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Place, items_at, text_at, value_at
from vaplint.model.gates import WEBHOOK_KINDS
from vaplint.model.locations import Location, Unread
from vaplint.model.snapshot import Snapshot

KIND = "VaplintDump"
_MUTATING_POLICY = "MutatingAdmissionPolicy"
_GATE_KINDS = frozenset({"ValidatingAdmissionPolicy", _MUTATING_POLICY, *WEBHOOK_KINDS})


def record(
    server_version: str, complete: Iterable[str], not_served: Iterable[str], unread: Mapping[str, str]
) -> dict[str, Any]:
    """Returns the object that `vaplint dump` adds. A kind that is not served is also complete, with no objects."""
    return {
        "apiVersion": "vaplint.io/v1",
        "kind": KIND,
        "serverVersion": server_version,
        "complete": sorted(complete),
        "notServed": sorted(not_served),
        "unread": [{"resource": resource, "reason": reason} for resource, reason in sorted(unread.items())],
    }


def apply(source: Snapshot) -> Snapshot:
    """Returns the snapshot with what its dumps say of the server, and with what they lack listed as not read."""
    for document in source.plain.find([KIND]):
        place = Place(document)
        source = replace(
            source,
            server_version=text_at(place, "serverVersion"),
            complete_kinds=_kinds_at(place, "complete"),
            unread=(*source.unread, *_not_listed(place, source)),
        )
    return replace(source, unread=(*source.unread, *_cluster_info_dumps(source)))


def _kinds_at(place: Place, key: str) -> frozenset[str]:
    return frozenset(map(text_at, items_at(place, key)))


def _not_listed(place: Place, source: Snapshot) -> Iterator[Unread]:
    for entry in items_at(place, "unread"):
        reason = f"{text_at(entry, 'resource')} could not be listed: {text_at(entry, 'reason')}"
        yield Unread(entry.locate(), reason, advice="grant the right to list it")
    listed = _kinds_at(place, "complete") - _kinds_at(place, "notServed")
    # An older dump does not say which kinds were not served, and most servers did not serve this one.
    if value_at(place, "notServed") is None and not any(source.plain.find([_MUTATING_POLICY])):
        listed -= {_MUTATING_POLICY}
    failed = (text_at(entry, "resource") for entry in items_at(place, "unread"))
    if not listed & _GATE_KINDS and any(name.endswith(".admissionregistration.k8s.io") for name in failed):
        yield Unread(
            place.locate(),
            "no kind of admission policy or webhook could be listed, so the cluster was not judged",
            broken=True,
            advice="grant the right to list the resources of admissionregistration.k8s.io",
        )


def _cluster_info_dumps(source: Snapshot) -> Iterator[Unread]:
    """`kubectl cluster-info dump` writes a file of nodes, and a folder of fixed file names for each namespace."""
    roots = {
        root
        for suffix in (".json", ".yaml")
        for path in source.paths_ending_in(f"replication-controllers{suffix}")
        if os.path.join(root := os.path.dirname(os.path.dirname(path)), f"nodes{suffix}") in source.paths
    }
    # The user may have saved the admission objects beside it.
    if roots and not any(document.live for document in source.plain.find(_GATE_KINDS)):
        for root in sorted(roots):
            yield Unread(
                Location(os.path.relpath(root)),
                "the output of `kubectl cluster-info dump` never holds admission policies or webhooks",
                advice="use --cluster, or save the cluster with `vaplint dump`",
            )
