"""Works out from a chart's text which of its files the templates may read through `.Files`."""

import re
from collections.abc import Callable
from functools import cache

from vaplint.model.records import record
from vaplint.parse.clues import contains

_READ_FILE = re.compile(rb'\.Files\b(?:\.(?:Get|GetBytes|Lines|Glob) +(?:\(printf? +)?"([\w./-]*))?')
_READ_MATCH = re.compile(rb"\.Files\.(?:Get|GetBytes|Lines) +\$\w+(?![\w.])")
_GLOB_AT_TOP = re.compile(rb'\.Files\.Glob +"(?=[*?{\[])[^"\n]*?([\w./-]*)"')  # with the fixed text at its end


@record
class Reads:
    prefixes: tuple[bytes, ...]  # how the names begin that the templates state
    endings: tuple[bytes, ...]  # how the names end that a glob such as *.json matches in any folder
    is_computed: bool  # a template also reads a name of which it states no part

    def states_beginning_of(self, name: str) -> bool:
        return name.encode(errors="replace").startswith(self.prefixes)

    def is_only_globbed(self, name: str) -> bool:
        """Says whether a glob may match the file, and no template states how its name begins."""
        return name.encode(errors="replace").endswith(self.endings) and not self.states_beginning_of(name)

    def with_names_in(self, *texts: bytes) -> Callable[[str], bool]:
        """Returns a test of whether the file with a given path in the chart may be read.

        A computed name is taken to come from a string in `texts` that names the file or its top folder.
        """

        @cache  # a folder may have thousands of files, and the texts may have megabytes
        def is_named(top: bytes) -> bool:
            return any(contains(text, b'"' + top + end) for text in texts for end in (b'"', b"/"))

        def may_read(name: str) -> bool:
            path = name.encode(errors="replace")
            is_stated = path.startswith(self.prefixes) or path.endswith(self.endings)
            return is_stated or (self.is_computed and is_named(path.partition(b"/")[0]))

        return may_read


def reads_of(templates: bytes) -> Reads:
    # Beside a glob, a variable is taken for one of its matches. At worst, a file is also judged on its own.
    text = _READ_MATCH.sub(b"", templates) if b".Files.Glob" in templates else templates
    stated = set(_READ_FILE.findall(text))
    return Reads(tuple(stated - {b""}), tuple(set(_GLOB_AT_TOP.findall(text))), b"" in stated)
