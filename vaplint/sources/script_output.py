"""Tells which pipes of a script have their output applied, at once or through files, variables and functions."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice
from operator import attrgetter

from vaplint.sources.script_arguments import DRY_RUN, OUTPUT, applies, files_of, own_words, values_of
from vaplint.sources.script_blocks import blocks_around
from vaplint.sources.script_copies import copies_in
from vaplint.sources.script_groups import Groups
from vaplint.sources.script_pipes import Pipe, Pipes
from vaplint.sources.script_text import Command, ScriptText
from vaplint.sources.script_variables import Variables
from vaplint.sources.script_words import STATES_NOTHING, words_in

# The program may be a wrapper that adds `-f -` itself. With a word after the verb, as in `kyverno apply a`, it is not.
_PIPED_TO_VERB = re.compile(
    r"""(?m)\|(?!\|)(?<!\|\|)[\s\\]*+[^|;&\n]{0,200}?\s(?:apply|create|replace)(?:$| +["']?[-$])(?:\\\n|[^|;&\n])*"""
)
_NAMES_INPUT = re.compile(r"""\s-(?:R?f|k|-filename|-kustomize)(?![ ="']*[-$])|\bxargs\s""")
_CAPTURE = re.compile(r"""\b(\w++)\+?=["']?(?:\$\(|`)""")
_PRINTED_VARIABLE = re.compile(r"""(?:\becho(?: +-\w+)*|\bprintf +\S+|<<<) *"?\$\$?\{?(\w+)""")
_PRINTED_SUBSTITUTION = re.compile(r"""(?:\becho|<<<) *"?\$\(""")
_MAY_WRITE = re.compile(r""">|-o[ =u]|tee |cp |mv |rsync |=["']?(?:\$\(|`)""")
_REDIRECT = re.compile(r"(?<![2>])>")
_NEXT_COMMAND = re.compile(r";|&&|(?<!\\)\n")
_STANDARD_INPUT = frozenset(("-", "/dev/stdin"))

# Where output is kept for a later pipe: what kind of place it is, and its name.
_Place = tuple[str, str]


class AppliedOutput:
    """The order of the commands is not looked at, since a function may stand anywhere."""

    def __init__(self, script: ScriptText) -> None:
        self.script = script

    def includes(self, position: int) -> bool:
        """Says whether what the pipe at a position prints or writes reaches a cluster."""
        return bool(self.pipes) and self._pipes.at(position) in self.pipes

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.script)

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.script.text)

    @cached_property
    def applying(self) -> list[Command]:
        return [own for own in self.script.commands if own.program == "kubectl" and applies(own.text)]

    @cached_property
    def pipes(self) -> set[Pipe]:
        """Starts at the commands that apply, and goes back to all that they read."""
        found = set(self._piped_to_cluster())
        places = [place for command in self.applying for place in self._applied_places(command)]
        places += (place for pipe in found for place in self._places_read_by(pipe))
        writers = self._writers() if places else {}
        for place in places:
            for pipe in writers.pop(place, set()) - found:
                found.add(pipe)
                places += self._places_read_by(pipe)
        return found

    @cached_property
    def _pipes(self) -> Pipes:
        return Pipes(self.script.text)

    def _piped_to_cluster(self) -> Iterator[Pipe]:
        verbs = (match for match, _ in self.script.search(_PIPED_TO_VERB) if not _NAMES_INPUT.search(match[0]))
        yield from (self._pipes.at(match.start()) for match in verbs if not DRY_RUN.search(match[0]))
        functions = set()
        for command in filter(_reads_output, self.applying):
            yield (pipe := self._pipes.at(command.start))
            if len(pipe.stages) == 1 and "<" not in pipe.text:  # so it reads what its group or function is given
                yield from (self._pipes.at(own.start) for own in blocks_around(self.groups.piped_to, command.start))
                functions |= {block.function for block in self.variables.blocks.around(command.start) if block.function}
        if functions:
            yield from (pipe for pipe in self._pipes.all if not functions.isdisjoint(_programs(pipe.stages[1:])))

    def _applied_places(self, command: Command) -> Iterator[_Place]:
        words = own_words(command)
        return self._read_paths([*files_of(words), *values_of(words, "-k", "--kustomize")], command.start)

    def _places_read_by(self, pipe: Pipe) -> Iterator[_Place]:
        # To a filter such as yq, a dot is no folder.
        words = (word for word in inputs_of(pipe) if word != "." or "kustomize" in pipe.text)
        yield from self._read_paths(words, pipe.last)
        for name in _PRINTED_VARIABLE.findall(pipe.text):
            yield from (("variable", own) for own in self.variables.aliases(f"%{name}%", pipe.last))
        yield from (("function", program) for program in _programs(pipe.stages))
        yield "block", str(pipe.start)

    def _read_paths(self, words: Iterable[str], position: int) -> Iterator[_Place]:
        for path in self.variables.names_of_paths(words, position):
            folder, name = posixpath.split(path)
            yield "path", (folder or "." if "*" in name else path)
            yield from (("folder", own) for own in _folders_above(path))

    def _writers(self) -> dict[_Place, set[Pipe]]:
        writing = {self._pipes.at(match.start()) for match, _ in self.script.search(_MAY_WRITE)}
        written = ((place, pipe) for pipe in writing for place in self._places_written_by(pipe))
        writers = defaultdict(set)
        for place, pipe in (*written, *self._printed_in_blocks()):
            writers[place].add(pipe)
        return writers

    def _places_written_by(self, pipe: Pipe) -> Iterator[_Place]:
        """A path counts as read if a folder above it is read, or a path below it."""
        for path in self.variables.names_of_paths(_outputs_of(pipe), pipe.last):
            yield "folder", path
            yield from (("path", own) for own in (path, *_folders_above(path)))
        for name in _CAPTURE.findall(pipe.text):
            yield "variable", self.variables.with_keys(f"%{name}%", pipe.last)

    def _printed_in_blocks(self) -> Iterator[tuple[_Place, Pipe]]:
        """What a loop or a group prints goes to the pipe that closes it."""
        kinds = [blocks for blocks in (self.variables.blocks.all, self.groups.redirected) if blocks]
        for pipe in self._pipes.all if kinds else ():
            around = (block for blocks in kinds for block in islice(blocks_around(blocks, pipe.last), 1))
            block = max(around, key=attrgetter("start"), default=None)
            if block and not _REDIRECT.search(pipe.text) and not _CAPTURE.search(pipe.text):
                end = self._pipes.at(block.end + 1)
                yield ("function", block.function) if block.function else ("block", str(end.start)), pipe


