"""A change to an object, before it is known which file or patch will carry it."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from vaplint.model.documents import Document, Place, dig, value_at
from vaplint.model.releases import ChartRelease
from vaplint.parse import dump_yaml, load_data
from vaplint.parse.edits import Action, CannotEdit, nested

STRATEGIES = ("narrow", "exclude", "selector", "conditions", "timeout", "param", "flag", "generate-vap", "ignore")


@dataclass(frozen=True)
class Change:
    place: Place
    action: Action
    value: Any = None


@dataclass(frozen=True)
class Remedy:
    strategy: str
    changes: Sequence[Change]
    does: str
    gives_up: str
    by_name_only: str = ""  # why it is written only when --strategy names it
    # Generated policies in a dump that their generator will replace. The check predicts them anew.
    replaces: Sequence[Document] = ()


def set_values(release: ChartRelease, values: dict[str, Any]) -> list[Change]:
    target = release.values_place
    if release.values_as_text and not value_at(target):
        return [Change(target, "set", dump_yaml(values))]
    return [Change(_settable(release.place_of(key)), "set", value) for key, value in values.items()]


def _settable(place: Place) -> Place:
    """A value that is given as with `helm --set` has no mapping of its own."""
    holder = place.parent()
    found = value_at(holder)
    if isinstance(found, dict) and found.get("name") == place.keys[-1] and "value" in found:
        return holder.at("value")
    return holder if holder.keys[-2:] == ("set", place.keys[-1]) else place


def json_patch(changes: Sequence[Change]) -> list[dict[str, Any]]:
    """RFC 6902 operations for changes to one object."""
    data = deepcopy(dict(changes[0].place.document.data))
    return [_applied(data, change) for change in changes]


def _applied(data: Any, change: Change) -> dict[str, Any]:
    keys = change.place.keys
    depth = 1
    while depth < len(keys) and isinstance(dig(data, *keys[:depth]), dict | list):
        depth += 1
    parent, key = dig(data, *keys[: depth - 1]), keys[depth - 1]
    path = "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in keys[:depth])
    current = dig(parent, key)
    if change.action == "remove":
        parent.pop(key, None)
        return {"op": "remove", "path": path}
    if change.action == "append" and depth == len(keys) and isinstance(current, list):
        current.append(deepcopy(change.value))
        return {"op": "add", "path": f"{path}/-", "value": change.value}
    value = nested(keys[depth:], [change.value] if change.action == "append" else change.value)
    if isinstance(current, str) and depth < len(keys):
        inner = load_data(current) or {}
        if not isinstance(inner, dict):
            raise CannotEdit("the values there are not a mapping")
        value = dump_yaml(inner | value)
    parent[key] = deepcopy(value)
    return {"op": "replace" if isinstance(parent, list) else "add", "path": path, "value": value}
