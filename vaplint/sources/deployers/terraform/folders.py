"""Tells by their text alone which folders are modules that matter, so that no other is parsed."""

import os
import re
from functools import cache, lru_cache

from vaplint.settings.data import read_rules
from vaplint.sources.layout import folders_of, is_fixture
from vaplint.sources.setup import Setup

RULES = read_rules("terraform")
SUFFIXES = (".tf", ".tofu")
UNIT_NAME = "terragrunt.hcl"
_SOURCE = re.compile(rb'(?m)(?:^|\{)[ \t]*source\s*=\s*"(\.\.?(?:/[^"\0]*)?)"')
_DEPLOYS = re.compile(
    rf'resource\s+"?({"|".join((*RULES["followed"], *RULES["listed"]))})\b|{RULES["commands"]}'.encode()
)
_REMOTE_MODULE = re.compile(rb'(?ms)^module\s(?:(?!^\}).)*?\bsource\s*=\s*"[^."]')


def may_deploy(text: bytes) -> bool:
    return _DEPLOYS.search(text) is not None


class Folders:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.files = cache(self._files)
        self.matters = cache(self._matters)
        self.roots = cache(self._roots)
        self._calls = cache(self._called_by)

    def _files(self, folder: str) -> list[str]:
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            return []
        paths = (os.path.join(folder, name) for name in names if name.endswith(SUFFIXES) and name[0] != ".")
        return list(filter(self._setup.repository.holds, paths))

    def _text(self, folder: str) -> bytes:
        return b"\n".join(map(self._setup.files.as_utf8, self.files(folder)))

    def _called_by(self, folder: str) -> set[str]:
        paths = (os.path.join(folder, os.fsdecode(source)) for source in _SOURCE.findall(self._text(folder)))
        return {os.path.normpath(path) for path in paths if self._setup.repository.holds(path)}

    def _reached(self, folder: str) -> list[str]:
        reached, known = [folder], {os.path.realpath(folder)}
        for own in reached:
            called = [path for path in sorted(self._calls(own)) if os.path.realpath(path) not in known]
            reached += called
            known.update(map(os.path.realpath, called))
        return reached

    def _matters(self, folder: str) -> bool:
        return any(may_deploy(self._text(own)) for own in self._reached(folder))

    def calls_remote(self, path: str) -> bool:
        return bool(_REMOTE_MODULE.search(self._setup.files.as_utf8(path)))

    def _roots(self, bound: str) -> set[str]:
        """Returns the modules of a checkout that matter and that no other calls. Examples do not count."""
        paths = self._setup.repository.listing(bound).others
        found = {os.path.dirname(path) for path in paths if path.endswith(SUFFIXES)}
        found = {own for own in found if not is_fixture(folders_of(own, bound)) and self.matters(own)}
        return found.difference(*map(self._calls, found))


@lru_cache(maxsize=1)
def folders_for(setup: Setup) -> Folders:
    return Folders(setup)
