"""Cuts a YAML file into documents, and a list into items, without parsing.

In a block mapping every key starts a line, at one indentation. So when just one such line could
be the key `kind`, it says what the object is. Any other layout is left for the parser.
"""

import re
from functools import cache, lru_cache
from operator import itemgetter

from vaplint.parse.chunks import Chunk
from vaplint.parse.clues import contains_any
from vaplint.parse.source import Source

_BOM = b"\xef\xbb\xbf"
# A key that matters, or the start of anything other than a plain key, a list item or a comment.
_DECIDING_KEY = rb"(?:kind|apiVersion|items|(?!- )[^ \n\r#A-Za-z])[^\n]{0,120}"
_FIRST_LINE = re.compile(rb"(%s)" % _DECIDING_KEY)
_LATER_LINE = re.compile(rb"\n(?=[^ ])(%s)" % _DECIDING_KEY)
_MARKER = re.compile(rb"(?:\xef\xbb\xbf)?(?:---|\.\.\.)(?:\s|$)")
_BARE_MARKER = re.compile(rb"(?:\xef\xbb\xbf)?(?:---|\.\.\.)[ \t]*(?:#[^\n]*)?\r?(?:\n|$)(?:\xef\xbb\xbf)?")
_BLANK = re.compile(rb"(?:[ \t]*(?:#[^\n]*)?\r?\n)*+")
_DECLARATION = re.compile(rb"""(kind|apiVersion): +(["']?)([A-Za-z][\w./-]*)\2[ \t]*(?: #.*)?\r?""")
_ITEMS = re.compile(rb"items:[ \t]*\r?\n(?:[ \t]*\r?\n)*( *)- ")
_PRINTED_LIST = re.compile(rb"apiVersion: v1\r?\nitems:")
# A slip in a separator can bury one of these in another object. The parser must see that.
_GATE_KINDS = (b"AdmissionPolicy", b"WebhookConfiguration")
_KEY_WITH_GATE_KIND = re.compile(rb"kind\W+\w*(?:%s)" % b"|".join(_GATE_KINDS))
_WRITTEN_BY_HAND = 1 << 20  # a larger list is never parsed whole for the sake of one odd item
_key_line = itemgetter(1)

Declared = tuple[str | None, str | None]  # kind and apiVersion; None when in doubt


def split(source: Source, start: int = 0) -> list[Chunk]:
    content = source.content
    first = _FIRST_LINE.match(content, start)
    may_hide_gate = contains_any(content, _GATE_KINDS)
    chunks: list[Chunk] = []
    own: list[re.Match[bytes]] = []
    for match in (*([first] if first else ()), *_LATER_LINE.finditer(content, start)):
        if match[1][0] in b"-.\xef" and _MARKER.match(match[1]):
            offset = match.start(1)
            chunks += _document(Chunk(source, start, offset), own, may_hide_gate)
            bare = _BARE_MARKER.match(content, offset)
            start = bare.end() if bare else offset + len(_BOM) * match[1].startswith(_BOM)
            own = [] if bare else [match]
        elif own and match[1].startswith(b"apiVersion") and _is_appended(own, match):
            chunks += _document(Chunk(source, start, match.start(1)), own, may_hide_gate)
            start, own = match.start(1), [match]
        else:
            own.append(match)
    return chunks + _document(Chunk(source, start, len(content)), own, may_hide_gate)


def _is_appended(earlier: list[re.Match[bytes]], line: re.Match[bytes]) -> bool:
    """Says whether an object starts here with no `---`, as after `kubectl get -o yaml >> dump.yaml`.

    One of the two must be a list as kubectl prints it. Between manifests, the lack is a fault that loses one of them.
    """
    keys = tuple(map(_key_line, earlier))
    follows_list = keys[-1].rstrip() == b"kind: List" and _has_items(keys)
    return None not in _declared(keys) and (follows_list or bool(_PRINTED_LIST.match(line.string, line.start(1))))


