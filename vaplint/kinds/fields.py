"""Typed access to a document's fields. A wrong type names its file, line and field."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

from vaplint.model.documents import Document, Place
from vaplint.model.locations import InputError, Unread
from vaplint.model.matching import has_placeholder, is_encrypted
from vaplint.model.text import dotted, nearest, suggestion

T = TypeVar("T")
_TYPE_NAMES = {str: "text", bool: "a boolean", int: "a number", float: "a number", list: "a list", dict: "a mapping"}
# Common keys that are not read, and need no spell check.
_UNREAD_KEYS = frozenset(
    {"apiVersion", "kind", "metadata", "name", "admissionReviewVersions", "sideEffects", "reinvocationPolicy"}
    | {"caBundle", "validations", "variables", "mutations", "auditAnnotations"}
)


class UnresolvedField(InputError):
    """A field is encrypted or not yet substituted. The file is not at fault."""

    def as_unread(self) -> Unread:
        fault = super().as_unread()
        return Unread(fault.location, fault.reason, advice="check the decrypted or rendered form")


def _is_unresolved(value: str) -> bool:
    """Returns whether a tool will replace the value. Chainsaw's tests write expressions in parentheses."""
    return has_placeholder(value) or (value.startswith("(") and value.endswith(")"))


class Fields:
    """A mapping within a document. One that is absent has no fields."""

    def __init__(self, place: Place, data: Mapping[str, Any] | None) -> None:
        self.place = place
        self.data = data or {}
        self.present = data is not None

    @staticmethod
    def of(document: Document) -> "Fields":
        return Fields(Place(document), document.data)

    def fault(self, problem: str, *keys: str | int, error: type[InputError] = InputError) -> InputError:
        place, document = self.place.at(*keys), self.place.document
        parts = (f"{document.kind} {document.name}".strip(), dotted(place.keys), problem)
        if document.partial:
            error = UnresolvedField
        return error(": ".join(filter(None, parts)), place.locate())

    def typed(self, value: Any, wanted: type[T], *keys: str | int) -> T:
        if is_encrypted(value):
            raise self.fault("it is encrypted", *keys, error=UnresolvedField)
        if isinstance(value, wanted) and isinstance(value, bool) == (wanted is bool):
            return value
        if isinstance(value, str) and _is_unresolved(value):
            raise self.fault("it holds a placeholder", *keys, error=UnresolvedField)
        found = _TYPE_NAMES.get(type(value), "nothing" if value is None else "text")
        hint = "; put it in quotes" if wanted is str and isinstance(value, int | float) else ""
        raise self.fault(f"expected {_TYPE_NAMES[wanted]}, found {found}{hint}", *keys)

    def optional(self, key: str, wanted: type[T]) -> T | None:
        value = self.data.get(key)
        return None if value is None else self.typed(value, wanted, key)

    def text(self, key: str, default: str = "") -> str:
        return self.optional(key, str) or default

    def required(self, key: str) -> str:
        if not (value := self.text(key)):
            raise self.fault(f"{key} is missing")
        return value

    def child(self, *keys: str) -> "Fields":
        fields = self
        for key in keys:
            fields = Fields(fields.place.at(key), fields.optional(key, dict))
        return fields

    def children(self, key: str) -> list["Fields"]:
        items = enumerate(self.optional(key, list) or ())
        return [Fields(self.place.at(key, i), self.typed(item, dict, key, i)) for i, item in items]

    def texts(self, key: str) -> tuple[str, ...]:
        items = enumerate(self.optional(key, list) or ())
        return tuple("" if item is None else self.typed(item, str, key, i) for i, item in items)

    def labels(self, key: str) -> dict[str, str]:
        fields = self.child(key)
        return {name: fields.text(name) for name in fields.data}

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        value = self.required(key) if default is None else self.text(key, default)
        return self._among(value, choices, key)

    def choices(self, key: str, choices: Collection[str]) -> tuple[str, ...]:
        return tuple(self._among(value, choices, key, i) for i, value in enumerate(self.texts(key)))

    def _among(self, value: str, choices: Collection[str], *keys: str | int) -> str:
        if value in choices:
            return value
        if _is_unresolved(value):
            raise self.fault("it holds a placeholder", *keys, error=UnresolvedField)
        raise self.fault(f"{value!r} is not valid{suggestion(value, choices)}", *keys)

    def refuse_misspellings(self, *known: str) -> None:
        """A key that is nearly a known one is a slip. Any other may come from a newer API."""
        for key in self.data:
            if key not in known and key not in _UNREAD_KEYS and (meant := nearest(key, known, 0.85)):
                raise self.fault(f"unknown field; did you mean {meant!r}?", key)


def mappings_in(value: object) -> list[Mapping[str, object]]:
    """Returns the mappings of a list, for a field whose faults are not worth reporting."""
    return [item for item in value if isinstance(item, Mapping)] if isinstance(value, list) else []


def read_each(documents: Iterable[Document], read: Callable[[Fields], T | None], faults: list[Unread]) -> list[T]:
    """What `read` makes of each document. A fault in one is added to `faults`, and spares the rest."""
    results = []
    for document in documents:
        try:
            result = read(Fields.of(document))
        except InputError as error:
            faults.append(error.as_unread())
        else:
            if result is not None:
                results.append(result)
    return results
