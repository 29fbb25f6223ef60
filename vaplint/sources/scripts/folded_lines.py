"""Marks the lines that YAML folds into one, as a shell would mark a command that goes on."""

import re

_FOLDED = re.compile(rb">(?<=[:-] >)[-+]?[ \t]*\r?\n( +)\S.*(?:\n\1.*|\n\r?$)*", re.MULTILINE)


def with_folds(content: bytes) -> bytes:
    """Each line keeps its number."""
    return _FOLDED.sub(_continued, content)


def _continued(block: re.Match[bytes]) -> bytes:
    """YAML joins two lines only if neither is empty or indented further."""
    return re.sub(rb"(?m)^(%s\S.*?)(?<!\\)\r?$(?=\n%s\S)" % (block[1], block[1]), rb"\1 \\", block[0])