def _document(chunk: Chunk, lines: list[re.Match[bytes]], may_hide_gate: bool) -> list[Chunk]:
    content, first = chunk.source.content, chunk.start
    if not content[first : first + 1].isalpha() and (blank := _BLANK.match(content, first, chunk.end)):
        first = blank.end()
    if first >= chunk.end:
        return []
    keys = tuple(map(_key_line, lines))
    kind, api_version = _declared(keys)
    if kind is None or not content[first : first + 1].isalpha():
        return [chunk]
    if _has_items(keys) or kind.endswith("List"):
        starts = [line.start(1) for line in lines if line[1].startswith(b"items")]
        return _items(chunk, starts, kind, api_version) or [chunk]
    is_gate = (api_version or "").startswith("admissionregistration")
    if is_gate or not (may_hide_gate and _may_hide_gate(chunk, kind)):
        chunk.kind, chunk.api_version = kind, api_version
    return [chunk]


def _may_hide_gate(chunk: Chunk, kind: str) -> bool:
    if not any(map(chunk.contains, _GATE_KINDS)):
        return False
    # The descriptions in a policy engine's CRDs speak of gates, and such a CRD can have a megabyte.
    is_crd = kind == "CustomResourceDefinition"
    return not is_crd or bool(_KEY_WITH_GATE_KIND.search(chunk.source.content, chunk.start, chunk.end))


@lru_cache(maxsize=1024)
def _has_items(keys: tuple[bytes, ...]) -> bool:
    return any(line.startswith(b"items") for line in keys)


@lru_cache(maxsize=1024)
def _declared(keys: tuple[bytes, ...], default: str | None = None) -> Declared:
    """Returns the kind and apiVersion that these lines of a mapping declare."""
    found: dict[bytes, str] = {}
    for line in keys:
        if not line[:1].isalpha():
            return None, None
        if line.startswith((b"kind", b"apiVersion")):
            match = _DECLARATION.fullmatch(line)
            if not match or match[1] in found or len(line) > 120:
                return None, None
            found[match[1]] = match[3].decode()
    return found.get(b"kind", default), found.get(b"apiVersion")


def _items(whole: Chunk, starts: list[int], kind: str, api_version: str | None) -> list[Chunk]:
    content = whole.source.content
    opening = _ITEMS.match(content, starts[0], whole.end) if len(starts) == 1 else None
    is_dump = whole.end - whole.start > _WRITTEN_BY_HAND
    # A comment above an item belongs to it, which only the parser can tell.
    if not opening or not kind.endswith("List") or (not is_dump and whole.contains(b"vaplint:")):
        return []
    items: list[tuple[int, list[bytes]]] = []
    end = whole.end
    for match in _key_lines(len(opening[1])).finditer(content, opening.start(1) - 1, whole.end):
        if match["first"] is not None:
            items.append((match.start() + 1, [match["first"]]))
        elif match["later"] is not None:
            items[-1][1].append(match["later"])
        elif match["top"]:
            end = match.start() + 1
            # An item follows, so the line may continue a quoted string or a flow collection.
            if content.find(b"\n" + opening[1] + b"- ", end, whole.end) >= 0:
                return []
            break
        else:
            return []
    ends = [start for start, _ in items[1:]] + [end]
    declared = [_declared(tuple(keys), kind.removesuffix("List") or None) for _, keys in items]
    in_doubt = [item_kind is None or item_kind.endswith("List") for item_kind, _ in declared]
    if any(in_doubt) and not (is_dump and kind == "List"):
        return []
    whole.kind, whole.api_version, whole.first_item = kind, api_version, items[0][0]
    declared = [(None, None) if doubt else own for own, doubt in zip(declared, in_doubt, strict=True)]
    return [
        Chunk(whole.source, start, item_end, *declaration, whole=whole)
        for (start, _), item_end, declaration in zip(items, ends, declared, strict=False)
    ]


@cache
def _key_lines(indent: int) -> re.Pattern[bytes]:
    """Returns a pattern for an item's first line, its deciding keys, the key after the list, and any misfit line."""
    item = rb" {%d}(?:- (?P<first>[^\n]{0,121})|  (?P<later>%s))" % (indent, _DECIDING_KEY)
    misfit = rb" {0,%d}[^ \n\r#]" % (indent + 1)
    return re.compile(rb"\n(?!%s)(?:%s|(?P<top>[A-Za-z])|%s)" % (b" " * (indent + 3), item, misfit))
