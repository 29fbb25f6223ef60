"""Tells which of a release's values are unknown, so that only those weaken a finding."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from vaplint.model.documents import Place, value_at
from vaplint.model.locations import Keys
from vaplint.model.matching import has_placeholder
from vaplint.model.releases import as_text
from vaplint.settings.data import read_rules
from vaplint.sources.deployers.helmfile_actions import Offline, is_unknown
from vaplint.sources.values import Values

_LINE = re.compile(r"( *)(?:(-)(?: |$)|[\"']?([\w./-]+)[\"']?:(?: |$))?")
_SILENT = re.compile(r"\{\{-?\s*(?:(?:if|else|end|range|with)\b|/\*|\$\w+ *:?=).*?\}\}", re.DOTALL)


def unknown_keys(template: Offline) -> list[Keys]:
    """Returns the keys that the blocks which were left out could set, going by their indentation."""
    return [keys for start, end in template.blocks for keys in _keys_in_block(template.source, start, end)]


@lru_cache(maxsize=4096)
def _keys_in_block(source: str, start: int, end: int) -> tuple[Keys, ...]:
    before, inside = (_SILENT.sub("", text) for text in (source[:start], source[start:end]))
    first, above = before.count("\n"), list[tuple[int, str]]()
    found: list[Keys] = []
    lines = (before + inside).split("\n")
    last = max((number for number, line in enumerate(lines) if line.strip()), default=0)
    for number, line in enumerate(lines):
        match = _LINE.match(line)
        if not match or not line.strip() or line.lstrip().startswith("#"):
            continue
        indent = len(match[1])
        above = [(at, key) for at, key in above if at < indent or (at == indent and match[2] and key != "-")]
        above += [(indent, match[2] or match[3])] if match[2] or match[3] else []
        names = [key for _, key in above]
        keys = tuple(names[: names.index("-")] if "-" in names else names)
        is_inside = number > first or (number == first and inside.partition("\n")[0].strip())
        only_opens = match[3] and not line[match.end() :].strip() and "-" not in names and number < last
        if is_inside and not only_opens and not ("-" in names and _is_listed(keys, "followed")):
            found.append(keys)
    return tuple(dict.fromkeys(found))


def add_documents(values: Values, documents: Sequence[Place], unknown: list[Keys]) -> None:
    """Adds the known part of each document of a values file, and an unknown layer for each of the other keys."""
    for place in documents:
        known = _known(value_at(place), (), unknown)
        values.add(known, place)
        if place is not documents[0]:
            values.doubt_later_document(known, place)
    for keys in dict.fromkeys(unknown):
        place = next((own for own in documents if value_at(own, *keys) is not None), documents[0])
        values.unknown(place.at(*keys), ".".join(keys) or "this template", keys)
        if _is_listed(keys, "harmless"):
            values.layers.pop()  # it stays listed as not read


def setting_text(value: Any, items: Any) -> str:
    """Returns what helmfile passes to helm's --set for an entry's `value`, or else for its list of `values`."""

    def escaped(own: Any) -> str:
        text = as_text(own)
        return text if has_placeholder(text) else re.sub(r"[{},]", r"\\\g<0>", text)

    return escaped(value) or ("{" + ",".join(map(escaped, items)) + "}" if items and isinstance(items, list) else "")


def _known(value: Mapping[str, Any], above: Keys, unknown: list[Keys]) -> dict[str, Any]:
    known = {}
    for key, inner in value.items():
        if is_unknown(key):
            unknown.append(above)
        elif isinstance(inner, Mapping):
            known[key] = _known(inner, (*above, key), unknown)
        elif is_unknown(inner):
            unknown.append((*above, key))
        else:
            known[key] = inner
    return known


def _is_listed(keys: Keys, group: str) -> bool:
    patterns = read_rules("deployers/helmfile")["unknownValues"][group]
    return bool(keys) and any(fnmatchcase("." + ".".join(keys), pattern) for pattern in patterns)
