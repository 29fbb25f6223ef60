"""Spells out the paths that a word with variables may stand for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse, islice, takewhile

from vaplint.sources.script_blocks import Block, Blocks
from vaplint.sources.script_comments import without_comments
from vaplint.sources.script_text import ScriptText
from vaplint.sources.script_words import ALL_ARGUMENTS, STATES_NOTHING, UNKNOWN, words_in

_MOST_SPELLINGS = 200
_MOST_ALIASES = 50
_MOST_STEPS = 2000  # for one word, since variables may be made of each other
_LONGEST_SPELLING = 1000  # each step may double it
_REFERENCE = re.compile(r"%(\w+)(?:\?([^%\s]*))?%")
_PATH = re.compile(rf"(?!/)[\w./*@+{UNKNOWN}-]{{1,500}}")  # glob recurses once for each folder
_IN_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_QUOTED = r""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`|\{\{[^{}\n]*\}\}"""
_SHELL_WORD = re.compile(rf"""(?:{_QUOTED}|{_IN_PARENTHESES}|[^\s;&|"'()\\]|\\.)++""")
_SHELL_WORDS = rf"(?P<words>(?:(?:[ \t]|\\\n)*+(?!#){_SHELL_WORD.pattern})++)"
_COMMAND_START = r"(?m)(?:^|[;&|{(!]|\b(?:if|then|else|do)\b)[ \t]*+"
_SHELL_ASSIGNMENTS = re.compile(
    rf"{_COMMAND_START}(?:(?P<keyword>export|local|readonly|declare) |(?=\w+\+?=)){_SHELL_WORDS}"
)
_SHELL_ASSIGNMENT = re.compile(r"(?s)(\w+)(?:\+?=(.*))?")
# As in make, just, YAML and PowerShell.
_OTHER_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:export )?\$?(\w+)([ \t]*[:?]=|[ \t]+\+?=|: )[ \t]*(\S(?:\\\n|.)*)")


class Variables:
    """All the values that one script gives to each of its variables, whatever their order.

    A variable that holds only inside a function or a loop is told from others of its name by where that starts.
    """

    def __init__(self, script: ScriptText) -> None:
        self._script, self.blocks = script, Blocks(script)
        self._local: set[tuple[Block, str]] = {(block, block.variable) for block in self.blocks.all}
        self._texts: dict[str, list[tuple[str, int]]] = defaultdict(list)  # each value, with where it stands
        for block in self.blocks.all:
            self._texts[_key(block.variable, block)] += ((item, block.start - 1) for item in block.items)
        self._read_shell_assignments()
        self._read_other_assignments()
        self._read_calls()
        self._paths, self._values = cache(self._paths_of), cache(self._values_of)
        self._aliases = cache(self._aliases_of)

    def paths(self, word: str, position: int) -> list[str]:
        """Returns relative paths, with `UNKNOWN` for each part that the script does not state."""
        return self._paths(self.with_keys(word, position))

    def aliases(self, word: str, position: int) -> list[str]:
        """Returns the word with none, some and all of its variables replaced. Two that share an alias may be equal."""
        return self._aliases(self.with_keys(word, position))

    def names_of_paths(self, words: Iterable[str], position: int) -> set[str]:
        """Two variables that the script does not set are not the same path, though both have an unknown value."""
        aliases = (map(posixpath.normpath, self.aliases(word, position)) for word in words if not word.startswith("-"))
        return {own for first, *rest in aliases for own in (first, *filterfalse(STATES_NOTHING.fullmatch, rest))}

    def _read_shell_assignments(self) -> None:
        for match, _ in self._script.search(_SHELL_ASSIGNMENTS):
            position, words = match.start("words"), _SHELL_WORD.findall(match["words"])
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
        calls = re.compile(rf"{_COMMAND_START}(?P<name>{'|'.join(functions)})[ \t]{_SHELL_WORDS}")
        for match, _ in self._script.search(calls) if functions else ():
            for number, word in enumerate(_SHELL_WORD.findall(match["words"]), 1):
                for name in (str(number), ALL_ARGUMENTS):
                    self._texts[_key(name, functions[match["name"]])].append((word, match.start("words")))

    def _key_at(self, name: str, position: int) -> str:
        is_argument = name.isdigit() or name == ALL_ARGUMENTS
        around = self.blocks.around(position)
        return _key(name, next((b for b in around if (b, name) in self._local or (is_argument and b.function)), None))

    def with_keys(self, word: str, position: int) -> str:
        """Tells each variable in the word from those of its name in other functions and loops."""
        return _REFERENCE.sub(lambda own: own[0].replace(own[1], self._key_at(own[1], position), 1), word)

    def _paths_of(self, word: str) -> list[str]:
        spellings = islice(filter(_PATH.fullmatch, self._spellings(word)), _MOST_SPELLINGS)
        return list(dict.fromkeys(spellings))

    def _aliases_of(self, word: str) -> list[str]:
        return list(islice(self._spellings(word), _MOST_ALIASES))

    def _spellings(self, word: str) -> Iterator[str]:
        pending = [(word, frozenset[str]())]
        for text, replaced in islice(pending, _MOST_STEPS):
            yield re.sub(f"{UNKNOWN}+", UNKNOWN, text)
            if len(text) <= _LONGEST_SPELLING and (match := _REFERENCE.search(text)):
                # `DIR=$DIR/sub` would never end, and the default in `ENV=${ENV:-dev}` may be overridden.
                own = [UNKNOWN] if match[1] in replaced else self._values(match[1])
                values = [*own, *filter(None, [match[2]])][: max(_MOST_STEPS - len(pending), 0)]
                pending += ((text.replace(match[0], value), replaced | {match[1]}) for value in values)

    def _values_of(self, key: str) -> list[str]:
        texts = self._texts.get(key, ())
        words = (self.with_keys(word, position) for text, position in texts for word in words_in(text))
        return list(dict.fromkeys(words)) or [UNKNOWN]


def _key(name: str, block: Block | None) -> str:
    return f"{name}__{block.start}" if block else name
