"""Traces each object that helm prints back to the template or the values in which it is written."""

import re
from collections.abc import Mapping
from functools import cached_property

from vaplint.model.documents import Document, Place
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease
from vaplint.parse import FileOrigin
from vaplint.sources.render.chart_files import ChartFile, ChartFiles
from vaplint.sources.render.chart_gates import named_files, subcharts_of
from vaplint.sources.render.dependency_values import ChartValues
from vaplint.sources.render.origins import DerivedOrigin, HelmOrigin, KustomizeOrigin, PulledOrigin
from vaplint.sources.setup import Setup
from vaplint.sources.wrapped import place_among

VALUES_UNKNOWN = "some of the chart's values could not be read"
_SOURCE = re.compile(rb"# Source: [^/\n]+/([^\r\n]+)")


@record(eq=False, kw_only=True)
class Tracer:
    release: ChartRelease
    chart: ChartFiles
    is_pulled: bool
    values_hold_gate: bool
    setup: Setup

    def traced(self, rendered: Document, doubt: str) -> Document:
        """Returns the object with the way back to where it is written."""
        origin, release = rendered.origin, self.release
        file = None
        if isinstance(origin, FileOrigin):
            content = origin.chunk.source.content
            source = _SOURCE.match(content, max(content.rfind(b"# Source: ", 0, origin.chunk.end), 0))
            name = source[1].decode(errors="replace") if source else ""
            file = self._by_name.get(name)
        if not release.values_complete and (file is None or self._may_depend_on_unknown(rendered.kind, name, file)):
            doubt = doubt or VALUES_UNKNOWN
        if held := self._place_in_values(rendered):
            return Document(rendered.data, DerivedOrigin(held, "helm"), doubt=doubt or release.doubt)
        if file is None or (file.is_packed and not file.named_at):
            place = release.values_place if release.values_place.document.data else Place(self.chart.definition)
            return Document(rendered.data, KustomizeOrigin(rendered.data, place, place, "helm"), doubt=doubt)
        values = release.values_place
        if not values.document.data and not release.layers and self.chart.defaults and not self.is_pulled:
            values = Place(self.chart.defaults)
        subcharts = subcharts_of(name)
        own = HelmOrigin(rendered, self.shown(name, file), file.text, values, release.layers, subcharts, file.as_saved)
        traced = PulledOrigin(own, file.named_at) if file.named_at else own
        return Document(rendered.data, traced, doubt=doubt or release.doubt)

    def shown(self, name: str, file: ChartFile) -> str:
        return name if file.named_at else self.setup.files.show(file.path)

    @cached_property
    def _by_name(self) -> Mapping[str, ChartFile]:
        """The chart's files, by the names that helm prints for them."""
        return dict(named_files(self.chart, ""))

    def _place_in_values(self, rendered: Document) -> Place | None:
        """A template that prints whole manifests has no line of theirs. It may have a suppression for them, though."""
        gates, given = self.setup.gates, self.release.layers
        if not self.values_hold_gate or not gates.has(rendered.group, rendered.kind) or rendered.origin.comments():
            return None
        layers = given if self.is_pulled else ChartValues.of(self.chart, given).layers
        return place_among(reversed(layers), rendered, gates)

    def _may_depend_on_unknown(self, kind: str, name: str, file: ChartFile) -> bool:
        from vaplint.sources.render.object_values import values_behind

        return not all(self.release.is_known(*keys) for keys in values_behind(kind, name, file.text, self.chart))


def templates_in(output: bytes) -> set[str]:
    """Returns the names of the templates of which helm made something."""
    return {name.decode(errors="replace") for name in _SOURCE.findall(output)}
