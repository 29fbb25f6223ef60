"""Numbers the objects that go into a kustomize build, so that each can be traced to its file when it comes out.

kustomize can note the origins itself, in annotations. It then also logs each transformer on each object, which can
double the time of a build, and a patch that replaces an object's annotations loses its origin. A mark is a field at the
top of an object, which kustomize passes on like any other that it does not know. A generated object has no file, so its
mark is an annotation with the path of its kustomization.
"""

import os
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from typing import Any

from vaplint.model.documents import Document, dig
from vaplint.parse import open_source
from vaplint.sources.render.copy_paths import in_copy, on_disk

MARK = "x-resource-file"
ORIGIN_ANNOTATION = "config.kubernetes.io/origin"
_MARK_LINE = re.compile(rb"\n%s: \d+\n" % MARK.encode())


def numbered(paths: Iterable[str], checkout: str) -> dict[int, str]:
    """A file has one number in all builds, so that they print the same text for an object, which is parsed once.

    Of two files that would have the same number, one gets none.
    """
    by_copy = {in_copy(path, checkout): path for path in paths}
    return {zlib.crc32(os.fsencode(copy)): by_copy[copy] for copy in sorted(by_copy)}


def marked(content: bytes, number: int) -> bytes | None:
    """Returns a file with the number on each of its objects, or None if its layout has no safe place for that."""
    content = content.removeprefix(BOM_UTF8)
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
    return _MARK_LINE.sub(b"\n", output)


def marked_path(built: Document, by_mark: Mapping[int, str], folder: str, checkout: str) -> str:
    """Returns the staged file that an object comes from. Without a mark, kustomize's annotation tells."""
    if isinstance(mark := built.data.get(MARK), int) and mark in by_mark:
        return by_mark[mark]
    fields = dict(re.findall(r"(?m)^(\w+): ['\"]?(.*?)['\"]?$", built.annotations.get(ORIGIN_ANNOTATION, "")))
    relative = fields.get("path") or fields.get("configuredIn") or built.annotations.get(MARK, "")
    return on_disk(os.path.normpath(os.path.join(in_copy(folder, checkout), relative)), checkout)


def without_origin(built: Document) -> dict[str, Any]:
    """Returns the object as the cluster gets it, which is the same however its origin was noted."""
    data = {key: value for key, value in built.data.items() if key != MARK}
    annotations = dig(data, "metadata", "annotations")
    if isinstance(annotations, dict) and (MARK in annotations or ORIGIN_ANNOTATION in annotations):
        own = {key: value for key, value in annotations.items() if key not in (MARK, ORIGIN_ANNOTATION)}
        others = {key: value for key, value in data["metadata"].items() if key != "annotations"}
        data["metadata"] = {"annotations": own, **others} if own else others
    return data


def is_all_marked(output: bytes) -> bool:
    """A patch that replaces a whole object takes its mark away."""
    return not output or all(MARK.encode() in text for text in output.split(b"\n---\n"))
