"""Finds the actions of a template that have a part in its objects of one kind."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from vaplint.sources.render.template_blocks import Block, blocks_in
from vaplint.sources.render.values_read import ACTION, ASSIGNED, VARIABLE

_SEPARATOR = re.compile(r"(?m)^---")
_KIND = re.compile(r"(?m)^kind:(.*)")
_PLAIN_KIND = re.compile(r"""\s*["']?(\w+)["']?\s*""")
# What is printed at the start of a line without an indent may be further objects.
_PRINTS_OBJECTS = re.compile(r"(?m)^\{\{-? *(?:include|template|tpl|toYaml|[.$(])(?!.*(?:indent [1-9]|= ))")
_CERTIFICATE = r"""caBundle: *["']?\{\{[^{}\n]*\}\}["']?"""  # no verdict depends on it
_PIECE = re.compile(rf"\{{\{{-? */\*.*?\*/ *-?\}}\}}|{_CERTIFICATE}|{ACTION.pattern}|\S[^{{\n]*", re.DOTALL)
_SILENT = re.compile(rf"---|#|{_CERTIFICATE}|\{{\{{-?\s*(?:/\*|(?:if|else|with|range|end|fail)\b|\$\w+ *:?=)")
_AFFECTS_ALL = re.compile(r"""\$_ *:?=|(?<![.$"\w])(?:set|unset|(?:merge|mustMerge)(?:Overwrite)?|break|continue)\b""")


@lru_cache(maxsize=1024)
def deciding_actions(kind: str, template: str) -> str:
    """Returns those that print a part of such an object, the conditions around its parts, and what those depend on."""
    actions = {action.start(): action[0] for action in ACTION.finditer(template)}
    blocks = list(blocks_in(template))
    starts = {*_printing(kind, template), *(start for start, text in actions.items() if _AFFECTS_ALL.search(text))}
    while True:
        in_order = sorted(starts)
        around = (block for block in blocks if _holds_any(block, in_order))
        starts.update(start for block in around for start in (block.start, *block.branches))
        kept = " ".join(text for start, text in actions.items() if start in starts)
        variables = set(VARIABLE.findall(kept))
        assignments = {start for start, text in actions.items() if variables.intersection(ASSIGNED.findall(text))}
        if assignments <= starts:
            return kept
        starts |= assignments


def _printing(kind: str, template: str) -> Iterator[int]:
    """Yields where each text and each action starts that may be printed into an object of this kind."""
    edges = [0, *(separator.start() for separator in _SEPARATOR.finditer(template)), len(template)]
    documents = [(start, end) for start, end in pairwise(edges) if _may_print(kind, template[start:end])]
    # A helper may print a field that is named `kind`.
    for start, end in documents or [(0, len(template))]:
        yield from (piece.start() for piece in _PIECE.finditer(template, start, end) if not _SILENT.match(piece[0]))


def _may_print(kind: str, document: str) -> bool:
    """`document` is the text between two separators."""
    stated = [_PLAIN_KIND.fullmatch(text) for text in _KIND.findall(document)]
    is_another = stated and all(own and own[1] != kind and not own[1].endswith("List") for own in stated)
    return not is_another or _PRINTS_OBJECTS.search(document) is not None


def _holds_any(block: Block, in_order: list[int]) -> bool:
    return bisect_left(in_order, block.start) < bisect_left(in_order, block.end)
