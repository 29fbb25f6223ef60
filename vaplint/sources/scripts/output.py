"""Tells which pipes of a script have their output applied, at once or through files, variables and functions."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cache, cached_property
from itertools import islice
from operator import attrgetter

from vaplint.sources.scripts.arguments import DRY_RUN, applies, files_of, named_paths, own_words
from vaplint.sources.scripts.blocks import Block, blocks_around
from vaplint.sources.scripts.pipe_ends import CAPTURE, inputs_of, outputs_of, prints, programs_in
from vaplint.sources.scripts.pipes import Pipe, Pipes
from vaplint.sources.scripts.reading import Reading
from vaplint.sources.scripts.text import Command
from vaplint.sources.scripts.words import folders_above
from vaplint.sources.walk import MANIFEST_SUFFIXES

# The program may be a wrapper that adds `-f -` itself. With a word after the verb, as in `kyverno apply a`, it is not.
_PIPED_TO_VERB = re.compile(
    r"""(?m)\|(?!\|)(?<!\|\|)[\s\\]*+[^|;&\n]{0,200}?\s(?:apply|create|replace)(?:$| +["']?[-$])(?:\\\n|[^|;&\n])*"""
)
_NAMES_INPUT = re.compile(r"""\s-(?:R?f|k|-filename|-kustomize)(?![ ="']*[-$])|\bxargs\s""")
_PRINTED_VARIABLE = re.compile(r"""(?:\becho(?: +-\w+)*|\bprintf +\S+|<<<) *"?\$\$?\{?(\w+)""")
_MAY_WRITE = re.compile(r""">|-o[ =u]|tee |cp |mv |rsync |=["']?(?:\$\(|`)""")
_STANDARD_INPUT = frozenset(("-", "/dev/stdin"))

# Where output is kept for a later pipe: what kind of place it is, and its name.
_Place = tuple[str, str]


class AppliedOutput:
    """The order of the commands is not looked at, since a function may stand anywhere."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.script = reading, reading.script
        self._paths_read_by = cache(self._find_paths_read_by)

    def includes(self, position: int) -> bool:
        """Says whether what the pipe at a position prints or writes reaches a cluster."""
        return bool(self.pipes) and self._pipes.at(position) in self.pipes

    @cached_property
    def applying(self) -> list[Command]:
        return [own for own in self.reading.commands if own.program == "kubectl" and applies(own.text)]

    @cached_property
    def pipes(self) -> set[Pipe]:
        """Starts at the commands that apply, and goes back to all that they read."""
        found = set(self._piped_to_cluster())
        places = [place for path in self._applied_paths for place in _places_of(path)]
        self._go_back([*places, *(place for pipe in found for place in self._places_read_by(pipe))], found)
        return found

    def writes(self, word: str, position: int) -> bool:
        """Says whether the script writes or copies something to the path that a word names."""
        names = self.reading.variables.names_of_paths([word], position)
        return any(self._writers_to(("path", name)) for name in names if name != ".")

    def input_words(self) -> set[str]:
        """Returns each path that the pipes may read or run."""
        return {path for pipe in self.pipes for path in self._paths_read_by(pipe)}

    def unwritten_paths(self) -> set[str]:
        """Returns the files and folders that the script applies and does not write."""
        paths = self._applied_paths | {path for path in self.input_words() if path.endswith(MANIFEST_SUFFIXES)}
        return {path for path in paths if "%" not in path and not any(map(self._writers_to, _places_of(path)))}

    def apply_files(self, paths: Iterable[str]) -> None:
        """Takes in that another script applies these paths."""
        self._go_back([place for path in paths for place in _places_of(path)], self.pipes)

    def apply_what_is_printed(self, start: int = 0, end: int = sys.maxsize) -> None:
        """Takes in that another script runs this one, or a recipe in it, and applies what that prints."""
        within = (pipe for pipe in self._pipes.all if start <= pipe.start < end)
        self._apply({pipe for pipe in within if prints(pipe) and not self._block_of(pipe)})

    def apply_functions(self, names: Iterable[str]) -> None:
        """Takes in that a script which includes this one applies what these functions print."""
        self._go_back([("function", name) for name in names], self.pipes)

    def apply_input_of(self, functions: Set[str]) -> None:
        """Takes in that these functions of an included file apply what is piped to them."""
        self._apply(set(self._piped_to(functions)))

    def apply_pipe_at(self, position: int) -> None:
        """Takes in that the script which is run there applies its input."""
        if len((pipe := self._pipes.at(position)).stages) > 1 or "<" in pipe.text:
            self._apply({pipe})

    def programs(self) -> set[str]:
        """Returns each program or function whose output is applied."""
        return {program for pipe in self.pipes for program in programs_in(pipe.stages)}

    @cached_property
    def applying_input(self) -> set[str]:
        """The functions that apply what is piped to them. One without a name is the script itself."""
        around = ([own.function for own in self.reading.blocks.around(at)] for at in self._reading_input)
        return {name for names in around for name in list(filter(None, names)) or [""]}

    def _apply(self, pipes: set[Pipe]) -> None:
        new = pipes - self.pipes
        self.pipes.update(new)
        self._go_back([place for pipe in new for place in self._places_read_by(pipe)], self.pipes)

    def _go_back(self, places: list[_Place], found: set[Pipe]) -> None:
        """Adds to `found` the pipes that write to the places, and to those that these pipes read."""
        seen = set(places)
        for place in places:
            for pipe in self._writers_to(place) - found:
                found.add(pipe)
                places += (new := set(self._places_read_by(pipe)) - seen)
                seen |= new

    @cached_property
    def _pipes(self) -> Pipes:
        return Pipes(self.script)

    def _piped_to_cluster(self) -> Iterator[Pipe]:
        verbs = (match for match, _ in self.script.search(_PIPED_TO_VERB) if not _NAMES_INPUT.search(match[0]))
        yield from (self._pipes.at(match.start()) for match in verbs if not DRY_RUN.search(match[0]))
        yield from (self._pipes.at(command.start) for command in filter(_reads_output, self.applying))
        for position in self._reading_input:
            yield from (self._pipes.at(own.start) for own in blocks_around(self.reading.groups.piped_to, position))
        yield from self._piped_to(self.applying_input)

    @cached_property
    def _reading_input(self) -> list[int]:
        """The positions of the commands that apply what their group, their function or the script is given."""
        pipes = ((own.start, self._pipes.at(own.start)) for own in filter(_reads_output, self.applying))
        return [position for position, pipe in pipes if len(pipe.stages) == 1 and "<" not in pipe.text]

    def _piped_to(self, functions: Set[str]) -> Iterator[Pipe]:
        return (
            pipe for pipe in (self._pipes.all if functions else ()) if functions & set(programs_in(pipe.stages[1:]))
        )

    @cached_property
    def _applied_paths(self) -> set[str]:
        paths: set[str] = set()
        for command in self.applying:
            paths |= self.reading.variables.names_of_paths(named_paths(own_words(command)), command.start)
        return paths

    def _find_paths_read_by(self, pipe: Pipe) -> set[str]:
        # To a filter such as yq, a dot is no folder.
        words = (word for word in inputs_of(pipe) if word != "." or "kustomize" in pipe.text)
        return self.reading.variables.names_of_paths(words, pipe.last)

    def _places_read_by(self, pipe: Pipe) -> Iterator[_Place]:
        yield from (place for path in self._paths_read_by(pipe) for place in _places_of(path))
        for name in _PRINTED_VARIABLE.findall(pipe.text):
            yield from (("variable", own) for own in self.reading.variables.aliases(f"%{name}%", pipe.last))
        yield from (("function", program) for program in programs_in(pipe.stages))
        yield "block", str(pipe.start)

    def _writers_to(self, place: _Place) -> Set[Pipe]:
        """Another script can read only what this one writes to a path, so those pipes are found apart."""
        writers = self._path_writers if place[0] in ("path", "folder") else self._other_writers
        return writers.get(place, frozenset())

    @cached_property
    def _writing(self) -> set[Pipe]:
        return {self._pipes.at(match.start()) for match in self.script.search_code(_MAY_WRITE)}

    @cached_property
    def _path_writers(self) -> dict[_Place, set[Pipe]]:
        return _by_place((place, pipe) for pipe in self._writing for place in self._paths_written_by(pipe))

    @cached_property
    def _other_writers(self) -> dict[_Place, set[Pipe]]:
        names = ((name, pipe) for pipe in self._writing for name in CAPTURE.findall(pipe.text))
        keys = ((self.reading.variables.with_keys(f"%{name}%", pipe.last), pipe) for name, pipe in names)
        return _by_place([*((("variable", key), pipe) for key, pipe in keys), *self._printed_in_blocks()])

    def _paths_written_by(self, pipe: Pipe) -> Iterator[_Place]:
        """A path counts as read if a folder above it is read, or a path below it."""
        for path in self.reading.variables.names_of_paths(outputs_of(pipe), pipe.last):
            yield "folder", path
            yield from (("path", own) for own in (path, *folders_above(path)))

    def _printed_in_blocks(self) -> Iterator[tuple[_Place, Pipe]]:
        """What a loop or a group prints goes to the pipe that closes it."""
        for pipe in self._pipes.all if self.reading.blocks.all or self.reading.groups.redirected else ():
            if (block := self._block_of(pipe)) and prints(pipe):
                end = self._pipes.at(block.end + 1)
                yield ("function", block.function) if block.function else ("block", str(end.start)), pipe

    def _block_of(self, pipe: Pipe) -> Block | None:
        kinds = (self.reading.blocks.all, self.reading.groups.redirected)
        innermost = (block for blocks in kinds for block in islice(blocks_around(blocks, pipe.last), 1))
        return max(innermost, key=attrgetter("start"), default=None)


def _by_place(written: Iterable[tuple[_Place, Pipe]]) -> dict[_Place, set[Pipe]]:
    writers = defaultdict(set)
    for place, pipe in written:
        writers[place].add(pipe)
    return writers


def _places_of(path: str) -> Iterator[_Place]:
    """Yields where what is read from a path may have been written."""
    folder, name = posixpath.split(path)
    yield "path", (folder or "." if "*" in name else path)
    yield from (("folder", own) for own in folders_above(path))


def _reads_output(command: Command) -> bool:
    return "<(" in command.text or not _STANDARD_INPUT.isdisjoint(files_of(own_words(command)))
