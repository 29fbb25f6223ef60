"""Finds the objects that one rendering of a chart has and another lacks."""

from collections.abc import Iterable
from typing import Any

from vaplint.model.documents import Document
from vaplint.parse import dump_json


def differing(documents: Iterable[Document], known: Iterable[Document]) -> list[Document]:
    """Returns those that no known object equals in what it does."""
    marks = set(map(_mark, known))
    return [document for document in documents if _mark(document) not in marks]


def _mark(document: Document) -> tuple[str, ...]:
    fields = {key: value for key, value in document.data.items() if key != "metadata"}
    return document.name, document.namespace, dump_json(_without_certificates(fields))


def _without_certificates(value: Any) -> Any:
    """Many charts make a new one each time that they are rendered."""
    if isinstance(value, dict):
        return {key: _without_certificates(item) for key, item in value.items() if key != "caBundle"}
    return list(map(_without_certificates, value)) if isinstance(value, list) else value
