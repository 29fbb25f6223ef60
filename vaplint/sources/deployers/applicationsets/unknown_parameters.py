"""Stands in for the parameters of a generator that asks a service or reads another repository."""

import re
from collections.abc import Iterator
from typing import Any

from vaplint.sources.deployers.applicationsets.clusters import Unknowns
from vaplint.sources.deployers.applicationsets.templates import ACTION, Parameters, texts_in

SERVICE_GENERATORS = ("plugin", "pullRequest", "scmProvider", "clusterDecisionResource")
_PLAIN_NAME = re.compile(r"\{\{\s*(\w[\w./-]*)\s*\}\}")
_GO_NAME = re.compile(
    r"""\bindex \s+ \$?(?P<holder>\.[\w.]*) \s+ "(?P<key>[^"]+)"
    | "(?:\\.|[^"\\])*" | `[^`]*`  # a string names nothing
    | (?<![\w)])(?P<fields>(?:\.[A-Za-z_]\w*)+)
    """,
    re.VERBOSE,
)


def names_in(value: Any, *, is_go: bool) -> Iterator[tuple[str, ...]]:
    """Yields the keys of each parameter that the templates in a value read."""
    for action in (action for text in texts_in(value) for action in ACTION.findall(text)):
        if not is_go:
            yield from ((name,) for name in _PLAIN_NAME.findall(action))
            continue
        for match in _GO_NAME.finditer(action):
            if keys := tuple(filter(None, (*(match["fields"] or match["holder"] or "").split("."), match["key"]))):
                yield keys


def unknown_parameters(spec: Any, unknowns: Unknowns, *, is_go: bool) -> Parameters:
    """Returns a mark for each parameter that an ApplicationSet reads. One whose fields it reads is a mapping."""
    parameters: dict[str, Any] = {}
    for keys in sorted(set(names_in(spec, is_go=is_go)), reverse=True):
        holder = parameters
        for key in keys[:-1]:
            holder = holder.setdefault(key, {})
        holder.setdefault(keys[-1], unknowns.mark(".".join(keys)))
    return parameters
