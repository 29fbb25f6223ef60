"""Finds the roots that a deployer may apply although it was never read as an object.

Such a deployer stands in a template, in a program, inside another object, or in a chart that could not be rendered.
Or it is encrypted whole.
"""

import os
import re
from collections.abc import Iterator, Sequence

from vaplint.model.matching import is_encrypted
from vaplint.parse.clues import contains_any
from vaplint.sources.deployers import DEPLOYER_KINDS
from vaplint.sources.encrypted_objects import shows_encrypted_kind
from vaplint.sources.follow import Follower
from vaplint.sources.layout import is_fixture, is_in_fixture, is_program, is_program_or_template
from vaplint.sources.roots import Root
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

_COMMENT_LINE = re.compile(rb"(?<![^\r\n])[ \t]*(?:#|//)[^\r\n]*")
_SOURCE_KEYS = (b"repoURL", b"sourceRef")
_PATH = re.compile(
    r"""\bpath \\?["']? [ \t]* [:=] [ \t]*
    (?:&\S+[ \t]+)? (?:[>|]-?\s+)?  # a YAML anchor, and the start of a block scalar
    (?P<quote>\\?["'])? (?P<fixed>[\w./@-]*)
    (?P<computed>[{$%<*[\#]|\\\()?  # how a placeholder or a glob starts
    """,
    re.VERBOSE,
)


def named_by_unseen(
    left_over: Sequence[Root], roots: Sequence[Root], listings: Sequence[Listing], follower: Follower
) -> set[Root]:
    """Returns those of `left_over` that such a deployer names, and those that hold the deployer."""
    # A root to which only a switched-off deployer leads is accounted for.
    switched_off = frozenset[str]().union(*(root.paths for root in roots if root.aside and root.folders))
    candidates = [root for root in left_over if root.entry.path not in switched_off]
    named: set[Root] = set()
    for paths in _unseen_deployers(roots, listings, follower) if candidates else ():
        starts = tuple(start for path in paths for start in _starts_of_paths(path, follower.setup))
        if own := {root for root in candidates if f"{root.entry.path}{os.sep}".startswith(starts)}:
            named |= own | {root for root in candidates if root.entry.path in paths}
    return named


def _unseen_deployers(
    roots: Sequence[Root], listings: Sequence[Listing], follower: Follower
) -> Iterator[frozenset[str]]:
    """Yields the files of each. In a chart, the template has the kind and the values may have the path."""
    content = follower.setup.files.as_utf8
    used = frozenset[str]().union(*(root.paths - root.unrendered - {root.entry.path} for root in roots))
    for paths in {root.unrendered - used for root in roots if not is_fixture(root.entry.folders)}:
        if _shows_deployer(b"\n".join(map(content, paths))):
            yield paths
    followed = {root.entry.path for root in roots if root.entry.is_deployer_file}
    for listing in listings:
        programs = [path for path in listing.others if is_program_or_template(path) and path not in used]
        for path in (*listing.manifests, *programs):
            is_candidate = path not in followed and _shows_deployer(content(path))
            if not is_candidate or is_in_fixture(path, listing.root):
                continue
            if path in programs or not _was_read(path, path in used, follower):
                yield frozenset([path])


def _was_read(path: str, is_used: bool, follower: Follower) -> bool:
    """Says whether the deployers that a file of manifests shows were followed."""
    index = follower.setup.files.index(path)
    if index.faults(DEPLOYER_KINDS.names):
        return is_used  # as a template that another deployer fills in
    # A file that is used and holds no object has a chart's values.
    return bool(follower.deployers_in(index)) or (is_used and not index.has_objects())


def _shows_deployer(text: bytes) -> bool:
    """The quickest test goes first, and taking the comments out of a large file is the slowest."""
    has_source = contains_any(text, _SOURCE_KEYS)
    return has_source and _shows_its_kind(text) and _shows_its_kind(_COMMENT_LINE.sub(b"", text))


def _shows_its_kind(text: bytes) -> bool:
    return DEPLOYER_KINDS.shown_in(text) or shows_encrypted_kind(text)


def _starts_of_paths(path: str, setup: Setup) -> Iterator[str]:
    """Yields how the absolute paths begin that the text of a file may name."""
    code = _COMMENT_LINE.sub(b"", setup.files.as_utf8(path)).decode(errors="replace")
    for match in _PATH.finditer(code):
        # In a program, what has no quotes is an expression.
        is_expression = is_program(path) and not match["quote"]
        is_unknown = is_expression or is_encrypted(code[match.start("fixed") : match.end()])
        fixed = "" if is_unknown else match["fixed"].removeprefix("./")
        is_computed = is_unknown or bool(match["computed"])
        # An absolute path is a probe's or a patch's, and the top folder is nearly always another repository's.
        if fixed.startswith("/") or (not is_computed and not fixed.strip(".")):
            continue
        folder, rest = os.path.split(fixed) if is_computed else (fixed, "")
        if root := setup.repository.root_with(setup.files.stub(path), folder):
            yield os.path.join(os.path.normpath(os.path.join(root, folder)), rest)
