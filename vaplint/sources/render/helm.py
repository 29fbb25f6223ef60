"""Renders a chart with the real helm."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import filterfalse

from vaplint.model.documents import Place
from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.parse import Index, open_source
from vaplint.parse.clues import text_of
from vaplint.parse.escapes import with_escapes_resolved
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.kinds import NOTHING
from vaplint.sources.render.chart_apis import asked_apis
from vaplint.sources.render.chart_emits import emits_of
from vaplint.sources.render.chart_files import ChartFile, ChartFiles, is_crd_file
from vaplint.sources.render.chart_folder import rendered_paths
from vaplint.sources.render.chart_gates import gate_files, is_parsed, is_put_out_itself
from vaplint.sources.render.chart_helpers import templates_of
from vaplint.sources.render.held_back import HeldBack, may_use, templates_making
from vaplint.sources.render.helm_command import helm_stage
from vaplint.sources.render.helm_tracing import Tracer, templates_in
from vaplint.sources.render.job import Capabilities, Job, Rendered
from vaplint.sources.render.origins import HelmOrigin, PulledOrigin
from vaplint.sources.render.release_places import places_of
from vaplint.sources.render.second_renderings import SecondRenderings
from vaplint.sources.render.stage import Runner, Stage
from vaplint.sources.setup import Setup
from vaplint.sources.tools import ToolError, ToolMissing
from vaplint.sources.walk import CHART_NAME

_DEFAULTS_FAIL = "helm cannot render the chart without one of its values files"


@record(eq=False)
class Template:
    source: Chart
    chart: ChartFiles
    setup: Setup
    runner: Runner

    def job(self) -> Job:
        release, chart = self.source.release, self.chart
        key = ("helm", self.source.path, release.chart, release.repository, release.version, release.name,
               release.namespace, release.doubt, self._values_text, self._pulled, self.source.has_deployer,
               *self._settings)  # fmt: skip
        is_library = chart.is_library
        return Job(
            key=key,
            variant=places_of(release),
            render=(lambda _: Rendered(switched_off=self._own_gate_paths)) if is_library else self._render,
            runs_tool=not is_library,
            emits=NOTHING if is_library else chart.emits | emits_of(self._searchable_values),
            paths=rendered_paths(chart, self.setup),
            gate_files=frozenset(file.path for file in self._gate_files.values() if not file.named_at),
            shows_gate=self._shows_gate,
            asks_version=b"Capabilities" in chart.text or b"Capabilities" in self._values_text,
            asks_apis=self._asked_apis,
            applies=self._dependencies(),
            unread=tuple(chart.unread),
        )

    def _dependencies(self) -> tuple[Apply, ...]:
        if self.chart.is_library or not (self.chart.dependencies or self.chart.subcharts):
            return ()
        from vaplint.sources.render.dependencies import remote_dependencies

        return tuple(remote_dependencies(self.chart, self.source, self.setup))

    @property
    def _pulled(self) -> object:
        """Tells apart two downloads, and two lines that name one."""
        file = self.chart.files[CHART_NAME]
        return (file.path, file.named_at.locate()) if file.named_at else None

    @property
    def _settings(self) -> tuple[object, ...]:
        layers = self.source.release.layers
        places = tuple((layer.flag, layer.unknown, layer.place.locate()) for layer in layers)
        return (
            self.source.kubernetes_version,
            self.source.api_versions,
            self.source.skip_crds,
            self.source.only_templates,
            self.source.has_variants,
            places,
        )

    @cached_property
    def _values_text(self) -> bytes:
        return json.dumps([layer.values for layer in self.source.release.layers]).encode()

    @cached_property
    def _searchable_values(self) -> bytes:
        """A value may be the text of a manifest, whose own escapes JSON would hide."""
        if b"\\\\" not in self._values_text:
            return self._values_text
        texts = text_of([layer.values for layer in self.source.release.layers]).encode(errors="replace")
        return b"\n".join((self._values_text, with_escapes_resolved(texts)))

    @cached_property
    def _values_show_gate(self) -> bool:
        return self.setup.gates.shown_in(self._searchable_values)

    @cached_property
    def _values_hold_gate(self) -> bool:
        """The chart's defaults count here too."""
        return self._values_show_gate or self.setup.gates.shown_in(self.chart.default_values)

    @cached_property
    def _asked_apis(self) -> frozenset[str]:
        return asked_apis(self.chart, self._values_text)

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(
            release=self.source.release,
            chart=self.chart,
            is_pulled=bool(self._pulled),
            values_hold_gate=self._values_hold_gate,
            setup=self.setup,
        )

    @cached_property
    def _gate_files(self) -> Mapping[str, ChartFile]:
        own = gate_files(self.chart, self.setup.gates)
        if not self.chart.reads.is_computed:
            return own
        may_read = self.chart.reads.with_names_in(self._values_text)
        named = ((name, file) for name, file in self.chart.files.items() if may_read(name))
        return own | {name: file for name, file in named if self.setup.gates.shown_in(file.searchable(name))}

    @cached_property
    def _shows_gate(self) -> bool:
        return bool(self._gate_files) or self._values_show_gate

    def _render(self, capabilities: Capabilities) -> Rendered:
        served = capabilities.api_versions.union(self.source.api_versions)
        try:
            output = self.runner.run(self._stage(capabilities, served))
        except ToolError as error:
            return self._after_failure(error, capabilities, served)
        objects = self._objects(output, "")
        deployers = templates_making(FOLLOWED_KINDS, self.chart)
        printed = templates_in(output) if self._gate_files or deployers else set()
        held_back = HeldBack(self.chart, printed, self.source.only_templates, self.setup)
        second = self._second_renderings(capabilities, served, objects)
        with_all_apis = second.output_with_all_apis if deployers.keys() - printed else b""
        unread = (*held_back.gates(self._gate_files), *held_back.deployers(deployers, templates_in(with_all_apis)))
        try:
            extra = tuple(second.after_an_upgrade())
        except ToolError as error:
            extra, unread = (), (*unread, self._upgrade_failure(error))
        if second.unknown_apis and self._may_hold_back_a_gate(objects):
            extra += tuple(second.with_unknown_apis())
        if extra:
            return Rendered(Index.of([objects, Index(documents=extra)]), unread, output, unprinted=extra)
        is_certain = self.source.release.values_complete and not any(entry.shows_gate for entry in unread)
        return Rendered(objects, unread, output, self._switched_off(printed, output) if is_certain else frozenset())

    @property
    def _own_gate_paths(self) -> frozenset[str]:
        return frozenset(file.path for file in self._gate_files.values() if file.is_editable)

    def _switched_off(self, printed: set[str], output: bytes) -> frozenset[str]:
        """A dependency's file has a name for each alias, and one of them may be printed.

        Any template may print the gate of a helper or a data file, so those count only if none shows a gate.
        """
        if not self._gate_files:
            return frozenset()
        has_gate = self.setup.gates.shown_in(with_escapes_resolved(output))
        files = self._gate_files.items()
        on = (file.path for name, file in files if name in printed or (has_gate and not is_put_out_itself(name, file)))
        return self._own_gate_paths.difference(on)

    def _objects(self, output: bytes, doubt: str) -> Index:
        return open_source(
            self._place.locate().path,
            output,
            "helm",
            exhaustive=self.setup.options.exhaustive,
            finish=lambda document: self._tracer.traced(document, doubt),
        )

    def _second_renderings(self, capabilities: Capabilities, served: frozenset[str], first: Index) -> SecondRenderings:
        def output(apis: frozenset[str], is_upgrade: bool) -> bytes:
            return self.runner.run(self._stage(capabilities, served | apis, is_upgrade=is_upgrade))

        return SecondRenderings(
            source=self.source,
            chart=self.chart,
            gates=self.setup.gates,
            gate_files=self._gate_files,
            values_text=self._values_text,
            unknown_apis=self._asked_apis - served,
            first=first,
            output=output,
            objects=self._objects,
        )

    def _may_hold_back_a_gate(self, found: Index) -> bool:
        """Says whether the values hold a gate, or a template that shows one asks for an API or has put out none."""
        gates = self.setup.gates
        if self._values_hold_gate:
            return True
        if not self._gate_files:
            return False
        if may_use(("APIVersions",), self._gate_files, self.chart):
            return True
        origins = (document.origin for document in gates.find(found))
        templates = (origin.chart if isinstance(origin, PulledOrigin) else origin for origin in origins)
        rendered = {origin.path for origin in templates if isinstance(origin, HelmOrigin)}
        return any(self._tracer.shown(name, file) not in rendered for name, file in self._gate_files.items())

    def _stage(self, capabilities: Capabilities, served: frozenset[str], *, is_upgrade: bool = False) -> Stage:
        needed = self.chart.staged if self.setup.options.exhaustive else self.chart.needed_with(self._values_text)
        return helm_stage(self.source, needed, capabilities, served, is_upgrade=is_upgrade)

    @property
    def _place(self) -> Place:
        return Place(self.chart.definition)

    def _after_failure(self, error: ToolError, capabilities: Capabilities, served: frozenset[str]) -> Rendered:
        from vaplint.sources.render.failing_templates import FailingTemplates, holds_deployer

        failure = self._failure(error, capabilities)
        as_written = Index.of([self.setup.files.index(file.path) for file in self._without_actions.values()])
        wanted = self._templates_with_gates or set(templates_making(FOLLOWED_KINDS, self.chart).values())
        if failure.broken or not wanted:
            return Rendered(as_written, (failure,))
        templates = FailingTemplates(
            chart=self.chart,
            gates=self.setup.gates,
            stage=self._stage(capabilities, served),
            wanted=wanted,
            read_as_written=self._without_actions,
            run=self.runner.run,
        )

        @cache
        def made_by_the_rest() -> Index | None:
            if not (rest := templates.rest(error)):
                return None
            return self._objects(rest.output, _DEFAULTS_FAIL if self.source.has_variants else rest.doubt)

        def deployers() -> Index:
            made = made_by_the_rest()
            return Index() if made is None else Index(filter(holds_deployer, made.chunks))

        if not self._templates_with_gates or (made := made_by_the_rest()) is None:
            return Rendered(as_written, (failure,), tentative=deployers)
        failure = replace(failure, reason=f"{failure.reason}; only the parts that do not fail were judged")
        objects = Index(filterfalse(holds_deployer, made.chunks))
        return Rendered(Index.of([as_written, objects]), (failure,), tentative=deployers)

    @cached_property
    def _templates_with_gates(self) -> set[ChartFile]:
        """Any template may put out a gate that stands in the values, and any that reads files one in a data file."""
        templates = templates_of(self.chart)
        if self._values_hold_gate:
            return set(templates.values())
        is_in_data = any(not is_crd_file(name) and not is_parsed(name) for name in self._gate_files)
        readers = (
            file for name, file in templates.items() if is_in_data and may_use(("Files",), {name: file}, self.chart)
        )
        return {*templates_making(self.setup.gates, self.chart).values(), *readers}

    def _failure(self, error: ToolError, capabilities: Capabilities) -> Unread:
        from vaplint.sources.render.merge_conflicts import first_conflict

        missing = isinstance(error, ToolMissing)
        if self._shows_gate and not missing and (conflict := first_conflict(self.chart, self.setup.files)):
            return Unread(conflict, "the chart was not rendered, since this template has a merge conflict", broken=True)
        return Unread(
            self._place.locate(),
            f"the chart was not rendered: {error}",
            broken=self._shows_gate and not missing and not self._pulled and self._has_syntax_error(capabilities),
            advice="install helm" if missing else "render it with its values, and check that",
            shows_gate=self._shows_gate,
        )

    def _upgrade_failure(self, error: ToolError) -> Unread:
        """An upgrade may need what the release has put into the cluster, such as a password."""
        reason = f"the chart was rendered only as an install, and not as an upgrade: {error}"
        advice = "check the cluster with --cluster"
        return Unread(self._place.locate(), reason, advice=advice, shows_gate=self._shows_gate)

    def _has_syntax_error(self, capabilities: Capabilities) -> bool:
        """helm parses a template whose name starts with an underscore, and does not run it."""
        stage = replace(self, source=replace(self.source, release=replace(self.source.release, layers=())))._stage(
            capabilities, frozenset()
        )
        files = {"chart/Chart.yaml": b'{"apiVersion": "v2", "name": "syntax", "version": "1.0.0"}'}
        templates = (text for name, text in self.chart.staged.items() if is_parsed(name) and b"\0" not in text)
        files |= {f"chart/templates/_{number}.tpl": text for number, text in enumerate(templates)}
        try:
            self.runner.run(replace(stage, files=files))
        except ToolError:
            return True
        return False

    @cached_property
    def _without_actions(self) -> dict[str, ChartFile]:
        """A template with no action in it reads the same without helm, unless a condition leaves its subchart out."""
        return {
            name: file
            for name, file in self.chart.files.items()
            if name.startswith(("templates/", "crds/")) and name.endswith((".yaml", ".yml", ".json"))
            if file.is_editable and b"{{" not in file.content
        }
