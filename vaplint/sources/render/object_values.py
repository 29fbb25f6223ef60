"""Finds the values of a release on which one object of its chart can depend."""

from collections.abc import Iterator
from functools import lru_cache

from vaplint.model.documents import text_at
from vaplint.model.locations import Keys
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_gates import subcharts_of
from vaplint.sources.render.chart_helpers import CALL, Helpers, helpers_of
from vaplint.sources.render.deciding_actions import deciding_actions
from vaplint.sources.render.dependency_values import conditions_of, key_of, tags_of
from vaplint.sources.render.values_read import ALL_VALUES, values_read_by, without_naming_helpers


def values_behind(kind: str, name: str, template: str, chart: ChartFiles) -> Iterator[Keys]:
    """Yields the keys of each value, as the release gives it. `name` is the template's, as helm prints it."""
    subcharts = subcharts_of(name)
    for keys in _read_for(kind, template, helpers_of(chart)):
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


@lru_cache(maxsize=1024)  # a template may have many objects, and its chart many releases
def _read_for(kind: str, template: str, helpers: Helpers) -> frozenset[Keys]:
    """Returns the keys that the template reads for its objects of this kind, itself or through a helper."""
    texts, found = [template], set[Keys]()
    for text in texts:
        actions = without_naming_helpers(deciding_actions(kind, text))
        texts += {helpers.text_of(name) for name in CALL.findall(actions)}.difference(texts)
        # A helper that gets a subchart as its context knows the values by other keys.
        found |= {ALL_VALUES} if "Subcharts" in actions else values_read_by(CALL.sub("", actions))
    return frozenset(found)
