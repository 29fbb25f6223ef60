"""Keeps what is in a Secret out of every result, by replacing it before it is used.

A word that no other file and none of vaplint's rules has cannot match anything, so a stand-in for it gives the same
verdict. A word that they do have is no secret.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from vaplint.settings.data import RULES
from vaplint.sources.files import Files
from vaplint.sources.walk import Listing

_WORD = re.compile(r"[^\W_]+")
_CEL_WORDS = b"""request object oldObject userInfo username groups resource subResource operation namespace metadata has
    in exists all size matches contains startsWith endsWith true false null"""
_LONGEST_PLAIN_NUMBER = 3  # versions, timeouts and replica counts


class Concealer:
    def __init__(self, public_texts: Callable[[], Iterable[bytes]]) -> None:
        self._public_texts = public_texts

    @cached_property
    def _public_words(self) -> frozenset[str]:
        texts = (*self._public_texts(), *(path.read_bytes() for path in RULES.rglob("*.yaml")), _CEL_WORDS)
        # Splitting at blanks is far quicker than the pattern, which then meets each piece only once.
        pieces = set(chain.from_iterable(map(bytes.split, texts)))
        return frozenset(_WORD.findall(b" ".join(pieces).decode(errors="replace")))

    def text(self, secret: str) -> str:
        return _WORD.sub(lambda match: self._word(match[0]), secret)

    def value(self, secret: Any) -> Any:
        """Keys are kept, since they are the chart's and not the user's."""
        if isinstance(secret, dict):
            return {key: self.value(item) for key, item in secret.items()}
        if isinstance(secret, list):
            return list(map(self.value, secret))
        if type(secret) is int:
            return int(self.text(str(secret)))
        return self.text(secret) if isinstance(secret, str) else secret

    def _word(self, word: str) -> str:
        number = word.removeprefix("v")
        if (number.isdecimal() and len(number) <= _LONGEST_PLAIN_NUMBER) or word in self._public_words:
            return word
        import hashlib

        # Twelve bits tell two words apart, and are too few to confirm a guess.
        digest = hashlib.sha256(word.encode(errors="replace")).hexdigest()[:3]
        return str(1000 + int(digest, 16)) if word.isdecimal() else f"redacted{digest}"


def public_texts(listings: Sequence[Listing], files: Files) -> Iterator[bytes]:
    """Yields the input's objects other than Secrets, and its charts' templates and default values."""
    for listing in listings:
        for chunk in (chunk for path in listing.manifests for chunk in files.index(path).chunks):
            # A file that is no object may be what a Secret is generated from.
            is_other_object = chunk.contains(b"apiVersion") and not chunk.contains(b"Secret")
            if chunk.kind not in (None, "Secret") or is_other_object:
                yield chunk.source.content[chunk.start : chunk.end]
        yield from (os.fsencode(path[len(listing.root) :]) for path in (*listing.manifests, *listing.kustomizations))
        for chart in map(os.path.dirname, listing.charts):
            yield files.content(os.path.join(chart, "values.yaml"))
            for folder, _, names in os.walk(os.path.join(chart, "templates")):
                texts = (files.content(os.path.join(folder, name)) for name in names)
                yield from (text for text in texts if not re.search(rb"kind: *Secret\b", text))
