"""Finds the commands that a shell script groups with braces, parentheses, `if` or `case`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from vaplint.sources.scripts.blocks import Block, blocks_around
from vaplint.sources.scripts.text import ScriptText

# A comment or a message is matched only to pass over it, since a bracket there need not have a partner.
_TOKEN = re.compile(
    r"""[(){}]|#(?<!\S#).*|echo +(?:"[^"\n(]*"|'[^'\n]*')|if(?<!\wif)(?= )|fi\b|case(?= \S+ in\b)|esac\b"""
)
_OPENING_OF = {")": "(", "}": "{", "fi": "if", "esac": "case"}
_STARTS_COMMAND = re.compile(r"""(?:^|[\n;&|({!@"']|\b(?:then|else|do)|[:-] )[ \t]*\Z""")
_AFTER_BAR = re.compile(r"(?<!\|)\|[\s\\]*\Z")
_REDIRECTED = re.compile(r"(?:[})]|fi|esac)[ \t]*(?:2>\S+[ \t]*)?(?:\\\n\s*)?(?:>|\|(?!\|))")
_LOOK_BEHIND = 80


class Groups:
    """Each group runs from the start of what opens it to the start of what closes it."""

    def __init__(self, script: ScriptText) -> None:
        self._script, self._text = script, script.text

    @cached_property
    def redirected(self) -> list[Block]:
        """Those whose output goes into a pipe or a file."""
        return self._nested(lambda start, end: bool(_REDIRECTED.match(self._text, end)) and self._is_command(start))

    @cached_property
    def piped_to(self) -> list[Block]:
        return self._nested(lambda start, _: self._follows(_AFTER_BAR, start))

    @cached_property
    def subshells(self) -> list[Block]:
        return self._nested(lambda start, _: self._text[start] == "(")

    @cached_property
    def braces(self) -> list[Block]:
        return self._nested(lambda start, _: self._text[start] == "{")

    def _nested(self, is_wanted: Callable[[int, int], bool]) -> list[Block]:
        groups: list[Block] = []
        for start, end in self._spans:
            if is_wanted(start, end):
                groups.append(Block(start, end, next(blocks_around(groups, start), None)))
        return groups

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return sorted(self._pairs())

    def _pairs(self) -> Iterator[tuple[int, int]]:
        unclosed: dict[str, list[int]] = defaultdict(list)
        for match in self._script.outside_manifests(_TOKEN):
            token, position = match[0], match.start()
            if token.isalpha() and not self._is_command(position):
                continue
            if token in _OPENING_OF.values():
                unclosed[token].append(position)
            elif token in _OPENING_OF and (starts := unclosed[_OPENING_OF[token]]):
                ends_pattern = token == ")" and unclosed["case"][-1:] > starts[-1:]
                if not ends_pattern:
                    yield starts.pop(), position

    def _is_command(self, position: int) -> bool:
        return self._follows(_STARTS_COMMAND, position)

    def _follows(self, pattern: re.Pattern[str], position: int) -> bool:
        return pattern.search(self._text, max(position - _LOOK_BEHIND, 0), position) is not None
