"""Holds a deployer's object to the fields and the shapes that vaplint knows, which `rules/deployers/` lists."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from vaplint.model.documents import Place, items_at, value_at
from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.settings.data import read_rules

_MAPPING = "mapping"
_FITS: Mapping[str, Callable[[Any], bool]] = {
    _MAPPING: lambda value: isinstance(value, dict),
    "list": lambda value: isinstance(value, list),
    "list of mappings": lambda value: isinstance(value, list) and all(isinstance(own, dict | None) for own in value),
}


@record
class _Table:
    """Each field is given by its dotted path, which passes through lists."""

    known: frozenset[str]
    listed: frozenset[str]  # the mappings of which all the known fields are listed; "" is the top
    shapes: Mapping[str, str]
    holders: frozenset[str]  # the fields that have a known field or a shape below them


def unknown_fields(place: Place, deployer: str, kind: str) -> Iterator[Unread]:
    """Yields an entry for each field that is not known or has the wrong shape. Either may change what is applied."""
    return _faults(place, _table(deployer, kind))


def misshapen_fields(place: Place, deployer: str, kind: str) -> Iterator[Unread]:
    """For an object that applies nothing. It may be a patch, which has keys of its own."""
    return _faults(place, replace(_table(deployer, kind), listed=frozenset()))


def known_fields(deployer: str, kind: str) -> frozenset[str]:
    return _table(deployer, kind).known


def _faults(place: Place, table: _Table) -> Iterator[Unread]:
    if value_at(place) and not isinstance(value_at(place), dict):
        yield _unread(place, "this is not a mapping, so it was not followed")
        return
    pending = [(place, "")]
    for holder, above in pending:
        pending += ((item, above) for item in items_at(holder))
        fields = value_at(holder)
        for key, value in fields.items() if isinstance(fields, dict) else ():
            path = f"{above}.{key}" if above else key
            if value and (shape := table.shapes.get(path)) and not _FITS[shape](value):
                yield _unread(holder.at(key), f"the field {path} is not a {shape}, so it was not followed")
            elif path in table.holders:
                pending.append((holder.at(key), path))
            elif value and path not in table.known and above in table.listed:
                reason = f"vaplint does not follow the field {path}, which may change what is applied"
                yield _unread(holder.at(key), reason)


def _unread(place: Place, reason: str) -> Unread:
    return Unread(place.locate(), reason, advice="check the rendered output", shows_gate=False)


@cache
def _table(deployer: str, kind: str) -> _Table:
    lists = read_rules(f"deployers/{deployer}")[kind]
    known = frozenset((*lists["followed"], *lists["harmless"]))
    shapes = {path: shape for shape, paths in lists.get("shapes", {}).items() for path in paths}
    holders = parent_paths((*known, *shapes))
    return _Table(known, parent_paths(known) | {""}, dict.fromkeys(holders, _MAPPING) | shapes, holders)


def parent_paths(paths: Iterable[str]) -> frozenset[str]:
    """Returns each dotted path that one of these passes through."""
    return frozenset(path[:at] for path in paths for at, letter in enumerate(path) if letter == ".")
