"""The resources that apply one Kubernetes object each."""

from dataclasses import replace
from typing import Any

from vaplint.model.documents import Place, dig
from vaplint.model.locations import InputError, KeyPath, Unread
from vaplint.sources.apply import Apply, Objects
from vaplint.sources.deployers.terraform.decoding import decode, documents_in
from vaplint.sources.deployers.terraform.folders import RULES
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Map, is_unknown, source_of
from vaplint.sources.render.origins import derived
from vaplint.sources.setup import Setup

_ADVICE = "check the cluster with --cluster"


def object_of(kind: str, body: Map, place: Place, label: str, doubt: str, setup: Setup) -> Apply:
    apply = Apply(source=None, label=label, place=place)
    unread: list[Unread] = []
    value: Any = body.get("manifest")
    if kind == "kubectl_manifest":
        text = body.get("yaml_body")
        texts = documents_in(text, setup.files) if isinstance(text, str) else [UNKNOWN]
        if texts[1:]:
            unread.append(Unread(place.locate(), "only the first YAML document of this resource was judged"))
        try:
            value = decode(texts[0], setup.files) if texts else None
        except InputError as error:
            is_broken = bool(getattr(text, "file", "")) and setup.gates.shown_in(str(text).encode(errors="replace"))
            return replace(apply, unread=(Unread(error.location or place.locate(), error.reason, is_broken),))
    elif "namespace" in kind:
        value = {"apiVersion": "v1", "kind": "Namespace", "metadata": dig(body, "metadata", 0)}
    if not isinstance(value, dict) or not all(_is_known(value.get(key)) for key in ("apiVersion", "kind")):
        entry = Unread(place.locate(), "only Terraform can work out the object of this resource", advice=_ADVICE)
        return replace(apply, unread=(entry,), open_ended=True)
    source, gaps = source_of(value, place), list[KeyPath]()
    data = _without_gaps(value, (), gaps)
    if body.get("override_namespace") and isinstance(data.get("metadata"), dict):
        data["metadata"]["namespace"] = str(body["override_namespace"])
    if gaps := [keys for keys in gaps if not set(keys) & set(RULES["idle_fields"])]:
        reason = f"only Terraform can work out {', '.join('.'.join(map(str, keys)) or 'some fields' for keys in gaps)}"
        doubt = doubt or reason
        location = replace(source.at(*gaps[0]).locate(), excerpt="")
        unread.append(Unread(location, reason, advice=_ADVICE, shows_gate=setup.gates.has_object(data)))
    return replace(apply, source=Objects((derived(data, source, doubt),)), unread=tuple(unread))


def _is_known(value: Any) -> bool:
    return isinstance(value, str) and not is_unknown(value)


def _without_gaps(value: Any, keys: KeyPath, gaps: list[KeyPath]) -> Any:
    """An unknown value stays as a placeholder where a text belongs. Elsewhere it is left out, and is a gap."""
    if not isinstance(value, dict | list):
        return str(value) if isinstance(value, str) else value
    result = {}
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        parent = keys[-1] if keys else ""
        takes_text = key in RULES["text_fields"] or parent in RULES["text_collections"]
        if is_unknown(key) or (item == UNKNOWN and not takes_text):
            gaps.append(keys if is_unknown(key) else (*keys, key))
        elif item is not None:
            result[key] = _without_gaps(item, (*keys, key), gaps)
    return result if isinstance(value, dict) else list(result.values())