def inputs_of(pipe: Pipe) -> list[str]:
    """Returns the words that may name a file whose objects the pipe hands on."""
    if "--from-" in pipe.text:  # which only packs a file into an object
        return []
    opened = _PRINTED_SUBSTITUTION.sub(" ", _CAPTURE.sub(" ", pipe.text))
    destinations = {copy.destination for copy in copies_in(pipe.text)}
    return [word for word in words_in(re.sub(r"[|;]", " ", OUTPUT.sub(" ", opened))) if word not in destinations]


def _outputs_of(pipe: Pipe) -> list[str]:
    return [*words_in(" ".join(OUTPUT.findall(pipe.text))), *(copy.written for copy in copies_in(pipe.text))]


def _reads_output(command: Command) -> bool:
    return "<(" in command.text or not _STANDARD_INPUT.isdisjoint(files_of(own_words(command)))


def _programs(stages: Iterable[str]) -> list[str]:
    """Returns the first word of each stage, or of each command of the substitution in it."""
    texts = (_CAPTURE.sub(" ", stage.rpartition("<(")[2]).replace(")", " ") for stage in stages)
    return [word for text in texts for command in _NEXT_COMMAND.split(text) for word in command.split()[:1]]


def _folders_above(path: str) -> list[str]:
    """Only a plain name is known to be in the current folder, since a variable may hold an absolute path."""
    if re.fullmatch(r"[\w.-]+", path):
        return ["."]
    folders = accumulate(path.split("/")[:-1], "{}/{}".format)
    return [folder for folder in folders if folder and not STATES_NOTHING.fullmatch(folder)]
