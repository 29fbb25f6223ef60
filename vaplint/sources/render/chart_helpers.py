"""The named templates of a chart, and which of them a template calls."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache, reduce

from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_files import ChartFile, ChartFiles
from vaplint.sources.render.chart_gates import named_files
from vaplint.sources.render.template_blocks import blocks_in

CALL = re.compile(r"""\b(?:include|template)\s+["`]([^"`]*)["`]""")


def templates_of(chart: ChartFiles) -> dict[str, ChartFile]:
    """Returns those of the chart and of all below it, by the names that helm prints."""
    return {name: file for name, file in named_files(chart, "") if "templates" in name.split("/")}


def _definitions_in(template: str) -> Iterator[tuple[str, str]]:
    """Yields the name and the text of each."""
    return ((block.name, template[block.start : block.end]) for block in blocks_in(template) if block.name)


def with_only(names: Collection[str], template: str) -> str:
    """Returns the template without the definitions of other helpers."""
    others = (text for name, text in _definitions_in(template) if name not in names)
    return reduce(lambda rest, text: rest.replace(text, ""), others, template)


class Helpers:
    """All charts of a release share their names, so a name that is defined twice has both texts."""

    def __init__(self, templates: Iterable[str]) -> None:
        self._texts: dict[str, str] = {}
        for template in templates:
            for name, text in _definitions_in(template):
                self._texts[name] = self._texts.get(name, "") + text
        self._calls = {name: set(CALL.findall(text)) for name, text in self._texts.items()}

    def text_of(self, name: str) -> str:
        return self._texts.get(name, "")

    def called_by(self, text: str) -> dict[str, str]:
        """Returns the helpers that a text calls, also through others, with their texts."""
        found: dict[str, str] = {}
        pending = CALL.findall(text)
        for name in pending:
            if name in self._texts and name not in found:
                found[name] = self._texts[name]
                pending += self._calls[name]
        return found

    def with_called(self, text: str) -> str:
        """Returns a text followed by those of all the helpers that it calls."""
        return "\n".join((text, *self.called_by(text).values()))

    def leading_to(self, is_wanted: Callable[[str], bool]) -> set[str]:
        """Returns the names of the helpers whose text is wanted, and of all that call those."""
        found = {name for name, text in self._texts.items() if is_wanted(text)}
        while callers := {name for name, calls in self._calls.items() if calls & found} - found:
            found |= callers
        return found

    def making(self, kinds: Kinds) -> set[str]:
        """Returns the names of the helpers that show one of the kinds, and of all that call those."""
        return self.leading_to(lambda text: kinds.shown_in(text.encode()))


@lru_cache(maxsize=256)  # a chart may have many releases
def helpers_of(chart: ChartFiles) -> Helpers:
    return Helpers(file.text for file in templates_of(chart).values())
