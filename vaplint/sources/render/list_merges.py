"""Tells whether a kustomize build has a use for the OpenAPI schema of Kubernetes.

kustomize loads that schema for the first strategic merge patch, which takes most of the time of a small build. All it
learns there is how to merge the lists of Kubernetes' own kinds, also where such an object stands inside another.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from vaplint.parse import Index, open_source
from vaplint.parse.builder import build_shared
from vaplint.parse.limits import ParseError
from vaplint.sources.render.patches import Patch


def loads_schema_in_vain(contents: Iterable[bytes], patches: Sequence[Patch]) -> bool:
    """`contents` are the files of all the objects. No patch may change the kind of one."""
    try:
        values = {patch: build_shared(patch.text) for patch in patches}
    except ParseError:
        return False
    merges = [patch for patch in patches if any(isinstance(value, dict) for value in values[patch])]
    texts = list(contents)
    # A comment can refer to a part of the schema.
    has_reference = any(b'"$ref"' in text for text in texts) or any('"$ref"' in patch.text for patch in patches)
    if not merges or has_reference:
        return False
    objects = Index.of([open_source("", text) for text in texts])
    for kind in (kind for kind in objects.kinds() if any(patch.may_change(kind) for patch in merges)):
        changes = [value for patch in patches if patch.may_change(kind) for value in values[patch]]
        merged = [*changes, *(document.data for document in objects.find([kind]))]
        if _has_built_in(merged) and _has_list(merged):
            return False
    return True


def _has_built_in(value: Any) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, list) and any(map(_has_built_in, value))
    group = str(value.get("apiVersion")).rpartition("/")[0]
    is_built_in = "apiVersion" in value and ("." not in group or group.endswith(".k8s.io"))
    return is_built_in or any(map(_has_built_in, value.values()))


def _has_list(values: Iterable[Any]) -> bool:
    return any(isinstance(value, list) or (isinstance(value, dict) and _has_list(value.values())) for value in values)
