"""Works out from a chart's text which of its files the templates may read through `.Files`."""

import re

from vaplint.model.records import record

_READ_FILE = re.compile(rb'\.Files\b(?:\.(?:Get|GetBytes|Lines|Glob) +(?:\(printf? +)?"([\w./-]*))?')
_READ_MATCH = re.compile(rb"\.Files\.(?:Get|GetBytes|Lines) +\$\w+(?![\w.])")
_GLOB_AT_TOP = re.compile(rb'\.Files\.Glob +"[*?{\[]')


@record
class Reads:
    prefixes: tuple[bytes, ...]  # how the names begin that the templates state
    is_computed: bool  # a template also reads a name of which it states no part

    def may_name(self, name: str, *texts: bytes) -> bool:
        """A computed name is taken to come from a string in `texts` that names the file or its top folder."""
        path = name.encode(errors="replace")
        if path.startswith(self.prefixes):
            return True
        top = b'"' + path.partition(b"/")[0]
        return self.is_computed and any(top + b'"' in text or top + b"/" in text for text in texts)


def reads_of(templates: bytes) -> Reads:
    # Beside a glob, a variable is taken for one of its matches. At worst, a file is also judged on its own.
    text = _READ_MATCH.sub(b"", templates) if b".Files.Glob" in templates else templates
    stated = set(_READ_FILE.findall(text))
    return Reads((b"",) if _GLOB_AT_TOP.search(text) else tuple(stated - {b""}), b"" in stated)
