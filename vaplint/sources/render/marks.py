"""Numbers the objects that go into a kustomize build, so that each can be traced to its file when it comes out.

kustomize can note the origins itself, in annotations. It then also logs each transformer on each object, which can
double the time of a build, and a patch that replaces an object's annotations loses its origin. A mark is a field at the
top of an object, which kustomize passes on like any other that it does not know. A generated object has no file, so its
mark is an annotation with the path of its kustomization.
"""

import os
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

from vaplint.model.documents import dig
from vaplint.parse import open_source

MARK = "x-resource-file"
_MARK_LINE = re.compile(rb"(?m)^%s: \d+\n" % MARK.encode())


def numbered(paths: Iterable[str]) -> dict[int, str]:
    """A file has one number in all builds, so that they print the same text for an object, which is parsed once.

    Of two files that would have the same number, one gets none.
    """
    return {zlib.crc32(os.fsencode(path)): path for path in sorted(paths)}


def marked(content: bytes, number: int) -> bytes | None:
    """Returns a file with the number on each of its objects, or None if its layout has no safe place for that."""
    index = open_source("", content)
    # A chunk declares its kind only if it is one block mapping that starts in the first column.
    is_plain = all(c.kind and not c.whole and not c.is_json and c.source.content == content for c in index.chunks)
    if index.file_faults or not is_plain or MARK.encode() in content:
        return None
    starts = [chunk.start for chunk in index.chunks]
    pieces = (content[start:end] for start, end in zip((0, *starts), (*starts, len(content)), strict=True))
    return f"{MARK}: {number}\n".encode().join(pieces)


def marked_generator(generator: Mapping[str, Any], path: str) -> Mapping[str, Any]:
    """One that merges into another's object keeps that object's mark. Options of a wrong type are left to kustomize."""
    options, annotations = generator.get("options") or {}, dig(generator, "options", "annotations") or {}
    if generator.get("behavior") == "merge" or not isinstance(options, dict) or not isinstance(annotations, dict):
        return generator
    return {**generator, "options": {**options, "annotations": {**annotations, MARK: path}}}


def without_marks(output: bytes) -> bytes:
    """Returns what one build printed, in the form in which it can go into another."""
    return _MARK_LINE.sub(b"", output)


def is_all_marked(output: bytes) -> bool:
    """A patch that replaces a whole object takes its mark away."""
    return not output or all(MARK.encode() in text for text in output.split(b"\n---\n"))
