"""Finds the files and folders of this repository that a pattern names."""

import posixpath
import re
from collections.abc import Collection

from vaplint.model.documents import Document
from vaplint.sources.deployers.applicationsets.clusters import MARK, Facts, Unknowns
from vaplint.sources.repository import Repository

_WILD = re.compile(r"[*?\[]|zq\d+qz", re.IGNORECASE)
_PART = re.compile(r"zq\d+qz|\*\*/|\[[^\]\[]+\]|.", re.IGNORECASE | re.DOTALL)


class Tree:
    def __init__(self, repository: Repository, document: Document, unknowns: Unknowns) -> None:
        self._repository, self._document, self._unknowns = repository, document, unknowns

    def is_own(self, url: str) -> bool | None:
        return self._repository.is_named_by(self._document, self._unknowns.as_placeholders(url))

    def root_of(self, pattern: str) -> str | None:
        return self._repository.root_with(self._document, _fixed_part(pattern) or ".")

    def matches(self, pattern: str, *, folders: bool, star: str = "[^/]*", deep: bool = False) -> dict[str, Facts]:
        """Returns each path with the facts under which the pattern names it. A `deep` first mark may hold slashes."""
        root, pattern = self.root_of(pattern), _clean(pattern)
        names: dict[str, str] = {}
        parts: list[str] = []
        for part in _PART.findall(pattern):
            if name := self._unknowns.name_of(part):
                group = f"g{len(names)}"
                text = ".+" if deep and not parts else "[^/]+"
                parts.append(f"(?P={names[name]})" if name in names else f"(?P<{group}>{text})")
                names.setdefault(name, group)
            else:
                # A server may be set to read `**/` as any number of folders, even none.
                wild = {"*": star, "?": "[^/]", "**/": "(?:.*/)?" if star == ".*" else "[^/]*/"}
                parts.append(wild.get(part) or (part.replace("[!", "[^") if len(part) > 1 else re.escape(part)))
        try:
            expression = re.compile("".join(parts))
        except re.error:
            return {}  # Argo CD also passes over a malformed pattern
        paths = self._repository.all_below(root, _fixed_part(pattern))[folders] if root else ()
        found = filter(None, map(expression.fullmatch, paths))
        return {match[0]: {name: match[group] for name, group in names.items()} for match in found}

    def guesses(
        self, patterns: list[tuple[str, bool]], star: str = "[^/]*", shared: Collection[str] = ()
    ) -> list[list[Facts]]:
        """Returns the facts under which each pattern names something. Its flag says whether that is a folder.

        A `shared` path is one that every cluster gets, so it says nothing about any of them.
        """

        def facts(pattern: str, folders: bool, deep: bool = False) -> list[Facts]:
            found = self.matches(pattern, folders=folders, star=star, deep=deep)
            return [own for path, own in found.items() if path not in shared]

        prefixed = {pattern: self._prefix(pattern) for pattern, _ in patterns}
        empty = {prefixed[p] for p, folders in patterns if prefixed[p] and facts(MARK.sub("", p, 1), folders)}
        if empty:
            return [[{prefixed[pattern]: ""}] if prefixed[pattern] in empty else [] for pattern, _ in patterns]
        return [facts(p, folders, bool(prefixed[p])) if self.can_search(p) else [] for p, folders in patterns]

    @staticmethod
    def can_search(pattern: str) -> bool:
        """A path with no known part could name anything."""
        return bool(MARK.search(pattern) and MARK.sub("", pattern).strip("/."))

    def _prefix(self, pattern: str) -> str:
        mark = MARK.match(pattern)
        name = self._unknowns.name_of(mark[0]) if mark and self.can_search(pattern) else ""
        return name if name.startswith("metadata.annotations.") else ""


def _clean(pattern: str) -> str:
    return posixpath.normpath(pattern.lstrip("/"))


def _fixed_part(pattern: str) -> str:
    fixed, *wild = _WILD.split(_clean(pattern), maxsplit=1)
    return fixed.rpartition("/")[0] if wild else fixed
