"""The label selectors by which a deployer chooses among objects."""

from collections.abc import Iterator
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.matching import Requirement
from vaplint.model.releases import as_text


def requirements(selector: Any) -> Iterator[Requirement]:
    labels, terms = dig(selector, "matchLabels"), dig(selector, "matchExpressions")
    for key, value in labels.items() if isinstance(labels, dict) else ():
        yield Requirement(str(key), "In", (as_text(value),))
    for term in terms if isinstance(terms, list) else ():
        values = dig(term, "values")
        texts = tuple(map(as_text, values)) if isinstance(values, list) else ()
        yield Requirement(as_text(dig(term, "key")), as_text(dig(term, "operator")), texts)


def is_met(term: Requirement, value: str | None) -> bool:
    if term.operator in ("In", "NotIn"):
        return (value in term.values) == (term.operator == "In")
    return (value is not None) == (term.operator == "Exists")
