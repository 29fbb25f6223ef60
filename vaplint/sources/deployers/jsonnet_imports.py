"""Finds the files that jsonnet would import. It computes no import, so the text names them all."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from vaplint.model.locations import InputError, Location
from vaplint.sources.files import is_within
from vaplint.sources.setup import Setup

_TOKEN = re.compile(
    r"""(?P<comment>(?://|\#)[^\n]*|/\*.*?\*/)
    |\|\|\|-?[ \t\r]*\n+(?P<indent>[ \t]+)[^\n]*\n(?:\n|(?P=indent)[^\n]*\n)*[ \t]*\|\|\|
    |@"(?:[^"]|"")*"|@'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'
    |[A-Za-z_]\w*|\|\|\||\S""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_PLAIN_STRING = re.compile(r"""@?(["'])([^"'\\\0\n]+)\1""")


@lru_cache(maxsize=1024)
def _listed_imports(content: bytes, shown: str) -> list[tuple[str, bool, Location]]:
    """Many files import the same libraries."""
    return list(imports_in(content.decode(errors="replace"), shown))


def imports_in(text: str, shown: str) -> Iterator[tuple[str, bool, Location]]:
    """Yields each import's path, whether it is read as code, and its line. Raises InputError."""
    tokens = (token for token in _TOKEN.finditer(text) if not token["comment"])
    for token in tokens if "import" in text else ():
        if token[0] in ("import", "importstr", "importbin", "|||"):
            location = Location(shown, text.count("\n", 0, token.start()) + 1)
            if token[0] == "|||":  # without its end, code cannot be told from text
                raise InputError("this text block is not well formed", location)
            literal = next(tokens, None)
            if not (plain := literal and _PLAIN_STRING.fullmatch(literal[0])):
                raise InputError("the path of this import is not a plain string", location)
            yield plain[2], token[0] == "import", location


def files_of(path: str, libraries: Sequence[str], root: str, setup: Setup) -> dict[str, bytes]:
    """Returns a file and all that it imports, nearest first. Raises InputError for an import from outside `root`."""
    if not setup.repository.holds(path):
        raise InputError("it is a link that leaves the repository", Location(setup.files.show(path)))
    files, code = {path: setup.files.read(path)}, [path]
    for own in code:
        for name, is_code, location in _listed_imports(files[own], setup.files.show(own)):
            if found := _resolved(name, [os.path.dirname(own), *reversed(libraries)], root, location, setup):
                files[found] = setup.files.read(found)
                code += [found] if is_code and found not in code else []
    return files


def _resolved(name: str, folders: Sequence[str], root: str, location: Location, setup: Setup) -> str | None:
    """A missing file is no fault yet, since jsonnet opens only those that it needs."""
    outside = InputError(f"the import of {name} may leave the repository", location)
    # After a folder's name, ".." could lead elsewhere in the copy than it does here.
    if os.path.isabs(name) or ".." in re.sub(r"^(\.{1,2}/+)*", "", name).split("/"):
        raise outside
    for folder in folders:
        relative = os.path.normpath(os.path.join(os.path.relpath(folder, root), name))
        path = os.path.join(root, relative)
        if is_within(relative, os.pardir) or not setup.repository.holds(path):
            raise outside
        if os.path.isfile(path):
            return path
    return None
