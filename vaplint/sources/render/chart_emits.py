"""Works out from a chart's text which kinds it could put out, so that one which cannot matter is not rendered."""

import re
from collections.abc import Iterator

from vaplint.sources.kinds import Emits

# The pattern starts with the key and stops at the end of its value, so that a long line is read only once.
_COMPUTED = rb"""(?x) KEY (?<![\w.]KEY) (?:
    \\?["']? [ \t]* : \s* (?:[&!|>][\w!+-]*\s+)* \\?["']? (?:[\w./-]+[ \t]*)?
        (?: \{\{ | %[svq] | \$\{ | ["`][ ]+[$.(] )  # an action, a format or a variable gives the value
    | ["`][ ]+[^\s:]  # the key is an argument, as of dict or set
)"""
_COMPUTED_KIND, _COMPUTED_GROUP = (re.compile(_COMPUTED.replace(b"KEY", key)) for key in (b"kind", b"apiVersion"))
# The value of a key `kind` is an alias, or is not on the key's line.
_DISTANT_KIND = re.compile(rb"""kind\\?["']?[ \t]*:[ \t]*(?:[*&!|>#\r\n]|$)""")
_VERSION = re.compile(rb"/v\d")
_GROUP_BACKWARDS = re.compile(rb"[a-z\d.-]*[a-z](?![\w.-])")
_LONGEST_GROUP = 254  # one more than a DNS name has


def emits_of(text: bytes) -> Emits:
    """A kind that is put out follows a key `kind`, and its group is a word of the text, unless either is computed."""
    if b"b64dec" in text:
        return Emits()
    stated = text if _DISTANT_KIND.search(text) else b" ".join(re.findall(rb"kind.*", text))
    kinds = None if _COMPUTED_KIND.search(text) else frozenset(_kinds_in(stated))
    groups = None if _COMPUTED_GROUP.search(text) else frozenset(map(bytes.decode, {b"", *_groups_in(text)}))
    return Emits(kinds, groups)


def _kinds_in(text: bytes) -> Iterator[str]:
    """The items of a typed list need not state their kind."""
    for word in map(bytes.decode, set(re.findall(rb"[A-Z]\w+", text))):
        yield from (word, word.removesuffix("List"))


def _groups_in(text: bytes) -> Iterator[bytes]:
    """The search starts from the version, since a pattern that starts with any word is tried on all the text."""
    for version in _VERSION.finditer(text):
        if group := _GROUP_BACKWARDS.match(text[max(version.start() - _LONGEST_GROUP, 0) : version.start()][::-1]):
            yield group[0][::-1]
