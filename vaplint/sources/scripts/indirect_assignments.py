"""Finds the values that a script gives to a variable by a command or an expansion, or in a language of code."""

import re
from collections.abc import Iterator

from vaplint.sources.scripts.shell_syntax import SHELL_WORD
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import name_in_context

_DEFAULT = re.compile(r"\$\{(\w+):?=((?:[^{}\n]|\{[^{}\n]*+\})++)\}")
_LINES = re.compile(r"(?:mapfile|readarray) (?:[^<\n]{0,80} )?(\w+) *< *<(\(.*)")
_ASKED_FOR = re.compile(rf"read(?<![\w-]read)(?<!while read)(?: +(?!<){SHELL_WORD.pattern}){{0,9}} +(\w+)(?![^\s;])")
_FOR_LATER_STEPS = re.compile(r"""echo +["']?([\w-]+)=(.{1,500}?)>> *"?\$\{?GITHUB_(ENV|OUTPUT)""")
# Of code, only a string, a list of strings and the name of another variable are read.
_STRING = re.compile(r""""[^"\n]*+"|'[^'\n]*+'""")
_VALUE = rf"(?:(?P<other>\w++)|{_STRING.pattern}|@?[\[(]\s*+(?:(?:{_STRING.pattern})[\s,]*+)++[\])])"
_IN_CODE = re.compile(
    rf"(?m)^[ \t]*+(?:(?:def|String|const|let|var) +|env\.|\$env:|\$?(?=\w+ = @?[\[(]))(\w+) *= *({_VALUE});?$"
)
_LOOP_IN_CODE = re.compile(rf"for(?:each)? *\(?(?:const |let |def |\$)?(\w+) (?:in|of) (\$?{_VALUE})(?:\)\s*\{{|:)")


def indirect_assignments(script: ScriptText) -> Iterator[tuple[str, str, int]]:
    """Yields each name with its text and its position. Such a variable may have other values too."""
    for match in script.search_code(_DEFAULT):
        yield match[1], match[2], match.start()
    for match in script.search_code(_LINES):
        yield match[1], f"${match[2]}", match.start()
    for match in script.search_code(_ASKED_FOR):
        yield match[1], "", match.start()
    for match in script.search_code(_FOR_LATER_STEPS):
        yield name_in_context("outputs" if match[3] == "OUTPUT" else "", match[1]), match[2], match.start()
    for match in (*script.search_code(_IN_CODE), *script.search_code(_LOOP_IN_CODE)):
        yield match[1], f"${match['other']}" if match["other"] else " ".join(_STRING.findall(match[2])), match.start()
