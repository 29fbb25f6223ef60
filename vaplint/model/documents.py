"""Kubernetes objects as plain data, with the way back to their source."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, Protocol

from vaplint.model.locations import CLUSTER, KeyPath, Location
from vaplint.model.records import record

# "library" is a stand-in for a remote gatekeeper-library template, with the user's patches applied.
Provenance = Literal["file", "kustomize", "helm", "library", "cluster"]
_SCALARS = (str, int, float)
_STAMPS = ("uid", "resourceVersion", "creationTimestamp")


class Origin(Protocol):
    @property
    def provenance(self) -> Provenance: ...

    def locate(self, keys: KeyPath) -> Location:
        """The source position of `keys`, or of the longest prefix of it that exists."""

    def comments(self) -> Sequence[tuple[str, Location]]:
        """Returns the YAML comments in and directly above the object's source, if any could be a suppression."""


@record
class FixedOrigin:
    """The origin of an object whose fields have no positions of their own."""

    location: Location
    provenance: Provenance = "file"

    def locate(self, keys: KeyPath) -> Location:
        return self.location

    def comments(self) -> Sequence[tuple[str, Location]]:
        return ()


def dig(value: Any, *keys: str | int) -> Any:
    """The value at `keys`, or None where the data has another shape."""
    for key in keys:
        if type(value) is dict:  # this test is only quicker than the one for a Mapping
            value = value.get(key)
        elif value is None:
            break
        elif isinstance(value, list):
            value = value[key] if isinstance(key, int) and key < len(value) else None
        elif isinstance(value, Mapping):
            value = value.get(key)
        else:
            return None
    return value


def with_implied_kind(item: dict[str, Any], header: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a list's item with its kind and apiVersion, which the API leaves out of the items of a typed list."""
    kind = str(header.get("kind") or "").removesuffix("List")
    return {"apiVersion": header.get("apiVersion"), "kind": kind, **item} if kind else item


def list_items(value: Any) -> list[Any] | None:
    """Returns the items of a Kubernetes list, or None for any other value. A typed list gives its items their kind."""
    kind, items = dig(value, "kind"), dig(value, "items")
    if not (isinstance(kind, str) and kind.endswith("List") and isinstance(items, list)):
        return None
    return [with_implied_kind(item, value) if isinstance(item, dict) else item for item in items]


@record(eq=False)
class Document:
    data: Mapping[str, Any]
    origin: Origin
    listed: bool = False  # an item of a list that kubectl or the API printed
    doubt: str = ""  # why the cluster may get it in another form; what its gates deny is then only possible
    partial: bool = False  # it may be merged into an object that has the fields which it lacks
    made_from: str = ""  # the user's file, as it is shown, when that is known without tracing the object back

    def text_at(self, *keys: str | int) -> str:
        value = dig(self.data, *keys)
        return value if isinstance(value, str) else ""

    def strings_at(self, *keys: str | int) -> dict[str, str]:
        value = dig(self.data, *keys)
        return {k: v for k, v in value.items() if isinstance(v, str)} if isinstance(value, Mapping) else {}

    def locate(self, *keys: str | int) -> Location:
        if keys not in self._locations:
            found = self.origin.locate(keys)
            name = "/".join(filter(None, (self.kind, self.namespace, self.name)))
            is_own = found.path == CLUSTER and not found.object
            self._locations[keys] = replace(found, object=name) if is_own else found
        return self._locations[keys]

    @cached_property
    def _locations(self) -> dict[KeyPath, Location]:
        return {}

    @property
    def api_version(self) -> str:
        return self.text_at("apiVersion")

    @cached_property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @cached_property
    def kind(self) -> str:
        return self.text_at("kind")

    @cached_property
    def name(self) -> str:
        return self.text_at("metadata", "name")

    @cached_property
    def namespace(self) -> str:
        return self.text_at("metadata", "namespace")

    @property
    def labels(self) -> dict[str, str]:
        return self.strings_at("metadata", "labels")

    @property
    def annotations(self) -> dict[str, str]:
        return self.strings_at("metadata", "annotations")

    @property
    def live(self) -> bool:
        """Whether it was read from a cluster, as opposed to written for one."""
        return self.listed or self.stored

    @property
    def stored(self) -> bool:
        """Whether it has a field that only an API server sets. A list alone may have been written by hand."""
        return any(dig(self.data, "metadata", stamp) for stamp in _STAMPS)

    def as_written(self) -> "Document":
        """Returns the object without the signs that it was read from a cluster."""
        metadata = {key: value for key, value in self.data["metadata"].items() if key not in _STAMPS}
        return replace(self, data={**self.data, "metadata": metadata}, listed=False)


@record
class Place:
    """A field of a document. Its position is worked out only when something is reported there."""

    document: Document
    keys: KeyPath = ()

    def at(self, *keys: str | int) -> "Place":
        return Place(self.document, self.keys + keys)

    def parent(self) -> "Place":
        return Place(self.document, self.keys[:-1])

    def locate(self) -> Location:
        return self.document.locate(*self.keys)


def value_at(place: Place, *keys: str | int) -> Any:
    return dig(place.document.data, *(place.keys + keys))


def text_at(place: Place, *keys: str | int) -> str:
    value = value_at(place, *keys)
    return str(value) if isinstance(value, _SCALARS) else ""


def items_at(place: Place, *keys: str | int) -> Iterator[Place]:
    value = value_at(place, *keys)
    return (place.at(*keys, index) for index in range(len(value) if isinstance(value, list) else 0))


class Inventory(Protocol):
    """Objects that are parsed only when asked for, with no other effect.

    The same object is always the same Document.
    """

    def find(self, kinds: Collection[str] | None, mentioning: Collection[str] = ()) -> Iterator[Document]:
        """Objects of these kinds in any group, or with None, of every kind.

        With `mentioning`, only those that have one of these strings inside a key or value.
        """

    def in_group(self, group: str) -> Iterator[Document]:
        """Objects of any kind in this API group."""
