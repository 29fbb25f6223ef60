"""Patterns for the words of a shell, with their quotes, and for the place where a command starts."""

import re

_IN_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_QUOTED = r""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`|\{\{[^{}\n]*\}\}"""
SHELL_WORD = re.compile(rf"""(?:{_QUOTED}|{_IN_PARENTHESES}|[^\s;&|"'()\\]|\\.)++""")
SHELL_WORDS = rf"(?P<words>(?:(?:[ \t]|\\\n)*+(?!#){SHELL_WORD.pattern})++)"
COMMAND_START = r"(?m)(?:^|[;&|{(!]|\b(?:if|then|else|do)\b)[ \t]*+"
