"""Finds the Argo CD and Flux objects that a script writes in a here-document, as many do to start a cluster."""

import re
from collections.abc import Iterator

from vaplint.model.records import record
from vaplint.sources.scripts.comments import without_comments
from vaplint.sources.scripts.here_documents import OPENING, closing_of
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.scripts.words import words_in

_SOURCE_KEY = re.compile(r"(?m)^[ \t-]*(?:repoURL|sourceRef):")
_PATH = re.compile(r"(?m)^[ \t-]*path:[ \t]+(.+)")
_LONGEST_DOCUMENT = 50_000


@record
class WrittenDeployer:
    start: int
    paths: tuple[str, ...]  # as words, which may have variables


def written_deployers(script: ScriptText) -> Iterator[WrittenDeployer]:
    for opening in script.search_code(OPENING) if "repoURL" in script.text or "sourceRef" in script.text else ():
        following = script.text[opening.end() : opening.end() + _LONGEST_DOCUMENT]
        document = without_comments(closing_of(opening).split(following, 1)[0])
        if _SOURCE_KEY.search(document):
            # The top folder is nearly always that of another repository.
            paths = tuple(word for word in words_in(" ".join(_PATH.findall(document))) if word.strip("./"))
            yield WrittenDeployer(opening.start(), paths)
