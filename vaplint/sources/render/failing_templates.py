"""Renders a chart without the parts that fail, so that a missing password does not hide the chart's gates."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cached_property

from vaplint.model.records import record
from vaplint.parse import Index
from vaplint.parse.chunks import Chunk
from vaplint.sources.deployers import DEPLOYER_KINDS
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_files import ChartFile, ChartFiles
from vaplint.sources.render.chart_gates import is_run, subcharts_of
from vaplint.sources.render.chart_helpers import helpers_of, templates_of
from vaplint.sources.render.deciding_actions import reduced_to, without_certificates
from vaplint.sources.render.stage import Stage
from vaplint.sources.render.values_read import ACTION, ALL_VALUES, values_named_by
from vaplint.sources.tools import ToolError

LEFT_OUT_MAY_MATTER = "a template that helm could not render makes a Namespace or changes the chart's values"
# helm names the template that it ran, and only then any helper in which that failed.
_TEMPLATE = re.compile(r"[^\s(/]+/((?:charts/[^/]+/)*templates/[^:]+):")
_NAMESPACE = re.compile(r"""(?m)^kind: *["']?Namespace\b""")
_CHANGE = re.compile(r"""\b(?:(?:un)?set|(?:m|mustM)erge\w*)\s+(?:\(index )?[$.\w]*(?:\.| ")Values\b\.?(\w*)""")
# helm stops at the first failure, so each failing template costs a run.
_ONE_BY_ONE, _MOST_FAILING = 8, 16


@record
class Rest:
    output: bytes
    doubt: str


@record(eq=False, kw_only=True)
class FailingTemplates:
    chart: ChartFiles
    gates: Kinds
    stage: Stage  # that of the whole chart
    wanted: Collection[ChartFile]  # the templates that may put out a gate, or else those that show a deployer
    read_as_written: Collection[str]  # the names of the files that are judged without helm
    run: Callable[[Stage], bytes]

    def rest(self, error: ToolError) -> Rest | None:
        """Returns what the other templates make, or None if no wanted template is among them."""
        cut: dict[ChartFile, str] = {}  # what is left of each template that failed
        failed: set[ChartFile] = set()
        while (named := _TEMPLATE.search(str(error))) and (failing := self._templates.get(named[1])):
            # Only the first run has the certificates, and one of those may be all that failed.
            may_lack_certificate = not failed and failing in self.wanted and self._without_certificates
            failed.add(failing)
            if len(failed) > _MOST_FAILING or cut.get(failing) == "":
                break
            if not may_lack_certificate:
                cut[failing] = "" if failing in cut else self._gates_alone(failing)
            if len(failed) > _ONE_BY_ONE:
                cut |= {file: "" for file in self._templates.values() if file not in self.wanted}
            if not any(cut.get(file, file.text) for file in self.wanted):
                break
            try:
                output = self.run(self._stage_with(cut))
            except ToolError as later:
                error = later
            else:
                return Rest(output, LEFT_OUT_MAY_MATTER if any(map(self._may_matter, cut)) else "")
        return None

    def _gates_alone(self, file: ChartFile) -> str:
        """Returns the part of a template that makes its gates, if it has one and that is not all."""
        text = reduced_to(self.gates.names, file.text) if self.gates.shown_in(file.content) else ""
        return "" if text == file.text else text

    @cached_property
    def _without_certificates(self) -> Mapping[ChartFile, str]:
        texts = {file: without_certificates(file.text) for file in templates_of(self.chart).values()}
        return {file: text for file, text in texts.items() if text != file.text}

    @cached_property
    def _templates(self) -> Mapping[str, ChartFile]:
        return {name: file for name, file in templates_of(self.chart).items() if is_run(name)}

    def _stage_with(self, cut: Mapping[ChartFile, str]) -> Stage:
        """A template stays a file for others to include. Its whole text moves to one that is only parsed."""
        files = dict(self.stage.files)
        for prefix, chart in self.chart.walk("chart/"):
            for name, file in chart.files.items():
                folder, own = posixpath.split(prefix + name)
                if file in self._without_certificates:
                    files[prefix + name] = self._without_certificates[file].encode()
                if file in cut:
                    files |= {prefix + name: cut[file].encode(), f"{folder}/_{own}.left-out": files[prefix + name]}
        return replace(self.stage, files=files | {f"chart/{name}": b"" for name in self.read_as_written})

    def _may_matter(self, file: ChartFile) -> bool:
        """A Namespace may have the label that exempts it from a gate."""
        text = helpers_of(self.chart).with_called(file.text)
        changed = _CHANGE.findall(" ".join(ACTION.findall(text)))
        return bool(_NAMESPACE.search(text)) or any(map(self._may_be_read_by_a_gate, changed))

    def _may_be_read_by_a_gate(self, key: str) -> bool:
        """The empty key stands for all the values. Those below the name of a dependency are that chart's own."""
        return not key or key in self._dependencies or not self._read_by_gates.isdisjoint([(key,), ALL_VALUES])

    @cached_property
    def _dependencies(self) -> set[str]:
        return {name for template in self._templates for name in subcharts_of(template)}

    @cached_property
    def _read_by_gates(self) -> set[tuple[str, ...]]:
        """The first key of each value that a wanted template names, itself or through a helper."""
        texts = (helpers_of(self.chart).with_called(file.text) for file in self.wanted)
        return {keys[:1] for text in texts for keys in values_named_by(text)}


def holds_deployer(chunk: Chunk) -> bool:
    """A deployer is kept apart from the other objects, since it may take its path from the values that are missing."""
    return any(DEPLOYER_KINDS.find(Index([chunk])))
