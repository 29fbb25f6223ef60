"""Version numbers, and the ranges that Helm, Flux and Argo CD accept."""

import re
from collections.abc import Sequence
from functools import lru_cache

Version = tuple[int, int, int]
ANY_PATCH = 999  # X.Y alone stands for its latest patch

_VERSION = re.compile(r"v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?")
_TERM = re.compile(
    r"(>=|<=|!=|[<>=^~]?)\s*v?(\d{1,4}|[xX*])(?:\.(\d{1,4}|[xX*]))?(?:\.(\d{1,4}|[xX*]))?(?:[-+][\w.+-]+)?"
)


@lru_cache(maxsize=1024)
def parse_version(text: str) -> Version | None:
    match = _VERSION.match(text.strip())
    return (int(match[1]), int(match[2]), int(match[3] or ANY_PATCH)) if match else None


def version_of(text: str) -> Version:
    """For text that is known to hold a version."""
    version = parse_version(text)
    if version is None:
        raise ValueError(f"not a version: {text}")
    return version


@lru_cache(maxsize=1024)
def lower_bound(text: str) -> Version:
    major, minor, patch = version_of(text)
    return major, minor, 0 if patch == ANY_PATCH else patch


def show(version: Version) -> str:
    return ".".join(str(part) for part in version if part != ANY_PATCH)


def is_exact(text: str) -> bool:
    return re.fullmatch(r"=?v?\d{1,4}\.\d{1,4}\.\d{1,4}([-+][\w.+-]+)?", text.strip()) is not None


def newest_in_range(constraint: str, known: Sequence[Version]) -> Version | None:
    """The newest of `known`, or of the versions that the range itself names, that it allows."""
    constraint = re.sub(r"(\S+)\s+-\s+(\S+)", r">=\1 <=\2", constraint)
    if _TERM.sub("", constraint).strip(" ,|"):
        return None
    alternatives = [_TERM.findall(part) for part in constraint.split("||")]
    named = [lower_bound(match[0]) for match in _VERSION.finditer(constraint)]
    for candidates in (known, named):
        allowed = [v for v in candidates if any(all(_allows(t, v) for t in terms) for terms in alternatives)]
        if allowed:
            return max(allowed)
    return None


def _allows(term: tuple[str, ...], version: Version) -> bool:
    operator, *parts = term
    bound = tuple(int(part) for part in parts if part.isdigit())
    head = version[: len(bound)]
    if operator in ("^", "~"):
        fixed = min(len(bound), 1 if operator == "^" else 2)
        return head >= bound and version[:fixed] == bound[:fixed]
    comparisons = {">=": head >= bound, "<=": head <= bound, ">": head > bound, "<": head < bound}
    return comparisons.get(operator, (head == bound) != (operator == "!="))
