"""Marks the lines that YAML folds into one, and those that it parts inside quotes, as a shell would mark them."""

import re

_FOLDED = re.compile(r"(?m)>(?<=[:-] >)[-+]?[ \t]*\n( +)\S.*(?:\n\1.*|\n$)*")
_QUOTED = re.compile(r'"(?<=[:-] ")(?:[^"\\\n]|\\.)*+"')
_ESCAPE = re.compile(r"\\.")


def with_folds(text: str) -> str:
    """Each line keeps its number."""
    return _QUOTED.sub(_parted, _FOLDED.sub(_continued, text))


def _parted(quoted: re.Match[str]) -> str:
    return _ESCAPE.sub(lambda own: "; " if own[0] == r"\n" else own[0], quoted[0])


def _continued(block: re.Match[str]) -> str:
    """YAML joins two lines only if neither is empty or indented further."""
    return re.sub(rf"(?m)^({block[1]}\S.*)(?<!\\)$(?=\n{block[1]}\S)", r"\1 \\", block[0])
