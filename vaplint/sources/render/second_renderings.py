"""Renders a chart again as an upgrade, or with further APIs, and finds the objects that then differ."""

from collections.abc import Callable, Mapping
from functools import cached_property

from vaplint.model.documents import Document
from vaplint.model.records import record
from vaplint.parse import Index
from vaplint.sources.apply import Chart
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_files import ChartFile, ChartFiles
from vaplint.sources.render.forms import differing
from vaplint.sources.render.held_back import may_use, templates_making
from vaplint.sources.tools import ToolError

_UPGRADE_WORDS = ("IsUpgrade", "IsInstall")
_ON_UPGRADE = "the chart makes it only when helm upgrades its release"
_WITH_API = "the chart makes it only if the cluster serves an API that is not in the input"


@record(eq=False, kw_only=True)
class SecondRenderings:
    source: Chart
    chart: ChartFiles
    gates: Kinds
    gate_files: Mapping[str, ChartFile]
    values_text: bytes
    unknown_apis: frozenset[str]  # the chart asks for them, and the input does not show them
    first: Index  # the objects of an install
    output: Callable[[frozenset[str], bool], bytes]  # runs helm with further APIs, or as an upgrade
    objects: Callable[[bytes, str], Index]  # reads an output, and gives its objects a doubt

    def after_an_upgrade(self) -> list[Document]:
        """Returns the gates and deployers that an upgrade adds or changes. Raises ToolError."""
        if self.source.only_templates or not self._may_change_on_upgrade():
            return []
        objects = self.objects(self.output(frozenset(), True), "" if self.source.has_deployer else _ON_UPGRADE)
        kinds = self.gates | FOLLOWED_KINDS
        return differing(kinds.find(objects), kinds.find(self.first))

    def with_unknown_apis(self) -> list[Document]:
        """Returns the gates that the chart adds or changes if the cluster serves the unknown APIs."""
        objects = self.objects(self.output_with_all_apis, _WITH_API)
        return differing(self.gates.find(objects), self.gates.find(self.first))

    @cached_property
    def output_with_all_apis(self) -> bytes:
        """It is empty if the cluster is known to serve all that the chart asks for."""
        try:
            return self.output(self.unknown_apis, False) if self.unknown_apis else b""
        except ToolError:
            return b""  # the chart cannot be installed on such a cluster

    def _may_change_on_upgrade(self) -> bool:
        """With `tpl`, a manifest in a value is a template too."""
        in_values = (self.values_text, self.chart.default_values)
        if any(word.encode() in text for word in _UPGRADE_WORDS for text in in_values):
            return True
        files = {**self.gate_files, **templates_making(FOLLOWED_KINDS, self.chart)}
        return bool(files) and may_use(_UPGRADE_WORDS, files, self.chart)
