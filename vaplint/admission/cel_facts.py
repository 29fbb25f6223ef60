"""What a boot request fixes of the variables that a CEL expression can read."""

from functools import lru_cache
from typing import Any

from vaplint.model.matching import has_placeholder
from vaplint.model.records import record
from vaplint.model.requests import BootRequest

Path = tuple[str, ...]


@record
class Prefix:
    """A string of which only the start is known."""

    text: str


# The API server leaves empty fields out, so reading one is an error.
ABSENT = object()
# Of a whole variable. Null has no fields, so `has()` and `.?` treat it as they do an empty map.
NULL, NOT_NULL = object(), object()


@lru_cache(maxsize=4096)
def facts_of(request: BootRequest) -> dict[Path, Any]:
    facts: dict[Path, Any] = {("request", "operation"): request.operation, ("request", "dryRun"): False}
    for field in ("resource", "requestResource"):
        facts["request", field, "group"] = request.group
        facts["request", field, "resource"] = request.resource
    facts["request", "requestResource", "version"] = request.version
    if not request.equivalent_versions:
        facts["request", "resource", "version"] = request.version
    for field in ("subResource", "requestSubResource"):
        facts["request", field] = request.subresource or ABSENT
    if request.admission_namespace is not None:
        facts["request", "namespace"] = request.admission_namespace or ABSENT
    if request.groups is not None:
        facts["request", "userInfo", "groups"] = request.groups or ABSENT
    if user := _text(request.user, request.user_prefix):
        facts["request", "userInfo", "username"] = user
    facts |= _object_facts(request)
    # The API server fetches the namespace only after the matchConditions hold.
    facts["namespaceObject",] = NULL
    if request.operation != "CONNECT":
        facts["object",] = NULL if request.operation == "DELETE" else NOT_NULL
        facts["oldObject",] = NULL if request.operation == "CREATE" else NOT_NULL
    return {path: value for path, value in facts.items() if not has_placeholder(str(value))}


def _object_facts(request: BootRequest) -> dict[Path, Any]:
    facts: dict[Path, Any] = {}
    # A pod made from generateName has no name yet when mutating gates run.
    generated = request.operation == "CREATE" and request.path == "pods"
    name = _text(request.name, "" if generated else request.name_prefix)
    if name:
        facts["request", "name"] = name
    if request.subresource not in ("", "status"):
        return facts
    if request.kind:
        for field in ("kind", "requestKind"):
            facts["request", field, "kind"] = request.kind
            facts["request", field, "group"] = request.group
    roots = {"CREATE": ("object",), "UPDATE": ("object", "oldObject"), "DELETE": ("oldObject",)}
    for root in roots.get(request.operation, ()):
        facts[root, "metadata", "namespace"] = request.namespace or ABSENT
        if name:
            facts[root, "metadata", "name"] = name
        if request.kind:
            facts[root, "kind"] = request.kind
    return facts


def _text(exact: str | None, prefix: str) -> str | Prefix | None:
    return exact or (Prefix(prefix) if prefix else None)


def activation(facts: dict[Path, Any]) -> dict[str, Any]:
    """The facts as nested maps. A Prefix stands as one string that has it and equals no other."""
    data: dict[str, Any] = {}
    for path, value in facts.items():
        parent = data
        for key in path[:-1]:
            parent = parent.setdefault(key, {})
        if value is NULL:
            parent[path[-1]] = {}
        elif isinstance(value, Prefix):
            parent[path[-1]] = value.text + "\x01"
        elif value is not ABSENT:
            parent[path[-1]] = list(value) if isinstance(value, tuple) else value
    return data
