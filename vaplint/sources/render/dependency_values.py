"""How helm passes values down to a chart's dependencies, and which of those it leaves out."""

from collections.abc import Iterator, Sequence

from vaplint.model.documents import Place, items_at, text_at
from vaplint.model.locations import Keys
from vaplint.model.matching import is_unknown_value
from vaplint.model.records import record
from vaplint.model.releases import ValuesLayer, merged_value
from vaplint.sources.render.chart_files import ChartFiles


@record
class ChartValues:
    """The values of one chart in a release, with its own defaults."""

    chart: ChartFiles
    layers: tuple[ValuesLayer, ...]
    tag_layers: tuple[ValuesLayer, ...]  # the tags of the top chart switch dependencies at any depth

    @staticmethod
    def of(chart: ChartFiles, given: Sequence[ValuesLayer]) -> "ChartValues":
        layers = (*_defaults(chart), *given)
        return ChartValues(chart, layers, layers)

    def given_to(self, key: str) -> tuple[ValuesLayer, ...]:
        """Returns what the dependency with this name or alias gets. A parent's `global` wins over all its own."""
        return (*_below(self.layers, key), *_globals_in(self.layers))

    def of_subchart(self, subchart: ChartFiles, key: str) -> "ChartValues":
        own = _defaults(subchart)
        return ChartValues(subchart, (*own, *self.given_to(key)), (*own, *self.tag_layers))

    def switch_of(self, entry: Place) -> object:
        """Returns whether a dependency is on, or the variable that decides it.

        The first condition that is set decides. With none, the dependency is off when all its tags are.
        """
        # A condition may name one of the dependency's own defaults.
        subchart = self.chart.subcharts.get(text_at(entry, "name"))
        own = [ValuesLayer({key_of(entry): layer.values}, layer.place) for layer in _defaults(subchart)]
        for keys in conditions_of(entry):
            if isinstance(switch := merged_value((*own, *self.layers), *keys), bool) or is_unknown_value(switch):
                return switch
        tags = [merged_value(self.tag_layers, *keys) for keys in tags_of(entry)]
        return True in tags or next(filter(is_unknown_value, tags), False not in tags)

    def enabled_subcharts(self) -> Iterator[ChartFiles]:
        """Yields the charts below this one that helm renders."""
        for name, subchart in self.chart.subcharts.items():
            entries = [entry for entry in self.chart.dependencies if text_at(entry, "name") == name]
            for key in [key_of(entry) for entry in entries if self.switch_of(entry)] if entries else [name]:
                yield subchart
                yield from self.of_subchart(subchart, key).enabled_subcharts()


def key_of(entry: Place) -> str:
    """Returns the key below which a dependency's values stand."""
    return text_at(entry, "alias") or text_at(entry, "name")


def conditions_of(entry: Place) -> list[Keys]:
    """Returns the keys of the values that a dependency's `condition` names."""
    return [tuple(condition.strip().split(".")) for condition in text_at(entry, "condition").split(",") if condition]


def tags_of(entry: Place) -> list[Keys]:
    return [("tags", text_at(tag)) for tag in items_at(entry, "tags")]


def _defaults(chart: ChartFiles | None) -> list[ValuesLayer]:
    return [ValuesLayer(chart.defaults.data, Place(chart.defaults))] if chart and chart.defaults else []


def _globals_in(layers: Sequence[ValuesLayer]) -> Iterator[ValuesLayer]:
    """Unlike other values, these keep their key on the way down."""
    for layer in _below(layers, "global"):
        if layer.unknown is None:
            yield ValuesLayer({"global": layer.values}, layer.place.parent())
        else:
            yield ValuesLayer({}, layer.place, unknown=("global", *layer.unknown))


def _below(layers: Sequence[ValuesLayer], key: str) -> Iterator[ValuesLayer]:
    for layer in layers:
        if layer.unknown is not None and layer.unknown[:1] in ((), (key,)):
            yield ValuesLayer({}, layer.place, unknown=layer.unknown[1:])
        if isinstance(layer.values.get(key), dict):
            yield ValuesLayer(layer.values[key], layer.place.at(key))
