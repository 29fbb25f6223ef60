"""Finds the values of a release on which one object of its chart can depend."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from vaplint.model.documents import text_at
from vaplint.model.locations import Keys
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_gates import subcharts_of
from vaplint.sources.render.dependency_values import conditions_of, key_of, tags_of
from vaplint.sources.render.template_blocks import blocks_in
from vaplint.sources.render.values_read import ACTION, ASSIGNED, VARIABLE, values_read_by

_SEPARATOR = re.compile(r"^---", re.MULTILINE)
_KIND = re.compile(r"^kind:(.*)", re.MULTILINE)
_PLAIN_KIND = re.compile(r"""\s*["']?(\w+)["']?\s*""")
# What is printed at the start of a line without an indent may be further objects.
_PRINTS_OBJECTS = re.compile(r"(?m)^\{\{-? *(?:include|template|tpl|toYaml|[.$(])(?!.*(?:indent [1-9]|= ))")
_AFFECTS_ALL = re.compile(r"""(?<![.$"\w])(?:set|unset|(?:merge|mustMerge)(?:Overwrite)?|break|continue)\b""")

_Span = tuple[int, int]


def values_behind(kind: str, name: str, template: str, chart: ChartFiles) -> Iterator[Keys]:
    """Yields the keys of each value, as the release gives it. `name` is the template's, as helm prints it."""
    subcharts = subcharts_of(name)
    for keys in values_read_by(_actions_behind(kind, template)):
        yield from _from_the_top(subcharts, keys)
    for depth, key in enumerate(subcharts):
        entries = [entry for entry in chart.dependencies if key_of(entry) == key]
        for entry in entries:
            yield from tags_of(entry)
            for keys in conditions_of(entry):
                yield from _from_the_top(subcharts[:depth], keys)
        chart = chart.subcharts.get(text_at(entries[0], "name") if entries else key, chart)


def _from_the_top(subcharts: Keys, keys: Keys) -> Iterator[Keys]:
    """Yields each place at which a release can set what a subchart knows by these keys."""
    yield (*subcharts, *keys)
    if keys[:1] in ((), ("global",)):
        yield from ((*subcharts[:depth], "global", *keys[1:]) for depth in range(len(subcharts)))


@lru_cache(maxsize=256)
def _actions_behind(kind: str, template: str) -> str:
    """Returns the actions in the YAML documents that may be of this kind, and those on which they depend."""
    edges = [0, *(separator.start() for separator in _SEPARATOR.finditer(template)), len(template)]
    documents = [(start, end) for start, end in pairwise(edges) if _may_print(kind, template[start:end])]
    if not documents:
        return template
    actions = {action.span(): action[0] for action in ACTION.finditer(template)}
    spans = {*documents, *(span for span, text in actions.items() if _AFFECTS_ALL.search(text))}
    blocks = list(blocks_in(template))
    while True:
        around = (block for block in blocks if _overlaps((block.start, block.end), spans))
        conditions = {start for block in around for start in (block.start, *block.branches)}
        kept = " ".join(text for span, text in actions.items() if span[0] in conditions or _overlaps(span, spans))
        variables = set(VARIABLE.findall(kept))
        assignments = {span for span, text in actions.items() if variables.intersection(ASSIGNED.findall(text))}
        if assignments <= spans:
            return kept
        spans |= assignments


def _may_print(kind: str, document: str) -> bool:
    """`document` is the text between two separators."""
    stated = [_PLAIN_KIND.fullmatch(text) for text in _KIND.findall(document)]
    is_another = stated and all(own and own[1] != kind and not own[1].endswith("List") for own in stated)
    return not is_another or _PRINTS_OBJECTS.search(document) is not None


def _overlaps(span: _Span, others: set[_Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
