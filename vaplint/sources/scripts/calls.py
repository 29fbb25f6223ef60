"""Finds where the text of one script runs or includes another file. The file is still only a word."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import Any

from vaplint.model.documents import text_at, value_at
from vaplint.model.records import record
from vaplint.settings.data import read_rules
from vaplint.sources.scripts.arguments import values_of
from vaplint.sources.scripts.functions import written_arguments
from vaplint.sources.scripts.pipeline_mappings import mappings_in
from vaplint.sources.scripts.pipeline_variables import texts_of
from vaplint.sources.scripts.shell_syntax import CASE_BRANCH, LEADING_WORD
from vaplint.sources.scripts.shorthands import uses_of
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import name_in_context, with_names_handed_on, words_in

# Each of these starts with plain text, which is found many times sooner than the start of a command.
_SOURCING = (
    re.compile(r"source(?<!\wsource)(?=[ \t](.{1,500}))"),
    re.compile(r"\.(?<![^\s;&|(@]\.)(?=[ \t](.{1,500}))"),
)
_INCLUDING = re.compile(r"""\n *+(?:[-s]?include |import\?? (?=['"]))([^#\n]+)""")
_SETTING = re.compile(r"""(?s)["']?(\w+)=(.*)""")
_OPENS_COMMAND = re.compile(rf"{CASE_BRANCH}|<\(| -exec ")
_LEADING_WORD = re.compile(rf"{LEADING_WORD}|[@+]+")
_BEFORE_COMMAND = re.compile(r".*(?:[;&|]|\$(?= )|(?<!\S)[{!](?= )|\S: )")
_LONGEST_LEAD = 500
_Runner = Mapping[str, Any]


class Kind(Enum):
    RUNS = auto()
    INCLUDES = auto()  # as `source` and make's `include` do, after which both files have the same variables
    RUNS_RECIPES = auto()
    USES = auto()  # as a pipeline does with a template or an action


@record(eq=False)
class Call:
    kind: Kind
    position: int
    files: Sequence[str]  # words, of which those count that name a file from the nearest folder
    arguments: Sequence[str] = ()  # as they are written; for recipes, these are their names and their arguments
    settings: Sequence[tuple[str, str]] = ()  # each variable that the call sets, with its text
    moves: bool = False  # the file's own folder becomes the current one


def runs_of(name: str, script: ScriptText) -> Iterator[Call]:
    """Yields the commands whose program is a file of this name."""
    # With no folder before it, such a name is nearly always a value, of which data may have thousands.
    is_common = name.isdigit() or ("." not in name and script.shown.endswith(".json"))
    pattern = re.compile(rf"""{"/" * is_common}{re.escape(name)}(?![\w./-])["']?""")
    matches = {match.start(): match for match, _ in script.search_run(pattern)}
    for position, match in matches.items():
        program, settings, arguments = _command_at(match) or ("", [], [])
        if posixpath.basename(program) == name:
            with_names = with_names_handed_on(arguments, script.text, position, " ")
            yield Call(Kind.RUNS, position, [program], with_names, settings)
    for match, use in uses_of(matches, script):
        yield Call(Kind.RUNS, use.start(), words_in(use[0]), written_arguments(match) + written_arguments(use))


def inclusions_in(script: ScriptText) -> Iterator[Call]:
    for match, _ in (own for pattern in _SOURCING for own in script.search_run(pattern)):
        if _command_at(match):
            files = [re.split("[;&|]", word)[0] for word in words_in(match[1])[:1]]
            yield Call(Kind.INCLUDES, match.start(), files)
    for match in _INCLUDING.finditer(f"\n{script.text}"):
        yield from (Call(Kind.INCLUDES, match.start(), [word]) for word in words_in(match[1]))


def runs_of_recipes(runner: _Runner, script: ScriptText) -> Iterator[Call]:
    """`runner` is an entry of `rules/runners.yaml`."""
    for match, _ in script.search_run(_program_pattern(*runner["programs"])):
        command = _command_at(match)
        if command and posixpath.basename(command[0]).strip("%") in runner["programs"]:
            yield _run_of_recipes(runner, match.start(), *command[1:])


@cache
def _program_pattern(*programs: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(programs)})(?![\w./:=-])(?:(?<=[A-Z])[)}}])?")


def _run_of_recipes(runner: _Runner, position: int, before: Sequence[tuple[str, str]], written: Sequence[str]) -> Call:
    words = ["".join(words_in(argument)[:1]) for argument in written]
    folders, named = (values_of(words, *runner[key]) for key in ("folder_options", "file_options"))
    files = [posixpath.join(*folders, name) for name in named[:1] or runner["default_files"]]
    options = {*runner["folder_options"], *runner["file_options"], *runner["other_options"]}
    plain = [own for option, own in pairwise(["", *written]) if option not in options and not own.startswith("-")]
    arguments = [own for own in plain if not _SETTING.match(own)]
    return Call(Kind.RUNS_RECIPES, position, files, arguments, [*before, *_settings_in(plain)], moves=not named)


def uses_in(script: ScriptText) -> Iterator[Call]:
    """Yields the steps and jobs that give inputs to another pipeline."""
    ways = [(context, way) for context, way in _ways_to_pass() if way["file"] in script.text]
    for step in (own for top in (script.mappings() if ways else ()) for own in mappings_in(top)):
        for context, way in ways:
            path, given = text_at(step, way["file"]).removesuffix("@self").strip("/"), value_at(step, way["values"])
            if path and isinstance(given, dict):
                settings = [(name_in_context(context, str(key)), own) for key in given for own in texts_of(given[key])]
                files = [path, *(posixpath.join(path, name) for name in way.get("in_folder", ()))]
                yield Call(Kind.USES, script.start_of(step.locate()), files, settings=settings)


def is_named_by_folder(name: str) -> bool:
    return any(name in way.get("in_folder", ()) for _, way in _ways_to_pass())


def _ways_to_pass() -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yields each way in which a pipeline passes values, after the context in which the other finds them."""
    return ((rule["context"], way) for rule in read_rules("pipeline-variables") for way in rule.get("passed_by", ()))


def _command_at(name: re.Match[str]) -> tuple[str, list[tuple[str, str]], list[str]] | None:
    """Returns the program that ends in this name, its settings and its arguments, unless it is only an argument."""
    line = name.string[max(name.start() - _LONGEST_LEAD, 0) : name.end()].replace("\\\n", " ").rpartition("\n")[2]
    words = words_in(_OPENS_COMMAND.sub(";", line))
    *leading, program = _BEFORE_COMMAND.sub("", " ".join(["", *words])).split() or [""]
    if not all(map(_LEADING_WORD.fullmatch, leading)):
        return None
    return program.lstrip("@+-"), _settings_in(leading), written_arguments(name)


def _settings_in(words: Sequence[str]) -> list[tuple[str, str]]:
    return [(own[1], own[2]) for word in words if (own := _SETTING.match(word.lstrip("@")))]
