"""Finds the documents that kustomize leaves out of a build without an error.

kustomize cuts a file's bytes at each line that starts with `---`, and reads only the first document of each piece.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.parse import FileOrigin, Index
from vaplint.parse.chunks import Chunk
from vaplint.parse.objects import documents_of
from vaplint.sources.kinds import Kinds

_ADVICE = "save the file as UTF-8 with LF or CRLF line endings, and put a line `---` between its documents"


def lost_documents(files: Index, gates: Kinds) -> Iterator[Unread]:
    """Yields one entry for each file that loses objects. The file is broken if one of them is a gate."""
    for _, chunks in groupby(files.chunks, attrgetter("source")):
        if lost := list(_lost(list(dict.fromkeys(chunk.whole or chunk for chunk in chunks)))):
            lost_gates = [document for document in lost if gates.has(document.group, document.kind)]
            reason = "kustomize leaves this object out, since it does not see where the document before it ends"
            yield Unread((lost_gates or lost)[0].locate(), reason, bool(lost_gates), _ADVICE, bool(lost_gates))


def _lost(chunks: list[Chunk]) -> Iterator[Document]:
    """`chunks` are those of one file, with each list as a whole."""
    # Lines that end in a carriage return alone are not cut apart, so one chunk then holds several documents.
    for chunk in chunks:
        if chunk.kind is None and (chunk.contains(b"\r---") or chunk.contains(b"\r...")):
            yield from (d for d in documents_of(chunk) if isinstance(d.origin, FileOrigin) and d.origin.document)
    for earlier, later in pairwise(chunks):
        source = later.source
        if source.encoding != "utf-8" or b"\n---" not in source.content[earlier.end - 1 : later.start + len(b"---")]:
            yield from documents_of(later)
