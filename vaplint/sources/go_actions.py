"""Finds the actions of a Go template. A literal or a comment in an action may have braces of its own."""

import re

LITERAL = r""""(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'"""
# The groups are the mark that trims to the left, the body, and the mark that trims to the right.
ACTION = re.compile(rf"""\{{\{{(-\s)?(/\*.*?\*/|(?:{LITERAL}|[^"`'])*?)(\s-)?\}}\}}""", re.DOTALL)
