"""Finds the manifests that a script has in here-documents. Many write an Argo CD or Flux object to start a cluster."""

import re
from collections.abc import Iterator

from vaplint.model.records import record
from vaplint.sources.scripts.comments import without_comments
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import words_in

_OPENING = re.compile(r"""<<(?<!<<<)-? *\\?["']?([A-Za-z_]\w*)(?:[\\|]\n|.)*""")
_MANIFEST_START = re.compile(r"(?:\s*+(?:#.*+|---))*+\s*+(?:apiVersion|kind):")
_SOURCE_KEY = re.compile(r"(?m)^[ \t-]*(?:repoURL|sourceRef):")
_PATH = re.compile(r"(?m)^[ \t-]*path:[ \t]+(.+)")
_LONGEST_DOCUMENT = 50_000


@record
class WrittenDeployer:
    start: int
    paths: tuple[str, ...]  # as words, which may have variables


def manifest_spans(script: ScriptText) -> Iterator[tuple[int, int]]:
    """Yields where each here-document starts and ends that is only data: a manifest with no command in it."""
    text, end = script.text, 0
    for opening, _ in script.search(_OPENING):
        if opening.start() >= end and _MANIFEST_START.match(text, opening.end()):
            if not (closing := _closing_of(opening).search(text, opening.end())):
                return
            end, is_quoted = closing.start(), text[opening.start(1) - 1] in "\"'\\"
            if is_quoted or "$(" not in text[opening.end() : end]:
                yield opening.end(), end


def _closing_of(opening: re.Match[str]) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]*{opening[1]}\b")


def written_deployers(script: ScriptText) -> Iterator[WrittenDeployer]:
    for opening, _ in script.search(_OPENING) if _SOURCE_KEY.search(script.text) else ():
        following = script.text[opening.end() : opening.end() + _LONGEST_DOCUMENT]
        document = without_comments(_closing_of(opening).split(following, 1)[0])
        if _SOURCE_KEY.search(document):
            # The top folder is nearly always that of another repository.
            paths = tuple(word for word in words_in(" ".join(_PATH.findall(document))) if word.strip("./"))
            yield WrittenDeployer(opening.start(), paths)
