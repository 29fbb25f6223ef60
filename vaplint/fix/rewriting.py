"""Applies placed changes to the bytes of files, in memory."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from vaplint.model.changes import Change
from vaplint.model.locations import KeyPath
from vaplint.model.matching import has_placeholder
from vaplint.parse import FileOrigin
from vaplint.parse.chunks import Chunk, json_as_yaml
from vaplint.parse.edits import CannotEdit, plan
from vaplint.parse.embedded import EmbeddedChunk, masked
from vaplint.parse.limits import ParseError
from vaplint.parse.spans import compose, find
from vaplint.sources.files import path_of
from vaplint.sources.render.origins import AbsentFileOrigin, HelmOrigin
from vaplint.sources.render.template_lines import WrittenObject, documents_in

_ACTION = re.compile(r"\{\{.*?\}\}", re.DOTALL)
_ACTION_LINE = re.compile(r"^[ \t]*(?:\{\{(?:(?!\}\}).)*\}\}[ \t]*)+\r?$", re.MULTILINE | re.DOTALL)
_NOT_FOLLOWED = "the template cannot be followed there"


def rewrite(changes: Sequence[Change]) -> dict[str, bytes]:
    """The new content of each file. Raises CannotEdit."""
    by_file: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        by_file[path_of(change.place.document)].append(change)
    try:
        return {path: _rewritten(own) for path, own in by_file.items()}
    except (ParseError, IndexError):
        raise CannotEdit("the source cannot be followed there") from None


def _rewritten(changes: list[Change]) -> bytes:
    # Where helm fails for one cluster, that cluster reads a template with no actions as a plain file.
    for origin in (change.place.document.origin for change in changes):
        if isinstance(origin, HelmOrigin):
            return origin.as_saved(_template(origin.template, changes).encode())
    by_chunk: dict[Chunk, list[tuple[FileOrigin, Change]]] = defaultdict(list)
    for change in changes:
        origin = change.place.document.origin
        if isinstance(origin, AbsentFileOrigin):
            raise CannotEdit(f"{origin.path} does not exist")
        if not isinstance(origin, FileOrigin):
            raise CannotEdit("its source is not YAML that can be edited")
        if origin.secret or "sops" in change.place.document.data:
            raise CannotEdit("it is in a Secret, an encrypted file or a template")
        by_chunk[origin.chunk].append((origin, change))
    source = next(iter(by_chunk)).source
    content = source.content
    for chunk in sorted(by_chunk, key=lambda chunk: -chunk.start):
        text = chunk.text
        for own, change in by_chunk[chunk]:
            as_yaml = masked if isinstance(chunk, EmbeddedChunk) else json_as_yaml if chunk.is_json else str
            text = _edited(text, own, change, as_yaml)
        content = content[: chunk.start] + text.encode(errors="surrogateescape") + content[chunk.end :]
    return source.encode(content)


def _edited(text: str, origin: FileOrigin, change: Change, as_yaml: Callable[[str], str]) -> str:
    roots = compose(as_yaml(text))
    root = roots[origin.document] if roots else None
    keys = (*origin.prefix, *change.place.keys)
    splice = plan(text, root, keys, change.action, change.value, as_json=origin.chunk.is_json)
    if has_placeholder(text[splice.start : splice.end]):
        raise CannotEdit("a variable sets it")
    return splice.apply(text)


def _template(template: str, changes: list[Change]) -> str:
    """A template may put out one field for several objects or clusters, and gets an edit of it only once."""
    if "\ufffd" in template:
        raise CannotEdit(_NOT_FOLLOWED)
    documents = documents_in(template)
    done = []
    for change in changes:
        written = WrittenObject(template, change.place.document.data)
        number, keys = written.document, written.lines_of(change.place.keys).keys
        if (edit := (number, keys, change.action, change.value)) not in done:
            done.append(edit)
            documents[number] = _edited_template(documents[number], keys, change)
    return "".join(documents)


def _edited_template(text: str, keys: KeyPath, change: Change) -> str:
    """With its actions masked, a document of a template is YAML with the same offsets."""
    masked = _ACTION_LINE.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), text)
    masked = _ACTION.sub(lambda match: "x" * len(match[0]), masked)
    roots = [root for root in compose(masked) if find(root, ("kind",), masked).value.text == change.place.document.kind]
    if len(roots) != 1:
        raise CannotEdit(_NOT_FOLLOWED)
    splice = plan(masked, roots[0], keys, change.action, change.value)
    if "{{" in text[splice.start : splice.end]:
        raise CannotEdit("a template action sets it")
    return splice.apply(text)
