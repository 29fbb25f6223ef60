"""The names of the strategies, and changes as a JSON patch or a kubectl command."""

import json
import shlex
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from vaplint.model.changes import Change
from vaplint.model.documents import dig
from vaplint.model.locations import KeyPath
from vaplint.model.text import printable
from vaplint.parse.edits import CannotEdit, new_value, plan
from vaplint.parse.limits import ParseError
from vaplint.parse.spans import compose

STRATEGIES = ("narrow", "exclude", "selector", "conditions", "timeout", "param", "flag", "generate-vap", "ignore")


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
    if isinstance(current, str) and depth < len(keys):
        parent[key] = _edited(current, keys[depth:], change)
        return {"op": "replace", "path": path, "value": parent[key]}
    if change.action == "remove":
        parent.pop(key, None)
        return {"op": "remove", "path": path}
    if change.action == "append" and depth == len(keys) and isinstance(current, list):
        current.append(deepcopy(change.value))
        return {"op": "add", "path": f"{path}/-", "value": change.value}
    value = new_value(keys[depth:], change.action, change.value)
    parent[key] = deepcopy(value)
    return {"op": "replace" if isinstance(parent, list) else "add", "path": path, "value": value}


def _edited(text: str, keys: KeyPath, change: Change) -> str:
    """Returns a text of values with the change at `keys`. A patch can only replace the text as a whole."""
    try:
        roots = compose(text)
    except ParseError:
        raise CannotEdit("the values there are not valid YAML") from None
    return plan(text, next(iter(roots), None), keys, change.action, change.value).apply(text)


def kubectl_patch(changes: Sequence[Change]) -> str:
    """Returns the command that makes these changes to one object in a cluster."""
    document = changes[0].place.document
    target = f"{'.'.join(filter(None, (document.kind.lower(), document.group)))}/{document.name}"
    namespace = [f"--namespace={document.namespace}"] if document.namespace else []
    words = ["kubectl", "patch", target, *namespace, "--type=json", "--patch", json.dumps(json_patch(changes))]
    return shlex.join(map(printable, words))
