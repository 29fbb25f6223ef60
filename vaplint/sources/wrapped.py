"""Finds gates that stand inside other objects and files, where no cluster was seen to get them."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from vaplint.model.documents import Document, Place, dig, list_items, text_at
from vaplint.model.locations import InputError, Unread
from vaplint.parse import Index, load_value, open_source
from vaplint.parse.embedded import masked
from vaplint.settings.data import read_rules
from vaplint.sources.inner import written_place
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.origins import DerivedOrigin
from vaplint.sources.wrapper_table import held_in

# What stands below these changes or describes a gate, and makes none.
_NOT_OBJECTS = frozenset({"metadata", "status", "patches", "patchesStrategicMerge", "patchesJson6902", "postRenderers"})
ADVICE = "check the objects that it makes"


def wrappers_in(objects: Index, gates: Kinds) -> list[Document]:
    candidates = objects.find(None, [f"{group}/" for group in sorted(gates.groups)])
    test_groups = read_rules("layout")["test_groups"]
    return [d for d in candidates if not gates.has(d.group, d.kind) and d.group not in test_groups]


def marks_of(gates: Iterable[Document]) -> set[tuple[str, str]]:
    """Returns each gate's kind and name, and the line of one whose name a template may have changed."""
    marks = set()
    for gate in gates:
        marks.add((gate.kind, gate.name))
        if isinstance(gate.origin, DerivedOrigin):
            marks.add((gate.kind, str(gate.locate("kind"))))
    return marks


def wrapped_gates(holder: Document, gates: Kinds, judged: Collection[tuple[str, str]]) -> Iterator[Unread]:
    """`judged` has the marks of the gates that the cluster gets in any case."""
    # The deployer of a known wrapper answers for what it holds.
    followed = [place.keys for place in held_in(holder)]
    for place, kind, name in _walk(Place(holder), holder.data, gates):
        is_followed = any(place.keys[: len(keys)] == keys for keys in followed)
        if is_followed or (kind, name) in judged or (kind, str(place.locate())) in judged:
            continue
        if kind or not _holds_only_judged(place, gates, judged):
            what = "a gate" if holder.kind == "Secret" or not kind else f"the {kind} {name}".strip()
            yield Unread(
                place.locate(),
                f"{what} stands inside this {holder.kind or 'file'}, which was not followed",
                advice=ADVICE,
            )


def _holds_only_judged(place: Place, gates: Kinds, judged: Collection[tuple[str, str]]) -> bool:
    """A text may be a chart's values, with gates that the chart has put out."""
    try:
        values = load_value("", text_at(place).encode(errors="replace"))
    except InputError:
        return False
    marks = [(kind, name) for _, kind, name in _walk(Place(values), values.data, gates)]
    return bool(marks) and all(mark in judged for mark in marks)


def _walk(place: Place, value: Any, gates: Kinds) -> Iterator[tuple[Place, str, str]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _walk(place.at(index), item, gates)
    elif items := list_items(value):
        yield from _walk(place.at("items"), items, gates)
    elif isinstance(value, dict) and gates.has_object(value) and value.keys() & {"spec", "webhooks"}:
        yield place.at("kind"), str(value.get("kind")), str(dig(value, "metadata", "name") or "")
    elif isinstance(value, dict):
        for key in (key for key in value if key not in _NOT_OBJECTS):
            yield from _walk(place.at(key), value[key], gates)
    elif isinstance(value, str) and "metadata" in value and gates.shown_in(text := value.encode(errors="replace")):
        found = list(gates.find(open_source("", text)))
        if not found:
            found = list(gates.find(open_source("", masked(value).encode(errors="replace"))))
        for gate in found:
            yield written_place(place, gate.data).at("kind"), gate.kind, gate.name
        if not found:
            yield place, "", ""
