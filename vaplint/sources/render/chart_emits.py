"""Works out from a chart's text which kinds it could put out, so that one which cannot matter is not rendered."""

import re
from collections.abc import Iterator

from vaplint.parse import open_source
from vaplint.parse.clues import contains_any
from vaplint.sources.kinds import CRD, Emits

# The pattern starts with the key and stops at the end of its value, so that a long line is read only once.
_COMPUTED = rb"""(?x) KEY (?: (?<![\w.]KEY) | (?<=\\[nr]KEY) ) (?:
    \\?["']? [ \t]* : (?:\s|\\[ nr])* (?:[&!|>][\w!+-]*\s+)* \\?["']? (?:[\w./-]+[ \t]*)?
        (?: \{\{ | %[svq] | \$\{ | ["`][ ]+[$.(] )  # an action, a format or a variable gives the value
    | ["`][ ]+[^\s:]  # the key is an argument, as of dict or set
)"""
_COMPUTED_KIND, _COMPUTED_GROUP = (re.compile(_COMPUTED.replace(b"KEY", key)) for key in (b"kind", b"apiVersion"))
# The value of a key `kind` is an alias, or is not on the key's line.
_DISTANT_KIND = re.compile(rb"""kind\\?["']?[ \t]*(?::[ \t]*(?:[*&!|>#\r\n]|$)|[\r\n]\s*:)""")
_DECODERS = (b"b64dec", b"b32dec", b"decryptAES", b"!!binary")
_REPLACED = re.compile(rb"""eplace\w* +["`]([^"`\n]*)""")
_KEY_VALUES = [re.compile(rb"""%s\\?["']?: *(\S+)""" % key) for key in (b"kind", b"apiVersion")]
_EMPTY_CRD = f"apiVersion: apiextensions.k8s.io/v1\nkind: {CRD}\n".encode()
_VERSION = re.compile(rb"/v\d")
_GROUP_BACKWARDS = re.compile(rb"[a-z\d.-]*[a-z](?![\w.-])")
_LONGEST_GROUP = 254  # one more than a DNS name has


def with_empty_crds(content: bytes) -> bytes:
    """Cuts down each document that is surely a CRD. Its schema names many kinds, and puts out none of them."""
    crds = [chunk for chunk in open_source("", content).chunks if chunk.kind == CRD and not chunk.whole]
    if not crds:
        return content
    starts, ends = (0, *(crd.end for crd in crds)), (*(crd.start for crd in crds), None)
    return _EMPTY_CRD.join(crds[0].source.content[start:end] for start, end in zip(starts, ends, strict=True))


def emits_of(text: bytes) -> Emits:
    """A kind that is put out follows a key `kind`, and its group is a word of the text, unless either is computed."""
    if contains_any(text, _DECODERS) or _replaces_a_kind(text):
        return Emits()
    stated = text if _DISTANT_KIND.search(text) else b" ".join(re.findall(rb"kind.*", text))
    kinds = None if _COMPUTED_KIND.search(text) else frozenset(_kinds_in(stated))
    groups = None if _COMPUTED_GROUP.search(text) else frozenset(map(bytes.decode, {b"", *_groups_in(text)}))
    return Emits(kinds, groups)


def _replaces_a_kind(text: bytes) -> bool:
    """Says whether a template replaces a word that is part of some kind or API version."""
    words = {word for word in _REPLACED.findall(text) if re.search(rb"[A-Za-z]{2}", word)}
    values = b"\n".join(value for pattern in _KEY_VALUES for value in pattern.findall(text)) if words else b""
    return any(word in values for word in words)


def _kinds_in(text: bytes) -> Iterator[str]:
    """The items of a typed list need not state their kind."""
    for word in map(bytes.decode, set(re.findall(rb"[A-Z]\w+", text))):
        yield from (word, word.removesuffix("List"))


def _groups_in(text: bytes) -> Iterator[bytes]:
    """The search starts from the version, since a pattern that starts with any word is tried on all the text."""
    for version in _VERSION.finditer(text):
        if group := _GROUP_BACKWARDS.match(text[max(version.start() - _LONGEST_GROUP, 0) : version.start()][::-1]):
            yield group[0][::-1]
