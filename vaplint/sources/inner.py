"""Reads the objects that stand inside another, as maps or as texts, and finds where each is written."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from vaplint.model.documents import Document, Place, dig, list_items
from vaplint.model.locations import InputError, KeyPath, Unread
from vaplint.model.matching import has_placeholder
from vaplint.model.releases import as_text
from vaplint.parse import FileOrigin, load_data
from vaplint.parse.embedded import documents_in
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.origins import DerivedOrigin, KustomizeOrigin, derived
from vaplint.sources.wrapper_table import TABLE

GO_ACTION = re.compile(r"\{\{-?((?:(?!\{\{).)*?)-?\}\}", re.DOTALL)
UNKNOWN = "${unknown}"
_UNEVALUATED = "it is made by a template that could not be evaluated"
_REFERENCE = re.compile(r"\s*\$?\.?(\w+(?:\.\w+)+)\s*(\|\s*quote\s*)?")
_LINE_OF_UNKNOWNS = re.compile(r"(?m)^[ \t]*\0[\0 \t]*\r?$")
_COMMENT = re.compile(r"\s*/\*.*\*/\s*|\s*\$\w+\s*:?=.*", re.DOTALL)
# A text may hold a whole installation, in which each object asks for its place.
_EMBEDDED: WeakKeyDictionary[Document, dict[KeyPath, tuple[Document, ...]]] = WeakKeyDictionary()


@dataclass
class Contents:
    """Collects what one wrapper applies."""

    gates: Kinds
    documents: list[Document] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    open_ended: bool = False  # what could not be read may apply files of this repository
    destination: str = ""

    def add(self, value: Any, place: Place, doubt: str = "", namespace: str = "") -> None:
        """Adds an object, a list of objects, or the objects in a text."""
        if isinstance(value, str):
            for item, own in self.parsed(value, place):
                self.add(item, own, doubt, namespace)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                self.add(item, place.at(index), doubt, namespace)
        elif dig(value, "kind") == "List":
            self.add(value.get("items"), place.at("items"), doubt, namespace)
        elif items := list_items(value):
            self.add(items, place.at("items"), doubt, namespace)
        elif is_object(value) and not has_placeholder(value["kind"] + value["apiVersion"]):
            if namespace and value["kind"] in TABLE["namespaced"] and not dig(value, "metadata", "namespace"):
                value = with_field(value, "metadata", "namespace", namespace)
            self.documents.append(derived(value, place, doubt))
        elif value:
            self.skip(value, place, "this is no object whose kind is known")

    def parsed(self, text: str, place: Place) -> Iterator[tuple[Any, Place]]:
        """Yields each document of a text, or each item of one that is a list, with where it is written."""
        for piece in re.split(r"(?m)^---[ \t]*\r?$", text):
            try:
                value = load_data(piece)
            except InputError as error:
                self.skip(piece, place, f"the objects in this text are {error.reason}")
                continue
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict):
                    yield item, written_place(place, item)
                elif item:
                    self.skip(piece, place, "this text holds no object that could be read")

    def approximated(
        self, text: str, place: Place, action: re.Pattern[str], known: Mapping[str, Any]
    ) -> tuple[str, str]:
        """Returns a template with what is not known as placeholders, and the doubt if whole lines were left out."""
        rest, dropped = _LINE_OF_UNKNOWNS.subn("", substituted(text, action, known, "\0"))
        if dropped:
            self.skip(text, place, "this template was read without its conditions and loops")
        return rest.replace("\0", UNKNOWN), _UNEVALUATED if dropped else ""

    def skip(self, value: Any, place: Place, reason: str) -> None:
        shows_gate = self.shows_gate(value)
        self.unread.append(
            Unread(place.locate(), reason, advice="check the objects that it makes", shows_gate=shows_gate)
        )

    def shows_gate(self, value: Any) -> bool:
        text = value if isinstance(value, str) else json.dumps(value, default=str)
        return self.gates.shown_in(text.encode(errors="replace"))


def is_object(value: Any) -> bool:
    return all(isinstance(dig(value, key), str) for key in ("apiVersion", "kind"))


def with_field(data: Mapping[str, Any], parent: str, key: str, value: Any) -> dict[str, Any]:
    own = data.get(parent)
    return {**data, parent: {**(own if isinstance(own, dict) else {}), key: value}}


def each_text(value: Any, change: Callable[[str], Any]) -> Any:
    """Returns a copy of the value in which each string has been changed."""
    if isinstance(value, dict):
        return {as_text(each_text(key, change)): each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def substituted(text: str, action: re.Pattern[str], known: Mapping[str, Any], unknown: str | None = None) -> str:
    """Fills in the actions that only name a known value. The others become `unknown`, or stay without it."""

    def fill(match: re.Match[str]) -> str:
        reference = _REFERENCE.fullmatch(match[1])
        value = dig(known, *reference[1].split(".")) if reference else None
        if reference and isinstance(value, str | int | float):
            return json.dumps(as_text(value)) if reference[2] else as_text(value)
        return match[0] if unknown is None else "" if _COMMENT.fullmatch(match[1]) else unknown

    return action.sub(fill, text)


def written_place(text: Place, data: Mapping[str, Any]) -> Place:
    """Returns where, inside the string at `text`, an object is written. Failing that, it returns `text`."""

    def identity(item: Mapping[str, Any]) -> tuple[Any, str]:
        own = item.get("objectDefinition", item)
        return dig(own, "kind"), as_text(dig(own, "metadata", "name"))

    def likeness(document: Document) -> tuple[bool, bool]:
        own = identity(document.data)[1]
        # A masked action is a run of the letter x.
        parts = re.split("x{5,}", own)
        return own == name, name.startswith(parts[0]) and name.endswith(parts[-1]) and len(parts) > 1

    kind, name = identity(data)
    by_keys = _EMBEDDED.setdefault(text.document, {})
    if text.keys not in by_keys:
        by_keys[text.keys] = _embedded(text)
    best = max((d for d in by_keys[text.keys] if identity(d.data)[0] == kind), key=likeness, default=None)
    return Place(best) if best else text


def _embedded(place: Place) -> tuple[Document, ...]:
    origin = place.document.origin
    if isinstance(origin, FileOrigin):
        return tuple(replace(d, doubt=place.document.doubt) for d in documents_in(origin, place.keys))
    written = origin.written_at(place.keys) if isinstance(origin, DerivedOrigin | KustomizeOrigin) else None
    return tuple(replace(d, doubt=place.document.doubt) for d in _embedded(written)) if written else ()
