"""Resolves the escapes with which a quoted string can spell a name, so that a search of the text finds it."""

import re

from vaplint.parse.clues import contains

_BREAK = rb"(?:\r\n?|\n|\xc2\x85|\xe2\x80[\xa8\xa9])"
# Go writes `<`, `>` and `&` as escapes in every JSON dump. No clue has those, so they do not count.
_TELLING = re.compile(rb"\\(?:x[2-7]|u00(?:2[d-fD-F]|3[0-9aA]|[4-7])|U0000|/|%s)" % _BREAK)
# An escaped backslash is matched too, so that its second half starts no escape.
_ESCAPE = re.compile(rb"\\(?:(?:x|u00|U000000)([0-9a-fA-F]{2})|([\\/])|%s[ \t]*)" % _BREAK)


def unescaped(content: bytes, start: int, end: int) -> bytes:
    """Returns the stretch as if all of it stood in double quotes, or no bytes if that would show no further name."""
    if not contains(content, b"\\", start, end) or not _TELLING.search(content, start, end):
        return b""
    return _ESCAPE.sub(_resolved, content[start:end])


def with_escapes_resolved(content: bytes) -> bytes:
    """Only a parser knows what stands in quotes, so the text is given in both readings."""
    resolved = unescaped(content, 0, len(content))
    return b"\n".join((content, resolved)) if resolved else content


def _resolved(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""
