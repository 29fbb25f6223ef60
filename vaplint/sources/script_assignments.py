"""Reads the values that one script gives to its variables."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from operator import attrgetter

from vaplint.sources.pipeline_variables import bindings_of_pipeline
from vaplint.sources.script_bindings import Binding, Scope
from vaplint.sources.script_blocks import Block, Blocks
from vaplint.sources.script_comments import without_comments
from vaplint.sources.script_recipes import bindings_of_recipes
from vaplint.sources.script_text import ScriptText
from vaplint.sources.script_words import ALL_ARGUMENTS, JOINED_ARGUMENTS, REFERENCE, UNKNOWN, words_in
from vaplint.sources.shell_syntax import COMMAND_START, SHELL_WORD, SHELL_WORDS

_SHELL_ASSIGNMENTS = re.compile(
    rf"{COMMAND_START}(?:(?P<keyword>export|local|readonly|declare) |(?=\w+\+?=)){SHELL_WORDS}"
)
_SHELL_ASSIGNMENT = re.compile(r"(?s)(\w+)(?:\+?=(.*))?")
# As in make, just, YAML and PowerShell.
_OTHER_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:export )?\$?(\w+)([ \t]*[:?]=|[ \t]+\+?=|: )[ \t]*(\S(?:\\\n|.)*)")


class Assignments:
    """All the values that one script gives to each of its variables, whatever their order.

    A variable that holds only inside a function, a loop or a recipe is told from others of its name by where that
    starts. The name with that mark is its key.
    """

    def __init__(self, script: ScriptText) -> None:
        self._script, self.blocks = script, Blocks(script)
        self._local: set[tuple[Block, str]] = {(block, block.variable) for block in self.blocks.all}
        self._texts: dict[str, list[tuple[str, int]]] = defaultdict(list)  # each value, with where it stands
        for block in self.blocks.all:
            self._texts[_key(block.variable, block)] += ((item, block.start - 1) for item in block.items)
        self._bound: set[str] = set()
        self._scopes: dict[str, list[Scope]] = {}  # by the names that hold only in them
        self._read_bindings((*bindings_of_recipes(script), *bindings_of_pipeline(script)))
        self._read_shell_assignments()
        self._read_other_assignments()
        self._read_calls()
        self.values = cache(self._values_of)

    def _read_bindings(self, bindings: Iterable[Binding]) -> None:
        scopes: dict[str, set[Scope]] = defaultdict(set)
        for own in bindings:
            scopes[own.name].update(filter(None, [own.scope]))
            self._bound.update([_key(own.name, own.scope)] if own.scope or own.is_open else ())
            texts = [*own.texts, *[UNKNOWN] * own.is_open]
            self._texts[_key(own.name, own.scope)] += ((text, own.position) for text in texts)
        self._scopes = {name: sorted(own, key=attrgetter("start", "end")) for name, own in scopes.items()}

    def _read_shell_assignments(self) -> None:
        for match, _ in self._script.search(_SHELL_ASSIGNMENTS):
            position, words = match.start("words"), SHELL_WORD.findall(match["words"])
            words = words if match["keyword"] else list(takewhile(lambda word: "=" in word, words))
            functions = (block for block in self.blocks.around(position) if block.function)
            holder = next(functions, None) if match["keyword"] in ("local", "declare") else None
            for own in filter(None, map(_SHELL_ASSIGNMENT.fullmatch, words)):
                self._local.update([(holder, own[1])] if holder else ())
                self._assign(own[1], [without_comments(own[2] or "")], position)

    def _read_other_assignments(self) -> None:
        for match in _OTHER_ASSIGNMENT.finditer(self._script.text):
            name, operator, value = match.groups()
            words = words_in(without_comments(value))[: 1 if operator == ": " else None]
            self._assign(name, [*words, UNKNOWN] if "?" in operator else words, match.start())

    def _assign(self, name: str, texts: Iterable[str], position: int) -> None:
        self._texts[self._key_at(name, position)] += ((text, position) for text in texts)

    def _read_calls(self) -> None:
        functions = {block.function: block for block in self.blocks.all if block.function}
        calls = re.compile(rf"{COMMAND_START}(?P<name>{'|'.join(functions)})[ \t]{SHELL_WORDS}")
        for match, _ in self._script.search(calls) if functions else ():
            for number, word in enumerate(SHELL_WORD.findall(match["words"]), 1):
                for name in (str(number), ALL_ARGUMENTS, JOINED_ARGUMENTS):
                    self._texts[_key(name, functions[match["name"]])].append((word, match.start("words")))

    def _key_at(self, name: str, position: int) -> str:
        is_argument = name.isdigit() or name in (ALL_ARGUMENTS, JOINED_ARGUMENTS)
        around = self.blocks.around(position)
        block = next((b for b in around if (b, name) in self._local or (is_argument and b.function)), None)
        return _key(name, block or self._scope_at(name, position))

    def is_bound(self, key: str) -> bool:
        """Says whether the variable is one of a recipe or a job, and so goes by another name in the next."""
        return key in self._bound

    def _scope_at(self, name: str, position: int) -> Scope | None:
        scopes = self._scopes.get(name, ())
        count = bisect(scopes, position, key=attrgetter("start"))
        return scopes[count - 1] if count and position < scopes[count - 1].end else None

    def with_keys(self, word: str, position: int) -> str:
        """Tells each variable in the word from those of its name in other functions and loops."""
        return REFERENCE.sub(lambda own: own[0].replace(own[1], self._key_at(own[1], position), 1), word)

    def _values_of(self, key: str) -> list[str]:
        texts = self._texts.get(key, ())
        words = (self.with_keys(word, position) for text, position in texts for word in words_in(text))
        return list(dict.fromkeys(words)) or [UNKNOWN]


def _key(name: str, block: Block | Scope | None) -> str:
    return f"{name}__{block.start}" if block else name
