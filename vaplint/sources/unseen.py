"""Finds the roots that a deployer may apply although it was never read as an object.

Such a deployer stands in a template, in a program, inside another object, or in a chart that could not be rendered.
"""

import os
import re
from collections.abc import Iterator, Sequence

from vaplint.sources.apply import DeployerFile
from vaplint.sources.follow import DEPLOYER_KINDS, Follower
from vaplint.sources.layout import folders_of, is_fixture, is_program, is_template
from vaplint.sources.roots import Root
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

_COMMENT_LINE = re.compile(rb"(?m)^[ \t]*(?:#|//).*")
_NAMES_A_SOURCE = re.compile(rb"repoURL|sourceRef")
# The fixed start of a path, and the character that starts a computed part.
_PATH = re.compile(r"""\bpath\\?["']?[ \t]*[:=][ \t]*(?P<quote>\\?["'])?(?P<fixed>[\w./@-]*)(?P<computed>[{$%<*\\]?)""")


def named_by_unseen(
    left_over: Sequence[Root], roots: Sequence[Root], listings: Sequence[Listing], follower: Follower
) -> set[Root]:
    """Returns those of `left_over` that such a deployer names, and those that hold the deployer."""
    # A root to which only a switched-off deployer leads is accounted for.
    switched_off = frozenset[str]().union(*(root.paths for root in roots if root.aside and root.folders))
    candidates = [root for root in left_over if root.entry.path not in switched_off]
    named: set[Root] = set()
    for path in _unseen_deployers(roots, listings, follower) if candidates else ():
        starts = tuple(_starts_of_paths(path, follower.setup))
        if own := {root for root in candidates if f"{root.entry.path}{os.sep}".startswith(starts)}:
            named |= own | {root for root in candidates if path in root.paths or path in root.unrendered}
    return named


def _unseen_deployers(roots: Sequence[Root], listings: Sequence[Listing], follower: Follower) -> Iterator[str]:
    files = follower.setup.files
    used = frozenset[str]().union(*(root.paths - root.unrendered - {root.entry.path} for root in roots))
    unrendered = frozenset[str]().union(*(root.unrendered for root in roots)) - used
    deployer_files = {root.entry.path for root in roots if isinstance(root.entry.apply.source, DeployerFile)}

    def is_unseen(path: str) -> bool:
        index = files.index(path)
        has_faults = bool(index.faults(DEPLOYER_KINDS.names))
        if path in used:  # as a chart's values or a deployer's template, it was read by other means
            return not has_faults and not follower.deployers_in(index) and index.has_objects()
        return has_faults or not follower.deployers_in(index)

    for listing in listings:
        manifests = set(listing.manifests)
        programs = (path for path in listing.others if (is_program(path) or is_template(path)) and path not in used)
        for path in {*manifests, *programs, *unrendered} - deployer_files:
            if not _shows_deployer(files.content(path)) or is_fixture(folders_of(os.path.dirname(path), listing.root)):
                continue
            if path not in manifests or is_unseen(path):
                yield path


def _shows_deployer(text: bytes) -> bool:
    """The whole text is tested first, since that is much quicker than taking its comments out."""
    if not DEPLOYER_KINDS.shown_in(text):
        return False
    code = _COMMENT_LINE.sub(b"", text)
    return DEPLOYER_KINDS.shown_in(code) and _NAMES_A_SOURCE.search(code) is not None


def _starts_of_paths(path: str, setup: Setup) -> Iterator[str]:
    """Yields how the absolute paths begin that the text of a file may name."""
    code = _COMMENT_LINE.sub(b"", setup.files.content(path)).decode(errors="replace")
    for match in _PATH.finditer(code):
        # In a program, what has no quotes is an expression.
        is_expression = is_program(path) and not match["quote"]
        fixed = "" if is_expression else match["fixed"].removeprefix("./")
        is_computed = is_expression or bool(match["computed"])
        # An absolute path is a probe's or a patch's, and the top folder is nearly always another repository's.
        if fixed.startswith("/") or (not is_computed and not fixed.strip(".")):
            continue
        folder, rest = os.path.split(fixed) if is_computed else (fixed, "")
        if root := setup.repository.root_with(setup.files.stub(path), folder):
            yield os.path.join(os.path.normpath(os.path.join(root, folder)), rest)
