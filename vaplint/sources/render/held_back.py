"""Lists the templates of which helm made nothing, and might make something if it could ask the cluster."""

import re
from collections.abc import Container, Iterator, Mapping

from vaplint.model.locations import Location, Unread
from vaplint.sources.render.chart_files import ChartFile
from vaplint.sources.setup import Setup

_QUESTIONS = {
    "`lookup`": re.compile(rb"\{\{[^}]*\blookup\b"),
    "`APIVersions.Has` with a computed name": re.compile(rb"APIVersions\.Has +\(print"),
}


def gates_behind_questions(files: Mapping[str, ChartFile], printed: Container[str], setup: Setup) -> Iterator[Unread]:
    """helm answers these from the cluster when it installs, and with nothing when it only renders."""
    for name, file in files.items():
        asked = (question for question, pattern in _QUESTIONS.items() if pattern.search(file.content))
        if name not in printed and (question := next(asked, "")):
            reason = f"the gate in this template may depend on {question}, which only a cluster can answer"
            where = Location(setup.files.show(file.path))
            if file.named_at:
                where, reason = file.named_at.locate(), reason.replace("this template", f"the chart's {name}")
            yield Unread(where, reason, advice="check the cluster with --cluster")
