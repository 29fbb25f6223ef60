"""Tells which objects a patch could change, for when it cannot be applied."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from vaplint.model.documents import Document, dig
from vaplint.model.locations import Unread
from vaplint.model.matching import has_placeholder
from vaplint.model.records import record
from vaplint.parse import open_source
from vaplint.parse.clues import text_of as text_of_value
from vaplint.sources.apply import Edits
from vaplint.sources.wrapper_table import TABLE

UNPATCHED = "patches that may change it were not applied"
_PATCH_KEYS = ("patches", "patchesJson6902", "patchesStrategicMerge")
# The fields of a workload or a ConfigMap from which an engine takes its settings.
_SETTINGS = re.compile(r"\b(args|command|image|data|hostNetwork|delete)\b")
_INSTALL_KINDS = ("Deployment", "ConfigMap")


@record
class Patch:
    kind: str  # a regular expression, as in a patch's target; "" for every kind
    name: str
    text: str

    def may_change(self, kind: str, name: str = "") -> bool:
        """With no `name`, it says so of any object of the kind."""
        # A prefix or a suffix may have been added to the name on the way.
        return _matches(self.kind, kind) and (not name or name in self.name or _matches(self.name, name))

    def may_change_chart(self, gate_kinds: frozenset[str]) -> bool:
        """Says whether it could change the gates of a chart that is judged by its values."""
        changes_settings = _SETTINGS.search(self.text) and any(map(self.may_change, _INSTALL_KINDS))
        return bool(changes_settings) or any(map(self.may_change, gate_kinds))

    def may_change_deployers_of(self, chart: str) -> bool:
        """Says whether it could change what the deployers in the values of a remote chart apply."""
        made = TABLE["chart_specs"].get(chart, {}).get("values", {}).values()
        return any(self.may_change(own["kind"]) and any(field in self.text for field in own["spec"]) for own in made)


def _matches(pattern: str, text: str) -> bool:
    if "[[" in pattern:
        return True  # Python would read a class of Go's, such as [[:alpha:]], in another way
    try:
        return not pattern or re.fullmatch(pattern, text) is not None
    except re.error:
        return True


def patches_in(fields: Mapping[str, Any], text_of: Mapping[str, bytes]) -> Iterator[Patch]:
    """`fields` are a kustomization's or a built-in transformer's. `text_of` has the files that they name."""
    entries = [entry for key in (*_PATCH_KEYS, "paths") for entry in _listed(fields.get(key))]
    for entry in (*entries, *([fields] if "target" in fields or "patch" in fields or "path" in fields else ())):
        text = patch_text(entry, text_of)
        if target := dig(entry, "target"):
            yield Patch(str(dig(target, "kind") or ""), str(dig(target, "name") or ""), text)
        else:
            yield from (Patch(document.kind, document.name, text) for document in patch_documents(text))
    for entry in _listed(fields.get("replacements")):
        selected = [dig(target, "select") for target in _listed(dig(entry, "targets"))] or [None]
        yield from (Patch(str(dig(s, "kind") or ""), str(dig(s, "name") or ""), json.dumps(entry)) for s in selected)
    if fields.get("images"):
        yield Patch("Deployment", "", "image")


def patches_of(edits: Iterable[Edits]) -> Iterator[Patch]:
    """Yields the patches that a deployer states itself, and so without files."""
    return (patch for entry in edits for patch in patches_in(entry.fields, {}))


def unknown_targets(edits: Edits, gate_kinds: frozenset[str]) -> Iterator[Unread]:
    """kustomize passes over a deployer's patch whose target has a variable. Yields those that could change a gate."""
    reason = "this patch was not applied, since its target has a variable that is not in the input"
    for key in _PATCH_KEYS:
        for index, entry in enumerate(_listed(edits.fields.get(key))):
            # A target is a pattern. With a backslash, it names an object whose own name has the variable.
            if has_placeholder(text_of_value(dig(entry, "target")).replace(r"\$", "")):
                kind, text = str(dig(entry, "target", "kind") or ""), patch_text(entry, {})
                patch = Patch("" if has_placeholder(kind) else kind, "", text)
                if patch.may_change_chart(gate_kinds) or "values" in text:
                    place = edits.place.at(key, index, "target")
                    yield Unread(place.locate(), reason, advice="check the cluster with --cluster")


def patch_text(entry: Any, text_of: Mapping[str, bytes]) -> str:
    named = entry if isinstance(entry, str) else dig(entry, "path")
    if isinstance(named, str) and named in text_of:
        return text_of[named].decode(errors="replace")
    return str(dig(entry, "patch") or (entry if isinstance(entry, str) else json.dumps(entry)))


def patch_documents(text: str) -> list[Document]:
    return list(open_source("", text.encode(errors="replace")).find(None))


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list) else ()
