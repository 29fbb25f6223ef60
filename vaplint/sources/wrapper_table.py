"""Says which objects hold others, and where, from `rules/wrappers.yaml`."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from vaplint.model.documents import Document, Place, items_at, value_at
from vaplint.settings.data import read_rules
from vaplint.sources.fields import parent_paths

TABLE: Mapping[str, Any] = read_rules("wrappers")
WRAPPERS: Mapping[tuple[str, str], Mapping[str, Any]] = {
    (group, kind): entry for entry in TABLE["objects"] for group, kinds in entry["kinds"].items() for kind in kinds
}


def places_at(start: Place, path: str) -> list[Place]:
    """Returns the places at a dotted path, in which `*` is each item of a list."""
    places = [start]
    for key in path.split("."):
        places = [inner for place in places for inner in (items_at(place) if key == "*" else [place.at(key)])]
    return places


def held_in(document: Document) -> list[Place]:
    """Returns the places at which a known wrapper holds objects."""
    paths = WRAPPERS.get((document.group, document.kind), {}).get("holds", ())
    return [place for path in paths for place in places_at(Place(document), path) if value_at(place)]


def misshapen_in(document: Document) -> list[Place]:
    """Returns the texts, such as variables, that stand where a known wrapper needs a mapping or a list."""
    above = sorted(parent_paths(WRAPPERS[document.group, document.kind]["holds"]))
    places = (place for path in above for place in places_at(Place(document), path))
    return [place for place in places if isinstance(value := value_at(place), str) and value]


def manifest_keys(chart: str) -> list[str]:
    """Returns the values in which the chart of this name takes whole manifests."""
    entries = (entry for entry in TABLE["chart_values"] if any(fnmatchcase(chart, name) for name in entry["charts"]))
    return [key for entry in entries for key in entry["keys"]]


def is_patch(document: Document) -> bool:
    """Says whether the object is too little to be created, and so can only change one that exists."""
    needed = [places_at(Place(document), path) for path in TABLE["whole_with"].get(document.kind, ())]
    return not document.name or not all(places and all(value_at(p) is not None for p in places) for places in needed)
