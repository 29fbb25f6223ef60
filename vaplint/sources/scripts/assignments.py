"""Reads the values that one script gives to its variables."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import takewhile
from operator import attrgetter

from vaplint.model.records import record
from vaplint.sources.scripts.arguments import with_joined_options
from vaplint.sources.scripts.bindings import Binding, Scope, stretch_at
from vaplint.sources.scripts.blocks import Block, Blocks
from vaplint.sources.scripts.comments import without_comments
from vaplint.sources.scripts.functions import FunctionCall, arguments_for, is_parameter, shell_calls, shifts
from vaplint.sources.scripts.indirect_assignments import indirect_assignments
from vaplint.sources.scripts.pipeline_variables import bindings_of_pipeline
from vaplint.sources.scripts.recipes import Recipes
from vaplint.sources.scripts.shell_syntax import COMMAND_START, SHELL_WORD, SHELL_WORDS
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import REFERENCE, UNKNOWN, words_in

_INDEX = r"(?:\[[^][\n]*+\])?"
_SHELL_ASSIGNMENTS = re.compile(
    rf"{COMMAND_START}(?:(?P<keyword>export|local|readonly|declare) |(?=\w+{_INDEX}\+?=)){SHELL_WORDS}"
)
_SHELL_ASSIGNMENT = re.compile(rf"(?s)(\w+){_INDEX}(?:\+?=(.*))?")
_KEY_IN_ARRAY = re.compile(r"(?<=[\s(])\[[^][\n]*+\]=")
# As in make, just, YAML and PowerShell.
_OTHER_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:export )?\$?(\w+)([ \t]*[:?]=|[ \t]+\+?=|: )[ \t]*(\S(?:\\\n|.)*)")


@record
class Variable:
    name: str
    holder: Block | Scope | None  # outside of which it does not hold

    @property
    def parameter_of(self) -> str | None:
        """The function whose argument it is. That has no name if it is the script itself."""
        if not is_parameter(self.name):
            return None
        return (self.holder.function or None) if self.holder else ""


class Assignments:
    """All the values that one script gives to each of its variables, whatever their order.

    A variable that holds only inside a function, a loop or a recipe is told from others of its name by where that
    starts. The name with that mark is its key.
    """

    def __init__(self, script: ScriptText, recipes: Recipes, blocks: Blocks) -> None:
        self._script, self._recipes, self._blocks = script, recipes, blocks
        self._local: set[tuple[Block, str]] = {(block, block.variable) for block in self._blocks.all}
        self._texts: dict[str, list[tuple[str, int]]] = defaultdict(list)  # each value, with where it stands
        for block in self._blocks.all:
            self._texts[_key(block.variable, block)] += ((item, block.start - 1) for item in block.items)
        self._bound: set[str] = set()
        self._open: set[str] = set()
        self._variables: dict[str, Variable] = {}  # by their keys
        self._scopes: dict[str, list[Scope]] = {}  # by the names that hold only in them
        self._read_bindings((*recipes.bindings(), *bindings_of_pipeline(script)))
        self._read_shell_assignments()
        self._read_other_assignments()
        for name, text, position in indirect_assignments(script):
            self._add(self._key_at(name, position), [text], position, is_open=True)
        self.stated, self._is_shifted = cache(self._stated_values), cache(self._shifts_in)

    def _read_bindings(self, bindings: Iterable[Binding]) -> None:
        scopes: dict[str, set[Scope]] = defaultdict(set)
        for own in bindings:
            scopes[own.name].update(filter(None, [own.scope]))
            key = _key(own.name, own.scope)
            self._bound.update([key] if own.scope or own.is_open else ())
            self._add(key, own.texts, own.position, is_open=own.is_open)
        self._scopes = {name: sorted(own, key=attrgetter("start", "end")) for name, own in scopes.items()}

    def _read_shell_assignments(self) -> None:
        for match in self._script.search_code(_SHELL_ASSIGNMENTS):
            position, words = match.start("words"), SHELL_WORD.findall(match["words"])
            words = words if match["keyword"] else list(takewhile(lambda word: "=" in word, words))
            functions = (block for block in self._blocks.around(position) if block.function)
            holder = next(functions, None) if match["keyword"] in ("local", "declare") else None
            for own in filter(None, map(_SHELL_ASSIGNMENT.fullmatch, words)):
                self._local.update([(holder, own[1])] if holder else ())
                text = _KEY_IN_ARRAY.sub("", without_comments(own[2] or ""))
                self._add(self._key_at(own[1], position), [text], position)

    def _read_other_assignments(self) -> None:
        for match in self._script.outside_manifests(_OTHER_ASSIGNMENT):
            name, operator, value = match.groups()
            words = with_joined_options(words_in(without_comments(value)))[: 1 if operator == ": " else None]
            self._add(self._key_at(name, match.start()), words, match.start(), is_open="?" in operator)

    def _add(self, key: str, texts: Iterable[str], position: int, *, is_open: bool = False) -> None:
        self._texts[key] += ((text, position) for text in (*texts, *[UNKNOWN] * is_open))
        self._open.update([key] * is_open)

    def _key_at(self, name: str, position: int) -> str:
        around = self._blocks.around(position)
        block = next((b for b in around if (b, name) in self._local or (b.function and is_parameter(name))), None)
        holder = block or stretch_at(self._scopes.get(name, ()), position)
        self._variables[key := _key(name, holder)] = Variable(name, holder)
        return key

    def with_keys(self, word: str, position: int) -> str:
        """Tells each variable in the word from those of its name in other functions and loops."""
        return REFERENCE.sub(lambda own: f"%{self._key_at(own[1], position)}%", word)

    def variable(self, key: str) -> Variable:
        return self._variables.get(key) or Variable(key, None)

    def is_bound(self, key: str) -> bool:
        """Says whether the variable is one of a recipe or a job, and so goes by another name in the next."""
        return key in self._bound

    def is_open(self, key: str) -> bool:
        """Says whether the script leaves the value to whoever runs it."""
        return key in self._open or not self.stated(key)

    def values(self, key: str) -> list[str]:
        return self.stated(key) or [UNKNOWN]

    def _stated_values(self, key: str) -> list[str]:
        texts = (*self._texts.get(key, ()), *self.arguments_for(self.variable(key), self._calls))
        words = (self.with_keys(word, at) for text, at in texts for word in with_joined_options(words_in(text)))
        return list(dict.fromkeys(words))

    def arguments_for(self, variable: Variable, calls: Iterable[FunctionCall]) -> Iterator[tuple[str, int]]:
        """Yields the values that calls give to a parameter of a function or of the script, with their positions."""
        if (function := variable.parameter_of) is not None:
            is_shifted = self._is_shifted(variable.holder)
            for call in (own for own in calls if own.name == function):
                for argument in arguments_for(variable.name, call.arguments, is_shifted=is_shifted):
                    yield argument, call.position

    def _shifts_in(self, holder: Block | Scope | None) -> bool:
        return shifts(self._script.text[holder.start : holder.end] if holder else self._script.text)

    @cached_property
    def _calls(self) -> list[FunctionCall]:
        names = {block.function for block in self._blocks.all if block.function}
        return [*shell_calls(self._script, sorted(names)), *self._recipes.calls]


def _key(name: str, block: Block | Scope | None) -> str:
    return f"{name}__{block.start}" if block else name
