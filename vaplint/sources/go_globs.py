"""The globs of Go's doublestar, which Terraform and Flux use: `**` stands for folders, and braces hold alternatives."""

import re
from fnmatch import fnmatchcase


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
    return fnmatchcase(names[0], pattern[0].replace("[^", "[!")) and matches(names[1:], pattern[1:])
