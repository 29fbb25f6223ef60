"""The ResourceSets of the Flux Operator."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Document, Place, value_at
from vaplint.model.matching import has_placeholder, is_encrypted
from vaplint.parse import dump_yaml
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.deployers.resource_set_inputs import Inputs, input_sets
from vaplint.sources.inner import UNKNOWN, Contents, with_field
from vaplint.sources.render.go_templates import evaluate
from vaplint.sources.tools import ToolError
from vaplint.sources.wrapper_table import held_in

_ACTION = re.compile(r"<<(?!:)-?((?:(?!<<).)*?)-?>>", re.DOTALL)
_DECIDES = re.compile(r"(?<![\w.$])(?:if|with|range|eq|ne|ternary)\b|\$\w+\s*:?=")
_OWN_FUNCTION = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`|(?<![\w.$])(inputs|slugify)\b')
_IN_HELM = {"inputs": "$.inputs", "slugify": 'include "slugify"'}
_SLUGIFY = '{{ define "slugify" }}{{ regexReplaceAll "[^a-z0-9_]+" (lower .) "-" | trunc 63 | trimAll "-_" }}{{ end }}'
_RECONCILE = "fluxcd.controlplane.io/reconcile"


def read(document: Document, contents: Contents, context: Context) -> None:
    sets = input_sets(document, context)
    texts = [(place, _text_of(place)) for place in held_in(document)]
    calls = [(place, text, inputs) for place, text in texts for inputs in sets]
    known = {number: call for number, call in enumerate(calls) if _can_evaluate(*call[1:])}
    try:
        results = evaluate(
            [(_for_helm(text), {"inputs": inputs}) for _, text, inputs in known.values()], context.runner
        )
    except ToolError as error:
        results = []
        contents.skip(document.data, Place(document, ("spec",)), f"its templates were not evaluated: {error}")
    evaluated = dict(zip(known, results, strict=False))
    for number, (place, text, inputs) in enumerate(calls):
        if number in evaluated:
            text, doubt = evaluated[number], ""
        else:
            text, doubt = contents.approximated(text, place, _ACTION, {"inputs": inputs})
        for data, own in contents.parsed(text, place):
            contents.add(data, own if isinstance(value_at(place), str) else place, doubt)
    contents.open_ended = bool(contents.unread)
    contents.documents = _kept(contents.documents, document.strings_at("spec", "commonMetadata", "labels"))
    if None in sets:
        place = Place(document, ("spec", "inputsFrom"))
        contents.skip("", place, "the inputs of this ResourceSet are not known, and were taken as placeholders")


def _can_evaluate(text: str, inputs: Inputs) -> bool:
    """helm would take a variable such as `${MODE}` for its own text, and so choose a branch by chance."""
    actions = _ACTION.findall(text)
    if inputs is None or not actions:
        return False
    unknown = set(_unknown_keys(inputs))
    deciding = filter(_DECIDES.search, actions)
    return not any("${" in action or not unknown.isdisjoint(re.findall(r"[\w-]+", action)) for action in deciding)


def _unknown_keys(value: Any, key: str = "") -> Iterator[str]:
    """Yields the nearest key of each value that is encrypted or has a variable."""
    if isinstance(value, dict):
        for own, item in value.items():
            yield from _unknown_keys(item, str(own))
    elif isinstance(value, list):
        for item in value:
            yield from _unknown_keys(item, key)
    elif isinstance(value, str) and value != UNKNOWN and ("${" in value or is_encrypted(value)):
        yield key


def _text_of(place: Place) -> str:
    value = value_at(place)
    return value if isinstance(value, str) else dump_yaml(value)


def _for_helm(text: str) -> str:
    """Returns the template with helm's delimiters, and with stand-ins for the operator's own functions."""

    def translated(match: re.Match[str]) -> str:
        if match[0] == "{{":
            return '{{ "{{" }}'
        return "{{" + _OWN_FUNCTION.sub(lambda word: _IN_HELM.get(word[1], word[0]), match[0][2:-2]) + "}}"

    return _SLUGIFY + re.sub(r"\{\{|" + _ACTION.pattern, translated, text, flags=re.DOTALL)


def _kept(documents: Sequence[Document], labels: Mapping[str, str]) -> list[Document]:
    """The operator leaves out what is marked as disabled, and keeps the first of two objects with one name."""
    kept: dict[object, Document] = {}
    for own in documents:
        mark = own.annotations.get(_RECONCILE, "")
        if mark != "disabled":
            data = with_field(own.data, "metadata", "labels", {**own.labels, **labels}) if labels else own.data
            doubt = own.doubt or ("an input may disable it" if has_placeholder(mark) else "")
            # Names that are not known may differ.
            key = (own.group, own.kind, own.namespace, own.name, own if UNKNOWN in own.name else None)
            kept.setdefault(key, replace(own, data=data, doubt=doubt))
    return list(kept.values())
