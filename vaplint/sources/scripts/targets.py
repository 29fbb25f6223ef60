"""Finds the local paths that the commands of a script send to a cluster."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache, partial

from vaplint.model.locations import Location
from vaplint.model.records import record
from vaplint.sources.scripts.arguments import (
    VALUES_OPTIONS,
    arguments_after,
    own_words,
    values_of,
)
from vaplint.sources.scripts.operands import Operands, Reads
from vaplint.sources.scripts.output import AppliedOutput
from vaplint.sources.scripts.pipe_ends import files_read_by, inputs_of
from vaplint.sources.scripts.words import STATES_NOTHING, PathsOf
from vaplint.sources.scripts.written_deployers import written_deployers
from vaplint.sources.walk import MANIFEST_SUFFIXES


@record
class Target:
    reads: Reads
    paths: tuple[str, ...]  # each that the script may mean, as a glob or a URL
    folders: tuple[str, ...]  # the same for the folder in which the script says that the command runs
    values: tuple[str, ...] = ()  # the same for a chart's values files
    archives: tuple[str, ...] = ()  # the names under which a chart is installed, if it is packaged first


class Targets:
    """Those of one script. `paths_of` spells out its words."""

    def __init__(self, output: AppliedOutput, paths_of: PathsOf) -> None:
        self._script, self._output = output.script, output
        self._reading, self._paths_of = output.reading, paths_of
        self._operands = Operands(output, paths_of)
        self._folders_at = cache(partial(output.reading.folders.paths_at, paths_of))

    def __iter__(self) -> Iterator[Target]:
        for command in self._reading.commands:
            words = own_words(command)
            for reads, word in self._operands.of(command, words):
                for values in self._values_choices(words, command.start) if reads is Reads.CHART else [()]:
                    yield Target(reads, self._paths([word], command.start), self._folders_at(command.start), values)
                    yield from self._copied(reads, word, command.start, values)
                    if reads is Reads.CHART:
                        yield from self._packaged(word, command.start, values)
        yield from self._piped_files()
        for deployer in written_deployers(self._script):
            if self._output.includes(deployer.start):
                yield Target(Reads.AS_A_DEPLOYER, self._paths(deployer.paths, deployer.start), ())

    def unknown(self) -> Iterator[tuple[Reads, Location]]:
        """Yields the commands that may apply anything, since no file states their path."""
        for command in self._reading.commands:
            named = list(self._operands.of(command, own_words(command)))
            unknown = {word: reads for reads, word in named if self._is_unknown(reads, word, command.start)}
            # Beside the chart, a variable can only hold options.
            if not any(reads is Reads.CHART and "/" in word and word not in unknown for reads, word in named):
                yield from ((reads, command.location) for reads in unknown.values())
        for pipe in self._output.pipes:
            if any(self._is_unknown(Reads.FILES, word, pipe.last) for word in files_read_by(pipe)):
                yield Reads.FILES, self._script.location_of(pipe.start)

    def _is_unknown(self, reads: Reads, word: str, position: int) -> bool:
        """What the script writes itself is as well known as the commands that write it, but for a kustomization."""
        if reads is Reads.KUSTOMIZATION and self._output.writes(f"{word}/kustomization.yaml", position):
            return True
        paths = self._paths([word], position)
        if paths == (".",):
            paths = self._folders_at(position)
        if self._output.writes(word, position):
            paths = ()
        copied = (path for target in self._copied(reads, word, position) for path in target.paths)
        return any(map(STATES_NOTHING.fullmatch, (*paths, *copied)))

    def _piped_files(self) -> Iterator[Target]:
        """Such as the file in `envsubst < policy.yaml | kubectl apply -f -`."""
        for pipe in self._output.pipes:
            for word in inputs_of(pipe):
                named = Target(Reads.FILES, self._paths([word], pipe.last), self._folders_at(pipe.start))
                for target in (named, *self._copied(Reads.FILES, word, pipe.last)):
                    if any(path.endswith(MANIFEST_SUFFIXES) for path in target.paths):
                        yield target

    def _copied(self, reads: Reads, word: str, position: int, values: tuple[str, ...] = ()) -> Iterator[Target]:
        """Yields what the script has copied to the place that a word names."""
        for original, at in self._reading.copies.originals(word, position, is_recursive=reads is Reads.FILES_BELOW):
            yield Target(reads, self._paths([original], at), self._folders_at(at), values)

    def _packaged(self, word: str, position: int, values: tuple[str, ...]) -> Iterator[Target]:
        """Yields the charts that the script packages, if the word names an archive that one of them may become."""
        archives = tuple(posixpath.basename(own) for own in self._paths([word], position) if own.endswith(".tgz"))
        for command in (own for own in self._reading.commands if archives and own.program == "helm"):
            if charts := arguments_after(own_words(command), ["package"]):
                paths = self._paths(charts, command.start)
                yield Target(Reads.CHART, paths, self._folders_at(command.start), values, archives)

    def _values_choices(self, words: Sequence[str], position: int) -> set[tuple[str, ...]]:
        """A variable with further options may be empty in some runs."""
        further = self._operands.further_options(words, position)
        return {self._values_files(own, position) for own in (words, [*words, *further])}

    def _values_files(self, words: Sequence[str], position: int) -> tuple[str, ...]:
        named = values_of(words, *VALUES_OPTIONS)
        copied = (own for word in named for own in self._copied(Reads.FILES, word, position))
        return (*self._paths(named, position), *(path for own in copied for path in own.paths))

    def _paths(self, words: Sequence[str], position: int) -> tuple[str, ...]:
        return tuple(path for word in words for path in self._paths_of(word, position))
