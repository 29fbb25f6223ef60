"""Finds the uses of a variable or an alias that stands for the start of a command."""

import re
from collections.abc import Iterator

from vaplint.sources.scripts.shell_syntax import is_program_at
from vaplint.sources.scripts.text import ScriptText

_DEFINITION = re.compile(r"(?<![\w-])(alias +)?(\w[\w-]*+) *[:?]?= *(?:\([^()]*+\)|[^\s=])*+\Z")
_LONGEST_DEFINITION = 200


def uses_of_definition(script: ScriptText, position: int) -> Iterator[re.Match[str]]:
    """If the word at a position starts the value of a variable or an alias, yields each command that runs that."""
    text = script.text
    start = max(text.rfind("\n", 0, position) + 1, position - _LONGEST_DEFINITION)
    if definition := _DEFINITION.search(text, start, position):
        name = re.escape(definition[2])
        use = name if definition[1] else rf"\$(?:{name}|[({{]{name}(?:\[@\])?[)}}])"
        for match, _ in script.search_run(re.compile(rf'{use}"?(?=[ \t])')):
            if is_program_at(text, match.start() - text.endswith('"', 0, match.start())):
                yield match
