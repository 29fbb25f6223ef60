"""Patterns for the words of a shell, with their quotes, and for the place where a command starts."""

import re

_IN_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_QUOTED = r""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`|\{\{[^{}\n]*\}\}"""
SHELL_WORD = re.compile(rf"""(?:{_QUOTED}|{_IN_PARENTHESES}|[^\s;&|"'()\\]|\\.)++""")
SHELL_WORDS = rf"(?P<words>(?:(?:[ \t]|\\\n)*+(?!#){SHELL_WORD.pattern})++)"

CASE_BRANCH = r"(?:^[ \t]*+|;; *| in +)\(?[^\s()]++(?: +\| +[^\s()]++)*+\)"
_KEYWORD = "if|elif|then|else|do|until|while"
# A line of a pipeline may start with a dash and a key, and one of a recipe with `@`.
_LINE_START = r"^[ \t]*+(?:- +)?(?:[\w-]++: |@)?"
COMMAND_START = rf"(?m)(?:{CASE_BRANCH}|{_LINE_START}|[;&|{{(!]|\b(?:{_KEYWORD})\b)[ \t]*+"
# What may stand before the program or the function that a command runs.
LEADING_WORD = (
    rf"[@+-]*+(?:\w+=\S*|(?<=-)\S*|\d+[smh]?|%\w+%|{_KEYWORD}|RUN|sudo|exec|env|time|timeout|nohup|retry|xargs"
    r"|source|\.|(?:\S*/)?(?:ba|da|k|z|pw)?sh)"
)
_BEFORE_PROGRAM = re.compile(rf"{COMMAND_START}(?:{LEADING_WORD} +){{0,5}}\Z")
_LONGEST_LEAD = 200


def is_program_at(text: str, position: int) -> bool:
    """Says whether the word that starts at a position is what its command runs."""
    return _BEFORE_PROGRAM.search(text, lead_start(text, position), position) is not None


def lead_start(text: str, position: int) -> int:
    """Returns from where the line before a position is searched. A file may be all in one line."""
    earliest = max(position - _LONGEST_LEAD, 0)
    return max(text.rfind("\n", earliest, position) + 1, earliest)
