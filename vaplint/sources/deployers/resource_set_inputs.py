"""The sets of inputs with which the Flux Operator evaluates a ResourceSet's templates.

Upstream: internal/inputs and internal/controller/resourceset_controller.go in controlplaneio-fluxcd/flux-operator.
"""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import Any

from vaplint.model.documents import Document, Place, dig, items_at, text_at, value_at
from vaplint.model.matching import has_placeholder
from vaplint.sources.deployers.deployer import Context, may_be_same_namespace
from vaplint.sources.deployers.label_selectors import is_met, requirements
from vaplint.sources.inner import UNKNOWN

_MOST_PERMUTATIONS = 10_000  # the operator refuses more
Inputs = Mapping[str, Any] | None  # None when they are not known


def input_sets(document: Document, context: Context) -> list[Inputs]:
    spec = Place(document, ("spec",))
    inline = value_at(spec, "inputs")
    items = inline if isinstance(inline, list) else [inline] if inline else []
    own = [_exported(document, {"id": UNKNOWN} | item) if isinstance(item, dict) else None for item in items]
    provided = _provided(document, context)
    if text_at(spec, "inputStrategy", "name") == "Permute":
        return _permuted([(document.name, own), *provided])
    return [*own, *chain(*(sets for _, sets in provided))] or [{}]


def _exported(provider: Document, inputs: Mapping[str, Any]) -> Inputs:
    names = {"kind": provider.kind, "name": provider.name, "namespace": provider.namespace}
    return {**inputs, "provider": {"apiVersion": provider.api_version, **names}}


def _provided(document: Document, context: Context) -> list[tuple[str, list[Inputs]]]:
    """Returns the name and the inputs of each provider. The name is empty for those that were not found."""
    if not value_at(Place(document), "spec", "inputsFrom"):
        return []
    candidates = [
        own
        for own in context.find("ResourceSetInputProvider", "")
        if own.group == document.group and may_be_same_namespace(own.namespace, document.namespace)
    ]
    chosen = [_chosen(entry, candidates) for entry in items_at(Place(document), "spec", "inputsFrom")]
    by_name: dict[str, list[Inputs]] = defaultdict(list)
    for provider in dict.fromkeys(chain(*chosen)):
        by_name[provider.name].append(_static_inputs(provider))
    if not chosen or not all(chosen):
        by_name[""].append(None)
    return sorted(by_name.items())


def _chosen(entry: Place, candidates: Sequence[Document]) -> list[Document]:
    """Returns the providers that an entry of `inputsFrom` names or selects, or none if that cannot be told."""
    if name := text_at(entry, "name"):
        return [own for own in candidates if own.name == name]
    terms = list(requirements(selector := value_at(entry, "selector")))
    compared = (text for term in terms for own in candidates for text in (*term.values, own.labels.get(term.key, "")))
    if not isinstance(selector, dict) or any(map(has_placeholder, compared)):
        return []
    return [own for own in candidates if all(is_met(term, own.labels.get(term.key)) for term in terms)]


def _static_inputs(provider: Document) -> Inputs:
    """Any other type of provider asks a service or the cluster."""
    values = dig(provider.data, "spec", "defaultValues") or {}
    is_known = provider.text_at("spec", "type") == "Static" and isinstance(values, dict) and not provider.doubt
    return _exported(provider, values | {"id": UNKNOWN}) if is_known else None


def _permuted(providers: Sequence[tuple[str, Sequence[Inputs]]]) -> list[Inputs]:
    """Returns each choice of one set from every provider. A set stands below the name of its provider."""
    scoped = [[(_as_key(name), inputs) for inputs in sets] for name, sets in providers if sets]
    is_known = not any(None in sets or (sets and has_placeholder(name)) for name, sets in providers)
    if not is_known or math.prod(map(len, scoped)) > _MOST_PERMUTATIONS:
        return [None]
    return [dict(choice, id=UNKNOWN) for choice in product(*scoped)]


def _as_key(name: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", name.lower()))
