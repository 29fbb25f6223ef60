"""Spells out the commands whose start or whose verb stands in a variable."""

from collections.abc import Iterator
from dataclasses import replace

from vaplint.sources.scripts.arguments import APPLYING_VERBS, arguments_after, named_paths, own_words
from vaplint.sources.scripts.shorthands import uses_of
from vaplint.sources.scripts.text import Command, ScriptText
from vaplint.sources.scripts.variables import Variables
from vaplint.sources.scripts.words import UNKNOWN


def assembled_commands(script: ScriptText, variables: Variables) -> list[Command]:
    """Returns the script's commands, and one for each use of a variable or an alias that holds the start of one."""
    commands = (*script.commands, *_shortened(script))
    return [_with_verb(own) if _may_be_told_to_apply(own, variables) else own for own in commands]


def _shortened(script: ScriptText) -> Iterator[Command]:
    for command, use in uses_of({own.start: own for own in script.commands}, script):
        text = command.text.strip().rstrip("\"')}") + script.rest_of_command(use.end())
        yield Command(command.program, text, use.start(), script.location_of(use.start()))


def _may_be_told_to_apply(command: Command, variables: Variables) -> bool:
    """Such as `kubectl "$ACTION" -f policy.yaml`. A verb that the script does not state may be any."""
    if command.program != "kubectl" or not named_paths(words := own_words(command)):
        return False
    arguments = arguments_after(words, words[:1])
    if not all("%" in word for word in arguments):
        return False
    values = (value for word in arguments for value in variables.paths(word, command.start))
    return any(value in (*APPLYING_VERBS, UNKNOWN) for value in values)


def _with_verb(command: Command) -> Command:
    return replace(command, text=command.text.replace(" ", " apply ", 1))
