"""Parses a CRD without its schemas, which can have a megabyte, for a caller that needs only its names and versions."""

import re
from collections.abc import Sequence

from vaplint.model.documents import Document
from vaplint.parse.chunks import Chunk
from vaplint.parse.index import Entry, documents_in
from vaplint.parse.objects import documents_of
from vaplint.parse.source import Source

# The key, and the lines that are blank or indented more deeply.
SCHEMA = re.compile(rb"(\n +)openAPIV3Schema:\r?(?:\1 .*|\n *\r?$)++", re.MULTILINE)


def outlines_in(entry: Entry) -> Sequence[Document]:
    """Returns the entry's objects, perhaps without schemas and without true positions.

    A syntax error in a schema does not hide its CRD.
    """
    if not isinstance(entry, Chunk) or entry.is_json or entry.whole:
        return documents_in(entry)
    if entry.source.exhaustive and (whole := documents_of(entry)):
        return whole
    if entry.outline is None:
        text = SCHEMA.sub(rb"\1openAPIV3Schema: {}", entry.source.content[entry.start : entry.end])
        # What is left does not parse if it uses an anchor of a schema.
        entry.outline = documents_of(Chunk(Source(entry.source.path, text), 0, len(text))) or documents_of(entry)
    return entry.outline
