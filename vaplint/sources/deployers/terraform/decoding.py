"""Reads the YAML in a text, with the way back to the lines that the text came from."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import Any

from vaplint.model.documents import Document, Origin, Place, Provenance
from vaplint.model.locations import InputError, KeyPath, Location
from vaplint.model.records import record
from vaplint.parse import dump_yaml, load_data, load_value, open_source
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Map, Text, either
from vaplint.sources.files import Files

_UNKNOWN_LINE = re.compile(rf"(?m)^( *){re.escape(UNKNOWN)} *$")
_SEPARATOR = re.compile(r"---\s*(#.*)?")


@record(eq=False)
class TextOrigin:
    rendered: Origin
    lines: Sequence[Location]
    provenance: Provenance = "file"

    def locate(self, keys: KeyPath) -> Location:
        return self._written(self.rendered.locate(keys))

    def comments(self) -> Sequence[tuple[str, Location]]:
        return [(text, self._written(location)) for text, location in self.rendered.comments()]

    def _written(self, location: Location) -> Location:
        line = self.lines[min(max(location.line, 1), len(self.lines)) - 1]
        return replace(line, column=location.column, excerpt=location.excerpt)


def decode(text: str, files: Files) -> Any:
    """Returns the first value in a text. Raises InputError."""
    if not isinstance(text, Text) or not (text.lines or text.others or text.encoded is not None):
        return UNKNOWN if text == UNKNOWN else load_data(str(text))
    values = [_decoded(own, files) for own in (text, *text.others)]
    return reduce(either, (value or {} for value in values)) if text.others else values[0]


def _decoded(text: Text, files: Files) -> Any:
    if text.encoded is not None:
        return text.encoded
    if text.strip() == UNKNOWN:
        return UNKNOWN
    content = _UNKNOWN_LINE.sub(rf"\1{UNKNOWN}: {UNKNOWN}", text)
    try:
        value = load_data(str(content))
    except InputError as error:
        raise InputError(error.reason, replace(text.lines[0], line=0) if text.file else text.lines[0]) from None
    if not isinstance(value, dict):
        return value
    if text.file:
        return traced(value, Place(files.value(text.file)))
    document = load_value(text.lines[0].path, content.encode(errors="replace"))
    # An object's own origin knows that no line of a Secret may be shown.
    if "apiVersion" in value:
        document = next(open_source(text.lines[0].path, content.encode(errors="replace")).find(None), document)
    return traced(document.data, Place(Document(document.data, TextOrigin(document.origin, text.lines))))


def traced(value: Any, place: Place) -> Any:
    if isinstance(value, list):
        return [traced(item, place.at(index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    result = Map(place)
    for key, item in value.items():
        result.put(key, traced(item, place.at(key)), place.at(key))
    return result


def documents_in(text: str, files: Files) -> list[str]:
    """Splits a text into its YAML documents."""
    if not isinstance(text, Text) or text.encoded is not None or not (text.lines or text.others):
        return [text]
    if text.file and not files.index(text.file).faults(files.index(text.file).kinds()):
        objects = list(files.index(text.file).find(None))
        if objects and all(own.kind for own in objects):
            return [encoding(traced(own.data, Place(own))) for own in objects]
    variants = [_split(own) for own in (text, *text.others)]
    if any(len(own) != len(variants[0]) for own in variants):
        return (
            [text]
            if max(map(len, variants)) == 1
            else [*(own for own in variants[0] if _in_all(own, variants)), UNKNOWN]
        )
    for first, *others in zip(*variants, strict=True):
        first.others = [other for other in others if other != first]
    return list(variants[0])


def _in_all(text: Text, variants: list[list[Text]]) -> bool:
    return all(text in own for own in variants)


def _split(text: Text) -> list[Text]:
    lines = re.findall(r".*\n|.+", text)
    cuts = [-1, *(number for number, line in enumerate(lines) if _SEPARATOR.fullmatch(line.rstrip())), len(lines)]
    documents = []
    for before, end in pairwise(cuts):
        if any(line.strip()[:1] not in ("", "#") for line in lines[before + 1 : end]):
            documents.append(Text("".join(lines[before + 1 : end])))
            documents[-1].lines = text.lines[before + 1 : end] or text.lines
    return documents


def encoding(value: Any, dump: Callable[[Any], str] = dump_yaml) -> str:
    if value == UNKNOWN:
        return UNKNOWN
    # The dumper takes only the built-in types.
    text = Text(dump(json.loads(json.dumps(value))))
    text.encoded = value
    return text
