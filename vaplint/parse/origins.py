"""The way back from a value to its place in a file."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from vaplint.model.documents import Provenance
from vaplint.model.locations import KeyPath, Location
from vaplint.model.records import record
from vaplint.parse.chunks import Chunk
from vaplint.parse.spans import Found, find

_COMMENT = re.compile(r"(?<!\S)#([^\r\n]*)")


@record
class FileOrigin:
    chunk: Chunk
    document: int = 0  # which of the chunk's
    prefix: KeyPath = ()  # from that document's root to the object
    secret: bool = False  # no text of it may be shown

    @property
    def provenance(self) -> Provenance:
        return self.chunk.source.provenance

    def find(self, keys: KeyPath) -> Found | None:
        roots = self.chunk.spans()
        if self.document >= len(roots):
            return None
        return find(roots[self.document], (*self.prefix, *keys), self.chunk.text)

    def locate(self, keys: KeyPath) -> Location:
        found = self.find(keys)
        if found is None:
            return self.chunk.location()
        start = (found.key or found.value).start
        # A flow mapping may hold anything, such as a chart's passwords.
        opaque = found.value.shape == "mapping" and found.value.style == "flow"
        end = start if self.secret else found.value.start + 1 if opaque else found.value.end
        return self.chunk.location(start, end)

    def comments(self) -> Sequence[tuple[str, Location]]:
        own = self.find(()) if self.chunk.contains(b"vaplint") and not self.chunk.is_json else None
        if own is None:
            return ()
        text = self.chunk.text
        start, end = self._extent(own, text)
        # The first line of a block scalar may end in a comment.
        scalars = [
            (text.find("\n", span.start) if span.style in ("|", ">") else span.start, span.end)
            for span in own.value.scalars()
        ]
        comments = []
        while match := _COMMENT.search(text, start, end):
            before = bisect_right(scalars, (match.start(), len(text))) - 1
            if before >= 0 and match.start() < scalars[before][1]:
                start = scalars[before][1]
            else:
                comments.append((match[1].strip(), self.chunk.location(match.start())))
                start = match.end()
        return comments

    def _extent(self, own: Found, text: str) -> tuple[int, int]:
        """An item of a list reaches from the end of the one before it to its own last line."""
        if self.chunk.whole or not self.prefix or not isinstance(index := self.prefix[-1], int):
            return 0, len(text)
        sibling = FileOrigin(self.chunk, self.document, (*self.prefix[:-1], index - 1))
        previous = sibling.find(()) if index else None
        return _line_end(text, previous.value.end) if previous else 0, _line_end(text, own.value.end)


def _line_end(text: str, end: int) -> int:
    return (text.find("\n", max(end - 1, 0)) + 1) or len(text)
