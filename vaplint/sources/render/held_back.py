"""Lists the templates of which helm might make other gates or deployers if it could ask the cluster."""

from collections.abc import Container, Iterator, Mapping
from functools import lru_cache

from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.parse.clues import contains
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_files import ChartFile, ChartFiles, is_crd_file
from vaplint.sources.render.chart_gates import gate_files, is_put_out_itself, is_run
from vaplint.sources.render.chart_helpers import helpers_of, templates_of
from vaplint.sources.render.cluster_questions import COMPUTED_API, REVISION, WORDS, deciding_question, question_in
from vaplint.sources.setup import Setup

_UNKNOWN_API = "whether an API is served"


@lru_cache(maxsize=256)
def templates_making(kinds: Kinds, chart: ChartFiles) -> dict[str, ChartFile]:
    """Returns the templates that helm runs and that show one of the kinds, themselves or through a helper."""
    showing = gate_files(chart, kinds)
    if all(is_put_out_itself(name, file) or is_crd_file(name) for name, file in showing.items()):
        return {name: file for name, file in showing.items() if is_run(name)}
    helpers = helpers_of(chart)
    making = helpers.making(kinds)
    run = ((name, file) for name, file in templates_of(chart).items() if is_run(name))
    return {name: file for name, file in run if name in showing or not making.isdisjoint(helpers.called_by(file.text))}


def may_use(words: tuple[str, ...], files: Mapping[str, ChartFile], chart: ChartFiles) -> bool:
    """Says whether one of the words stands in these files, or in a template that has a part in their output."""
    if not any(contains(chart.text, word.encode()) for word in words):
        return False
    # Any template may put out a helper or a data file.
    if not all(is_put_out_itself(name, file) for name, file in files.items()):
        return True
    texts = (helpers_of(chart).with_called(file.text) for file in files.values())
    return any(word in text for text in texts for word in words)


@record(eq=False)
class HeldBack:
    chart: ChartFiles
    printed: Container[str]  # the templates of which helm made something
    only_templates: bool  # the deployer runs `helm template` too, and so gets the same answers but for the APIs
    setup: Setup

    def gates(self, files: Mapping[str, ChartFile]) -> Iterator[Unread]:
        if not self._questions:
            return
        # A revision mostly stands in a label, so it counts only where it decides.
        anywhere = [question for question in self._questions if question != REVISION]
        for name, file in {**files, **templates_making(self.setup.gates, self.chart)}.items():
            question = question_in(file.text, anywhere) if name in files and name not in self.printed else ""
            if question := question or self._deciding(name, file, self.setup.gates):
                yield self._not_read("gate", name, file, question)

    def deployers(self, files: Mapping[str, ChartFile], printed_with_all_apis: Container[str]) -> Iterator[Unread]:
        """An app of apps has many that its values switch off, so only a question that decides one counts."""
        for name, file in files.items():
            if name in printed_with_all_apis and name not in self.printed:
                yield self._not_read("deployer", name, file, _UNKNOWN_API)
            elif question := self._deciding(name, file, FOLLOWED_KINDS):
                yield self._not_read("deployer", name, file, question)

    @property
    def _questions(self) -> tuple[str, ...]:
        return _questions_of(self.chart, self.only_templates)

    def _deciding(self, name: str, file: ChartFile, kinds: Kinds) -> str:
        if not self._questions or not is_run(name):
            return ""
        return _deciding(file.text, self.chart, kinds, self._questions, name in self.printed)

    def _not_read(self, what: str, name: str, file: ChartFile, question: str) -> Unread:
        template = f"the chart's {name}" if file.named_at else "this template"
        return Unread(
            file.locate(self.setup.files),
            f"the {what} in {template} may depend on {question}, which only a cluster can answer",
            advice="check the cluster with --cluster",
            shows_gate=what == "gate",
        )


# A chart may have many releases.
@lru_cache(maxsize=256)
def _questions_of(chart: ChartFiles, only_templates: bool) -> tuple[str, ...]:
    questions = [own for own in ([COMPUTED_API] if only_templates else WORDS) if contains(chart.text, WORDS[own])]
    text = chart.text.decode(errors="replace") if questions else ""
    return tuple(own for own in questions if question_in(text, [own]))


@lru_cache(maxsize=1024)
def _deciding(template: str, chart: ChartFiles, kinds: Kinds, questions: tuple[str, ...], is_printed: bool) -> str:
    return deciding_question(template, helpers_of(chart), kinds, questions, is_printed=is_printed)
