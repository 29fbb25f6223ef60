"""Follows output that one script prints or writes, and another applies."""

import re
from collections import defaultdict
from collections.abc import Iterable

from vaplint.sources.scripts.calls import Kind
from vaplint.sources.scripts.goals import Goals
from vaplint.sources.scripts.links import Links
from vaplint.sources.scripts.output import AppliedOutput
from vaplint.sources.scripts.paths import UNSTATED_START, Paths
from vaplint.sources.scripts.words import UNKNOWN
from vaplint.sources.walk import Listing

_FIRST_NAME = re.compile(r"\w[\w.-]*")


def outputs_of(
    with_commands: Iterable[str], scripts: Iterable[str], links: Links, listing: Listing
) -> dict[str, AppliedOutput]:
    """Returns the output of each file with commands, and of each other script that passes some on, by their paths."""
    handover = _Handover(with_commands, Paths(scripts), links, Paths(listing.manifests))
    handover.settle()
    return handover.outputs


class _Handover:
    def __init__(self, paths: Iterable[str], runnable: Paths, links: Links, kept: Paths) -> None:
        self.outputs = {path: AppliedOutput(links.reading(path)) for path in paths}
        self._runnable, self._links, self._kept = runnable, links, kept
        self._goals = Goals(links)
        self._awaited: set[str] = set()
        self._handed: dict[str, set[str]] = defaultdict(set)  # the paths that each script has been told of

    def settle(self) -> None:
        """Goes on until no script gains a pipe, so that the order of the scripts does not matter."""
        for path, output in list(self.outputs.items()):
            self._apply_input(path, output.applying_input)
        followed: dict[str, int] = {}
        while grown := [path for path, own in self.outputs.items() if followed.get(path) != len(own.pipes)]:
            for path in grown:
                followed[path] = len(self.outputs[path].pipes)
                self._follow(path, self.outputs[path])
            self._hand_over()

    def _output(self, path: str) -> AppliedOutput:
        if path not in self.outputs:
            self.outputs[path] = AppliedOutput(self._links.reading(path))
        return self.outputs[path]

    def _apply_input(self, path: str, functions: set[str]) -> None:
        for link in self._links.to(path) if "" in functions else ():
            if link.call.kind is Kind.RUNS:
                self._output(link.caller).apply_pipe_at(link.call.position)
        for other in self._links.including(path) if functions - {""} else ():
            self._output(other).apply_input_of(functions)

    def _follow(self, path: str, output: AppliedOutput) -> None:
        # A file that the repository keeps is judged as it stands.
        self._awaited.update(own for own in output.unwritten_paths() if not self._kept.named_by(own, path))
        if not output.pipes:
            return
        run = {own for word in output.input_words() for own in self._runnable.named_by(word, path)}
        for other in map(self._output, sorted(run)):
            if "" not in other.applying_input:
                other.apply_what_is_printed()
        programs = output.programs()
        for included in self._links.included_by(path):
            if any(block.function in programs for block in self._links.reading(included).blocks.all):
                self._output(included).apply_functions(programs)
        for link in self._links.recipes_run_by(path):
            for recipe, file in self._goals.recipes_run(link).items() if output.includes(link.call.position) else ():
                self._output(file).apply_what_is_printed(recipe.start, recipe.end)

    def _hand_over(self) -> None:
        """A script that writes a path has at least its first name. It may put a variable before that."""
        by_first_name: dict[str, list[str]] = defaultdict(list)
        for path in (UNSTATED_START.sub("", own) for own in self._awaited):
            if name := _FIRST_NAME.search(path):
                by_first_name[name[0]] += (path, f"{UNKNOWN}/{path}")
        for script, output in self.outputs.items():
            paths = {path for name, own in by_first_name.items() if name in output.script.text for path in own}
            output.apply_files(paths - self._handed[script])
            self._handed[script] = paths
