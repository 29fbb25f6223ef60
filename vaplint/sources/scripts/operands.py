"""Tells which words of a command name what it sends to a cluster."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from vaplint.sources.scripts.arguments import (
    APPLYING_VERBS,
    DRY_RUN,
    KUSTOMIZE_OPTIONS,
    applies,
    arguments_after,
    files_of,
    named_paths,
    values_of,
)
from vaplint.sources.scripts.output import AppliedOutput
from vaplint.sources.scripts.text import Command
from vaplint.sources.scripts.words import UNKNOWN, PathsOf, with_names_handed_on

_RECURSIVE = ("-R", "--recursive", "--recursive=true")
_MAKES_DEPLOYER = re.compile(r"\s(?:create\s+(?:kustomization|ks)|bootstrap|app\s+create)\s")
_BUILDS = re.compile(r"\sbuild\s+(?:kustomization|ks)\s")


class Reads(Enum):
    """What a command takes from a path."""

    FILES = auto()  # the file, or those directly in the folder
    FILES_BELOW = auto()
    KUSTOMIZATION = auto()
    CHART = auto()
    AS_A_DEPLOYER = auto()  # the kustomization or the chart if there is one, and else all the files below


class Operands:
    def __init__(self, output: AppliedOutput, paths_of: PathsOf) -> None:
        self._output, self._paths_of = output, paths_of

    def of(self, command: Command, words: Sequence[str]) -> Iterator[tuple[Reads, str]]:
        own, is_output_applied = command.text.partition("|")[0], self._output.includes(command.start)
        if DRY_RUN.search(own) and not is_output_applied:
            return
        if command.program in ("flux", "argocd"):
            builds = _BUILDS.search(own)
            only_prints = builds or "--export" in own
            if (builds or _MAKES_DEPLOYER.search(own)) and (is_output_applied or not only_prints):
                yield from ((Reads.AS_A_DEPLOYER, word) for word in values_of(words, "--path"))
        elif command.program == "helm":
            verbs = ("install", "upgrade", "template") if is_output_applied else ("install", "upgrade")
            names = [] if values_of(words, "--repo") else arguments_after(words, verbs)
            yield from ((Reads.CHART, word) for word in names[1:] or names)  # the first of two names the release
        elif command.program in ("kustomize", "kubectl"):
            verb = "build" if command.program == "kustomize" else "kustomize"
            if verb in words[1:] and is_output_applied:
                yield from ((Reads.KUSTOMIZATION, word) for word in arguments_after(words, [verb])[:1] or ["."])
            elif command.program == "kubectl" and applies(own):
                yield from self._applied_by(command, words)

    def _applied_by(self, command: Command, words: Sequence[str]) -> Iterator[tuple[Reads, str]]:
        words = with_names_handed_on(words, self._output.script.text, command.start, ",")
        values = self._values_in_place_of_options(words, command.start)
        # With no path and no kind of its own, a command gets its path from a variable.
        lacks_path = not named_paths(words) and all("%" in word for word in arguments_after(words, APPLYING_VERBS))
        unknown = ["-f", UNKNOWN] if lacks_path and UNKNOWN in values else []
        words = [*words, *unknown, *_options_among(values)]
        yield from ((Reads.KUSTOMIZATION, word) for word in values_of(words, *KUSTOMIZE_OPTIONS))
        is_recursive = any(word in _RECURSIVE or word.partition("=")[0] == "-Rf" for word in words)
        files = files_of(words)
        yield from ((Reads.FILES_BELOW if is_recursive else Reads.FILES, word) for word in files if word != "-")

    def further_options(self, words: Sequence[str], position: int) -> list[str]:
        """Returns those that variables add to the words of a command."""
        return _options_among(self._values_in_place_of_options(words, position))

    def _values_in_place_of_options(self, words: Sequence[str], position: int) -> tuple[str, ...]:
        """Returns the values of each variable that is an argument by itself, as `"$@"` and `$FLAGS` are."""
        variables = (word for word in arguments_after(words, words[:1]) if "%" in word)
        return tuple(value for word in variables for value in self._paths_of(word, position))


def _options_among(values: Sequence[str]) -> list[str]:
    """Leaves out those that would take the next word for their value."""
    return [own for own in values if own in _RECURSIVE or (own.startswith("-") and "=" in own)]
