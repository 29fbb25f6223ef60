"""Finds gates or deployers that stand inside other objects and files, where no cluster was seen to get them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from vaplint.model.documents import Document, Place, dig, list_items, text_at
from vaplint.model.locations import InputError, Unread
from vaplint.model.releases import ValuesLayer
from vaplint.parse import Index, load_value, open_source
from vaplint.parse.chunks import Chunk
from vaplint.parse.embedded import masked
from vaplint.settings.data import read_rules
from vaplint.sources.deployers import DEPLOYER_KINDS
from vaplint.sources.inner import written_place
from vaplint.sources.kinds import CRD, Kinds
from vaplint.sources.render.origins import DerivedOrigin
from vaplint.sources.wrapper_table import TABLE, held_in, is_patch

_DESCRIPTIONS = frozenset({"metadata", "status"})  # what stands below these describes a gate, and makes none
_PATCHES = frozenset({"patches", "patchesStrategicMerge", "patchesJson6902", "postRenderers"})
_BODIES = ("spec", "webhooks")
ADVICE = "check the objects that it makes"
Marks = Mapping[tuple[str, str], Sequence[Document]]


def wrappers_in(objects: Index, gates: Kinds) -> list[Document]:
    """Returns the objects that are no gates and hold one."""

    def is_worth_parsing(chunk: Chunk) -> bool:
        """An engine's own CRDs name its groups, and are very large."""
        return chunk.kind != CRD or gates.shown_in(chunk.source.content[chunk.start : chunk.end])

    candidates = objects.find_among([f"{group}/" for group in sorted(gates.groups)], is_worth_parsing)
    others = (d for d in candidates if not gates.has(d.group, d.kind) and not is_test_definition(d))
    return [holder for holder in others if holds_any(holder, gates)]


def is_test_definition(document: Document) -> bool:
    return document.group in read_rules("layout")["test_groups"]


def is_deployer(document: Document) -> bool:
    return DEPLOYER_KINDS.has(document.group, document.kind)


def holds_any(holder: Document, kinds: Kinds) -> bool:
    return any(_walk(Place(holder), holder.data, kinds))


def place_among(values: Iterable[ValuesLayer], gate: Document, gates: Kinds) -> Place | None:
    """Returns where the first of these values that has the gate holds it."""
    held = (found for layer in values for found in _walk(layer.place, layer.values, gates))
    return next((place.parent() for place, data in held if _identity(data) == (gate.kind, gate.name)), None)


def marks_of(documents: Iterable[Document]) -> Marks:
    """Returns the objects by their kind and name, and also by their line if a template may have changed the name."""
    marks: dict[tuple[str, str], list[Document]] = {}
    for document in documents:
        marks.setdefault((document.kind, document.name), []).append(document)
        if isinstance(document.origin, DerivedOrigin):
            marks.setdefault((document.kind, str(document.locate("kind"))), []).append(document)
    return marks


def wrapped_objects(
    holder: Document, kinds: Kinds, judged: Marks, unnamed: str = "a gate", *, is_values: bool = False
) -> Iterator[Unread]:
    """`judged` has those that a cluster gets in any case. `unnamed` stands for one that cannot or may not be named.

    `is_values` says that the holder is a file which a chart or a deployer reads.
    """
    # The deployer of a known wrapper answers for what it holds.
    followed = [place.keys for place in held_in(holder)]
    # A chart may change what it takes from its values. In any other holder, a namesake is another object.
    has_values = is_values or is_deployer(holder)
    for place, data in _walk(Place(holder), holder.data, kinds):
        kind, name = _identity(data)
        is_followed = any(place.keys[: len(keys)] == keys for keys in followed)
        is_judged = any(has_values or _has_same_body(own, data) for own in judged.get((kind, name), ()))
        if is_followed or is_judged or (kind, str(place.locate())) in judged:
            continue
        if kind or not _holds_only_judged(place, kinds, judged):
            what = unnamed if holder.kind == "Secret" or not kind else f"the {kind} {name}".strip()
            reason = f"{what} stands inside this {holder.kind or 'file'}, which was not followed"
            yield Unread(place.locate(), reason, advice=ADVICE)


def _identity(data: Mapping[str, Any]) -> tuple[str, str]:
    return str(data.get("kind") or ""), str(dig(data, "metadata", "name") or "")


def _has_same_body(document: Document, data: Mapping[str, Any]) -> bool:
    return all(document.data.get(key) == data.get(key) for key in _BODIES)


def _holds_only_judged(place: Place, kinds: Kinds, judged: Marks) -> bool:
    """A text may be a chart's values, with objects that the chart has put out."""
    try:
        values = load_value("", text_at(place).encode(errors="replace"))
    except InputError:
        return False
    marks = [_identity(data) for _, data in _walk(Place(values), values.data, kinds)]
    return bool(marks) and all(mark in judged for mark in marks)


def _walk(place: Place, value: Any, kinds: Kinds) -> Iterator[tuple[Place, Mapping[str, Any]]]:
    """Yields the place and the data of each object of these kinds. A text that only shows one has no data."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            if _may_hold_object(item):
                yield from _walk(place.at(index), item, kinds)
    elif items := list_items(value):
        yield from _walk(place.at("items"), items, kinds)
    elif isinstance(value, dict) and value.keys() & _BODIES and kinds.has_object(value):
        yield place.at("kind"), value
    elif isinstance(value, dict):
        for key, inner in value.items():
            if key not in _DESCRIPTIONS and _may_hold_object(inner):
                yield from (_added_by_patches if key in _PATCHES else _walk)(place.at(key), inner, kinds)
    elif isinstance(value, str):
        yield from _in_text(place, value, kinds)


def _in_text(place: Place, text: str, kinds: Kinds) -> Iterator[tuple[Place, Mapping[str, Any]]]:
    if not kinds.shown_in(content := text.encode(errors="replace")):
        return
    found = list(kinds.find(open_source("", content)))
    if not found:
        found = list(kinds.find(open_source("", masked(text).encode(errors="replace"))))
    for document in found:
        yield written_place(place, document.data).at("kind"), document.data
    if not found:
        yield place, {}


def _may_hold_object(value: Any) -> bool:
    return "metadata" in value if isinstance(value, str) else isinstance(value, list | dict)


def _added_by_patches(place: Place, value: Any, kinds: Kinds) -> Iterator[tuple[Place, Mapping[str, Any]]]:
    """A deployer's patches are applied. Those of another tool, such as Talos's, may bring whole manifests along."""
    holder = place.document
    for inner, data in () if is_deployer(holder) else _walk(place, value, kinds):
        can_tell = data.get("kind") in TABLE["whole_with"]
        if not data or (can_tell and not is_patch(Document(data, holder.origin))):
            yield inner, data
