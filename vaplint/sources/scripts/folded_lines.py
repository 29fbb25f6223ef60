"""Marks the lines that YAML folds into one, as a shell would mark a command that goes on."""

import re

_FOLDED = re.compile(r"(?m)>(?<=[:-] >)[-+]?[ \t]*\n( +)\S.*(?:\n\1.*|\n$)*")


def with_folds(text: str) -> str:
    """Each line keeps its number."""
    return _FOLDED.sub(_continued, text)


def _continued(block: re.Match[str]) -> str:
    """YAML joins two lines only if neither is empty or indented further."""
    return re.sub(rf"(?m)^({block[1]}\S.*)(?<!\\)$(?=\n{block[1]}\S)", r"\1 \\", block[0])
