"""Finds the actions of a template that have a part in its objects of some kinds."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise

from vaplint.sources.go_actions import LITERAL
from vaplint.sources.render.template_blocks import Block, blocks_in
from vaplint.sources.render.values_read import ACTION, ASSIGNED, VARIABLE

_SEPARATOR = re.compile(r"(?m)^---")
_KIND = re.compile(r"(?m)^kind:(.*)")
_PLAIN_KIND = re.compile(r"""\s*["']?(\w+)["']?\s*""")
# What is printed at the start of a line without an indent may be further objects.
_PRINTS_OBJECTS = re.compile(r"(?m)^\{\{-? *(?:include|template|tpl|toYaml|[.$(])(?!.*(?:indent [1-9]|= ))")
_CONTROL = r"(?:if|else|with|range|end)\b"
# No verdict depends on a webhook's certificate.
_CERTIFICATE = re.compile(rf"""caBundle: *["']?\{{\{{(?!-? *{_CONTROL})[^{{}}\n]*\}}\}}["']?(?= *\r?\n)""")
_COMMENT = r"\{\{-? */\*.*?\*/ *-?\}\}"
_PIECE = re.compile(rf"{_COMMENT}|{_CERTIFICATE.pattern}|{ACTION.pattern}|\S[^{{\n]*", re.DOTALL)
_SILENT = re.compile(rf"---|#|caBundle: *.?\{{\{{|\{{\{{-?\s*(?:/\*|{_CONTROL}|\$\w+ *:?=)")
_AFFECTS_ALL = re.compile(r"\$_ *:?=|(?<![.$\w])(?:set|unset|(?:merge|mustMerge)(?:Overwrite)?|break|continue)\b")


@lru_cache(maxsize=1024)
def deciding_actions(kind: str, template: str) -> str:
    """Returns those that print a part of such an object, the conditions around its parts, and what those depend on."""
    starts = _deciding([kind], template)
    return " ".join(action[0] for action in ACTION.finditer(template) if action.start() in starts)


def reduced_to(kinds: Collection[str], template: str) -> str:
    """Returns a template that makes only the objects of these kinds, less their certificates, and defines no helper."""
    helpers = [range(block.start, block.end + 1) for block in blocks_in(template) if block.name]
    starts = {start for start in _deciding(kinds, template) if not any(start in helper for helper in helpers)}

    def kept(piece: re.Match[str]) -> str:
        text = piece[0]
        if piece.start() in starts or text.startswith(("---", "#")):
            return text
        # An empty action stands in for the piece, so that the same white space is trimmed around it.
        return "{{" + "-" * text.startswith("{{-") + ' "" ' + "-" * text.endswith("-}}") + "}}"

    return without_certificates(_PIECE.sub(kept, template))


def without_certificates(template: str) -> str:
    return _CERTIFICATE.sub('caBundle: ""', template)


def _deciding(kinds: Collection[str], template: str) -> set[int]:
    """Returns where each text and each action starts that has a part in the objects of these kinds."""
    actions = {action.start(): action[0] for action in ACTION.finditer(template)}
    blocks = list(blocks_in(template))
    starts = set(_printing(kinds, template))
    starts.update(start for start, text in actions.items() if _AFFECTS_ALL.search(re.sub(LITERAL, "", text)))
    while True:
        in_order = sorted(starts)
        around = (block for block in blocks if _holds_any(block, in_order))
        starts.update(start for block in around for start in (block.start, *block.branches, block.end))
        variables = set(VARIABLE.findall(" ".join(text for start, text in actions.items() if start in starts)))
        assignments = {start for start, text in actions.items() if variables.intersection(ASSIGNED.findall(text))}
        if assignments <= starts:
            return starts
        starts |= assignments


def _printing(kinds: Collection[str], template: str) -> Iterator[int]:
    edges = [0, *(separator.start() for separator in _SEPARATOR.finditer(template)), len(template)]
    documents = [(start, end) for start, end in pairwise(edges) if _may_print(kinds, template[start:end])]
    # A helper may print a field that is named `kind`.
    for start, end in documents or [(0, len(template))]:
        yield from (piece.start() for piece in _PIECE.finditer(template, start, end) if not _SILENT.match(piece[0]))


def _may_print(kinds: Collection[str], document: str) -> bool:
    """`document` is the text between two separators."""
    stated = [_PLAIN_KIND.fullmatch(text) for text in _KIND.findall(document)]
    is_another = stated and all(own and own[1] not in kinds and not own[1].endswith("List") for own in stated)
    return not is_another or _PRINTS_OBJECTS.search(document) is not None


def _holds_any(block: Block, in_order: list[int]) -> bool:
    return bisect_left(in_order, block.start) < bisect_left(in_order, block.end)
