"""Terraform's values as plain data that remembers where it was written."""

from collections.abc import Mapping, Sequence
from typing import Any

from vaplint.model.documents import Document, FixedOrigin, Place, Provenance, dig
from vaplint.model.locations import KeyPath, Location
from vaplint.model.records import record

# What only `terraform apply` could tell. It may be a part of a string. As a key it stands for any further entries,
# and as an item for any number of items. Unlike `${...}`, it is valid inside YAML's brackets.
UNKNOWN = "$(unknown)"


class Undefined(Exception):
    """Terraform itself would fail on this expression, which `try` and `can` make use of."""


class Text(str):
    lines: Sequence[Location] = ()  # where each line is written
    file: str = ""  # the file that it is the unchanged content of
    encoded: Any = None  # the value that it is the YAML or JSON of
    others: Sequence["Text"] = ()  # what a template gives if an unknown condition turns out otherwise


class Set(list[Any]):
    """Its items are their own keys."""


class Map(dict[str, Any]):
    def __init__(self, home: Place | None = None) -> None:
        super().__init__()
        self.places: dict[str, Place] = {}
        self.home = home  # the YAML mapping that it equals

    def put(self, key: str, value: Any, place: Place | None) -> None:
        self.pop(key, None)  # the order tells which entries an unknown one may replace
        self[key] = value
        if place:
            self.places[key] = place


def place_at(location: Location) -> Place:
    return Place(Document({}, FixedOrigin(location)))


def place_in(holder: Any, key: Any) -> Place | None:
    return holder.places.get(key) if isinstance(holder, Map) else None


def is_unknown(value: Any) -> bool:
    return isinstance(value, str) and UNKNOWN in value


def holds_unknown(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(holds_unknown, (*value, *value.values())))
    return any(map(holds_unknown, value)) if isinstance(value, list) else is_unknown(value)


def string_of(value: Any) -> str:
    if isinstance(value, dict | list) or value is None:
        raise Undefined
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else str(value).lower()


def truth_of(value: Any) -> bool | None:
    """Returns None when it is not known."""
    return {"true": True, "false": False}.get(string_of(value))


def number_of(value: Any) -> int | float:
    number = float(value)
    return int(number) if number.is_integer() else number


def member(holder: Any, key: Any) -> Any:
    if is_unknown(holder) or is_unknown(key):
        return UNKNOWN
    if isinstance(holder, list):
        if UNKNOWN in holder[: int(key)]:
            return UNKNOWN
        if not 0 <= int(key) < len(holder):
            raise Undefined
        return holder[int(key)]
    if not isinstance(holder, dict):
        raise Undefined
    for own in reversed(holder):
        if own == string_of(key) or is_unknown(own):
            return UNKNOWN if is_unknown(own) else holder[own]
    raise Undefined


def entries_of(collection: Any) -> list[tuple[Any, Any]]:
    if is_unknown(collection):
        return [(UNKNOWN, UNKNOWN)]
    if isinstance(collection, dict):
        return [(key, collection[key]) for key in sorted(collection)]
    if not isinstance(collection, list):
        raise Undefined
    return [(item, item) for item in collection] if isinstance(collection, Set) else list(enumerate(collection))


def either(one: Any, other: Any) -> Any:
    """Returns what two alternatives agree on."""
    if one == other:
        return one
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return list(map(either, one, other))
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return UNKNOWN
    result = Map()
    for key in {**one, **other}:
        blank: Any = {} if isinstance(one.get(key, other.get(key)), dict) else UNKNOWN
        value = either(one.get(key, blank), other.get(key, blank))
        result.put(key, value, place_in(one, key) or place_in(other, key))
    return result


@record(eq=False)
class ValueOrigin:
    """The origin of a value that expressions put together."""

    value: Any
    place: Place
    provenance: Provenance = "file"

    def locate(self, keys: KeyPath) -> Location:
        value, place = self.value, self.place
        for key in keys:
            place, value = place_in(value, key) or place, dig(value, key)
            if isinstance(key, int) and isinstance(value, Map):
                place = next(iter(value.places.values()), place)  # an item starts at its first key
        return place.locate()

    def comments(self) -> Sequence[tuple[str, Location]]:
        return ()


def source_of(value: Mapping[str, Any], fallback: Place) -> Place:
    """Returns a place below which the keys of a value are found."""
    home = value.home if isinstance(value, Map) else None
    return home or Place(Document(value, ValueOrigin(value, fallback)))
