"""Compares two renderings of an object by what it does."""

from collections.abc import Iterable
from typing import Any

from vaplint.model.documents import Document
from vaplint.parse import dump_json


def differing(documents: Iterable[Document], known: Iterable[Document]) -> list[Document]:
    """Returns those that no known object equals in what it does."""
    forms = set(map(form_of, known))
    return [document for document in documents if form_of(document) not in forms]


def form_of(document: Document) -> tuple[str, ...]:
    """Two objects have one form if they differ only in their labels, annotations and certificates."""
    fields = {key: value for key, value in document.data.items() if key != "metadata"}
    return document.name, document.namespace, dump_json(_comparable(fields))


def _comparable(value: Any) -> Any:
    """Sorts the keys as kustomize does, and drops the certificate that many charts make anew each time."""
    if isinstance(value, dict):
        return {key: _comparable(value[key]) for key in sorted(value) if key != "caBundle"}
    return list(map(_comparable, value)) if isinstance(value, list) else value
