"""Lists the scripts and settings that write or close a gate, where nothing that vaplint follows applies them."""

import re
from collections.abc import Container, Iterator

from vaplint.model.locations import Location, Unread
from vaplint.parse.clues import contains
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.layout import is_in_fixture, is_script
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

_KEY = b"ailurePolicy"  # as in `failurePolicy` and `validatingWebhookFailurePolicy`
# The setting may be in any syntax, such as that of --set, sed or yq. It may not be in a comment.
_CLOSES = re.compile(rb"""(?m)^[^#\n]*?%b[\\"' ]*[:=][\\"' ]*Fail\b""" % _KEY)
_TYPE = re.compile(rb"(?m)^[ \t]*(?:apiVersion|kind):.*\n[ \t]*(?:apiVersion|kind):.*")


def loose_gates(listing: Listing, used: Container[str], listed: Container[str], setup: Setup) -> Iterator[Unread]:
    """`used` has the files that a deployer reads. `listed` has those that are already not read, as they are shown."""
    files = setup.files
    # A key in a JSON file is usually a schema's.
    texts = (path for path in listing.manifests if contains(files.as_utf8(path), _KEY) and not path.endswith(".json"))
    # A YAML file that shows a whole gate is accounted for by that gate.
    unused = (path for path in texts if path not in used and not setup.shows_gate(path))
    settings = (path for path in unused if not files.index(path).has_objects())
    for path in (*filter(is_script, listing.others), *settings):
        if found := _first_sign(files.as_utf8(path), setup):
            start, reason = found
            location = Location(files.show(path), files.as_utf8(path).count(b"\n", 0, start) + 1)
            if location.path not in listed and not is_in_fixture(path, listing.root):
                yield Unread(location, f"{reason}, and vaplint does not see what applies it", advice=UNFOLLOWED_ADVICE)


def _first_sign(content: bytes, setup: Setup) -> tuple[int, str] | None:
    """Returns where the text shows a gate or closes one, and which of the two it does."""
    for match in _TYPE.finditer(content) if contains(content, b"apiVersion:") else ():
        if setup.gates.shown_in(match[0]):
            return match.start(), "it writes a gate"
    closing = _CLOSES.search(content) if contains(content, _KEY) else None
    return (closing.start(), "it sets a failurePolicy to Fail") if closing else None
