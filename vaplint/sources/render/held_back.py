"""Lists the templates of which helm made nothing, and might make something if it could ask the cluster."""

import re
from collections.abc import Container, Iterator, Mapping

from vaplint.model.locations import Location, Unread
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.render.chart_files import ChartFile, ChartFiles
from vaplint.sources.render.chart_gates import gate_files, is_put_out_itself
from vaplint.sources.render.values_read import conditions_in
from vaplint.sources.setup import Setup

_QUESTIONS = {
    "`lookup`": re.compile(rb"\{\{[^}]*\blookup\b"),
    "`APIVersions.Has` with a computed name": re.compile(rb"APIVersions\.Has +\(print"),
}
_UNKNOWN_API = "whether an API is served"


def deployer_templates(chart: ChartFiles) -> dict[str, ChartFile]:
    return {name: file for name, file in gate_files(chart, FOLLOWED_KINDS).items() if is_put_out_itself(name, file)}


def gates_behind_questions(files: Mapping[str, ChartFile], printed: Container[str], setup: Setup) -> Iterator[Unread]:
    """helm answers these from the cluster when it installs, and with nothing when it only renders."""
    for name, file in files.items():
        if name not in printed and (question := _question_in(file.content)):
            yield _not_read("gate", name, file, question, setup)


def deployers_behind_questions(
    files: Mapping[str, ChartFile], printed_with_all_apis: Container[str], setup: Setup
) -> Iterator[Unread]:
    """helm made nothing of these templates.

    An app of apps has many that its values switch off, so only a question in a condition counts.
    """
    for name, file in files.items():
        if name in printed_with_all_apis:
            yield _not_read("deployer", name, file, _UNKNOWN_API, setup)
        elif _question_in(file.content) and (question := _question_in(conditions_in(file.text).encode())):
            yield _not_read("deployer", name, file, question, setup)


def _question_in(template: bytes) -> str:
    return next((question for question, pattern in _QUESTIONS.items() if pattern.search(template)), "")


def _not_read(what: str, name: str, file: ChartFile, question: str, setup: Setup) -> Unread:
    template = f"the chart's {name}" if file.named_at else "this template"
    return Unread(
        file.named_at.locate() if file.named_at else Location(setup.files.show(file.path)),
        f"the {what} in {template} may depend on {question}, which only a cluster can answer",
        advice="check the cluster with --cluster",
        shows_gate=what == "gate",
    )
