"""Finds the chart values that switch an object on, from the conditions around it in its template."""

import re
from collections.abc import Iterator

from vaplint.model.documents import Document, Place
from vaplint.sources.render.origins import DerivedOrigin, HelmOrigin, KustomizeOrigin

_BLOCK = re.compile(r"\{\{-?\s*(if|with|range|define|block|else|end)\b(.*?)\}\}", re.DOTALL)
_VALUE = re.compile(r"\.Values\.([\w.]+)")
_FAILURE_POLICY = re.compile(r"(?:failurePolicy|[fF]ailureAction): *[\"']?\{\{(.*?)\}\}")


def switches_of(document: Document) -> list[Place]:
    """Returns where the user's own values set what the object, or its failing closed, depends on."""
    origin = document.origin
    if isinstance(origin, KustomizeOrigin) and origin.source:
        return switches_of(origin.source)
    if isinstance(origin, DerivedOrigin):
        return switches_of(origin.place.document)
    if not isinstance(origin, HelmOrigin):
        return []
    start = origin.offset_of(())
    own_text = origin.template[start:].partition("\n---")[0]
    actions = (*_open_conditions(origin.template[:start]), *_FAILURE_POLICY.findall(own_text))
    places = (origin.set_at(name.split(".")) for action in actions for name in _VALUE.findall(action))
    return list(dict.fromkeys(filter(None, places)))


def _open_conditions(text: str) -> Iterator[str]:
    stack: list[str] = []
    for word, rest in _BLOCK.findall(text):
        if word == "end":
            del stack[-1:]
        elif word == "else" and stack:
            stack[-1] += rest
        else:
            stack.append(rest)
    return iter(stack)
