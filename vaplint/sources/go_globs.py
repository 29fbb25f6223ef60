"""The globs of Go: those of filepath.Match, which helm and Fleet use, and of doublestar, which Terraform and Flux use.

In doublestar's, `**` stands for folders, braces hold alternatives, and `[!a]` is the same as `[^a]`.
"""

import glob
import re
from fnmatch import fnmatchcase

_ESCAPE_OR_CLASS = re.compile(r"\\(?P<escaped>.)|\[(?P<negated>\^?)(?P<members>[^]]+)\]")


def matches_name(name: str, pattern: str) -> bool:
    """Matches as filepath.Match does. Unlike in Python, a backslash escapes, and only `^` negates a class."""
    return fnmatchcase(name, _ESCAPE_OR_CLASS.sub(_for_python, pattern))


def _for_python(part: re.Match[str]) -> str:
    if part["escaped"]:
        return glob.escape(part["escaped"])
    # No name has a slash, so that member only keeps a `!` from standing first.
    return f"[{'!' if part['negated'] else '/'}{part['members']}]"


def alternatives(pattern: str) -> list[str]:
    """Returns the patterns without braces for which this one stands."""
    match = re.search(r"\{([^{}]*)\}", pattern)
    if not match:
        return [pattern]
    return [own for word in match[1].split(",") for own in alternatives(pattern.replace(match[0], word, 1))]


def matches(names: list[str], pattern: list[str]) -> bool:
    """Both the path and the pattern, which has no braces, are split at their slashes."""
    if not names or not pattern:
        return not names and not pattern
    if pattern[0] == "**":
        return any(matches(names[skip:], pattern[1:]) for skip in range(len(names) + 1))
    return matches_name(names[0], pattern[0].replace("[!", "[^")) and matches(names[1:], pattern[1:])
