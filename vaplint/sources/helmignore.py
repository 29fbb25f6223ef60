"""Reads a chart's .helmignore."""

from collections.abc import Callable

from vaplint.sources.go_globs import matches_name

HELMIGNORE = ".helmignore"


def ignored_by(content: bytes) -> Callable[[str], bool]:
    """Returns a test of whether helm leaves out the file with some path in the chart."""
    lines = content.decode("utf-8-sig", errors="replace").splitlines()
    rules = [rule for rule in map(str.strip, lines) if rule and not rule.startswith("#")]
    if any(rule.startswith("!") for rule in rules):
        return lambda _: False  # a negation is left to helm, whose versions read it differently
    return lambda name: name == HELMIGNORE or any(_ignores(rule, name) for rule in rules)


def _ignores(rule: str, name: str) -> bool:
    """A rule with no slash matches a name at any depth, and one that ends in a slash matches only folders."""
    parts = name.split("/")[: -1 if rule.endswith("/") else None]
    if "/" not in rule.rstrip("/"):
        return any(matches_name(part, rule.rstrip("/")) for part in parts)
    patterns = rule.strip("/").split("/")
    return len(patterns) <= len(parts) and all(map(matches_name, parts, patterns))
