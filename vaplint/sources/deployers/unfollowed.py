"""Deployers that vaplint knows of and cannot follow. `rules/unfollowed.yaml` lists them."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase, translate
from typing import Any

from vaplint.model.documents import Document, Place
from vaplint.model.locations import Location, Unread
from vaplint.parse.clues import contains, contains_any, looks_like_manifest
from vaplint.settings.data import read_rules
from vaplint.sources.apply import Apply
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE, Context, Deployer, label_of
from vaplint.sources.kinds import Kinds
from vaplint.sources.setup import Setup
from vaplint.sources.walk import is_beside_chart

_TOOLS: list[Mapping[str, Any]] = read_rules("unfollowed")
_BY_KIND = {(group, kind): tool for tool in _TOOLS for group, kinds in tool.get("kinds", {}).items() for kind in kinds}
_BY_FILE = [(pattern, tool) for tool in _TOOLS for pattern in tool.get("files", ())]
_BY_TOP_KEY = [(tool["top_key"].encode(), tool) for tool in _TOOLS if "top_key" in tool]
_BY_ENDING = [
    (tuple(own.replace("/", os.sep) for own in tool["endings"]), tool) for tool in _TOOLS if "endings" in tool
]
_ANY_FILE = re.compile("|".join(translate(pattern) for pattern, _ in _BY_FILE))


def _read(document: Document, context: Context) -> Iterator[Apply]:
    tool = _BY_KIND[document.group, document.kind]
    if not document.stored:
        reason = f"vaplint does not follow this {tool['name']} {document.kind}"
        unread = Unread(document.locate("kind"), reason, advice=UNFOLLOWED_ADVICE, shows_gate=False)
        label = label_of(tool["name"], document)
        yield Apply(source=None, label=label, place=Place(document), unread=(unread,), open_ended=tool["applies_files"])


def _tool_of(path: str, setup: Setup) -> Mapping[str, Any] | None:
    name = os.path.basename(path)
    for pattern, tool in _BY_FILE if _ANY_FILE.match(name) else ():
        if fnmatchcase(name, pattern) and re.search(tool.get("containing", "").encode(), setup.files.as_utf8(path)):
            return tool
    for key, tool in _BY_TOP_KEY if name.endswith((".yaml", ".yml", ".toml")) else ():
        # A chart's values may have any key, and so are no tool's file.
        if _has_top_key(setup.files.as_utf8(path), key) and not is_beside_chart(path):
            return tool
    return None


def _has_top_key(text: bytes, key: bytes) -> bool:
    return contains(text, key) and re.search(rb"(?m)^(?:%b:|\[%b\])" % (key, key), text) is not None


def _read_file(path: str, context: Context) -> Iterator[Apply]:
    if tool := _tool_of(path, context.setup):
        shown = context.setup.files.show(path)
        unread = _listed(shown, tool)
        yield Apply(source=None, label=f"{tool['name']} {shown}", unread=(unread,), open_ended=tool["applies_files"])


def _unread_in(paths: Sequence[str], setup: Setup) -> Iterator[Unread]:
    for endings, tool in _BY_ENDING:
        words = tool.get("words", ())
        for path in (path for path in paths if path.endswith(endings)):
            if words and not _has_word(setup.files.as_utf8(path), words):
                continue
            index = setup.files.index(path)
            is_manifest = index.has_objects() and tool.get("own_group") not in index.groups()
            # The file's owner lists it if it has one.
            if not is_manifest and not _tool_of(path, setup):
                yield _listed(setup.files.show(path), tool)


def _has_word(text: bytes, words: Sequence[str]) -> bool:
    return not looks_like_manifest(text) and contains_any(text, words)


def _listed(shown: str, tool: Mapping[str, Any]) -> Unread:
    return Unread(
        Location(shown), f"vaplint does not follow {tool['name']}", advice=UNFOLLOWED_ADVICE, shows_gate=False
    )


DEPLOYER = Deployer(
    kinds=Kinds(frozenset(_BY_KIND)),
    read=_read,
    owns_file=lambda path, setup: _tool_of(path, setup) is not None,
    read_file=_read_file,
    unread_in=_unread_in,
)
