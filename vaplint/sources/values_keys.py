"""The top-level keys of a file that may hold a chart's values, even if it does not parse."""

import re
from contextlib import suppress

from vaplint.model.locations import InputError
from vaplint.parse.flow_keys import flow_keys
from vaplint.sources.files import Files
from vaplint.sources.layout import is_program_or_template

KEYS_OF_ANY_FILE = frozenset(("name", "version"))
_TOP_KEY = re.compile(rb"""(?m)^["']?([\w.-]+)["']?:""")
_JSON_KEY = re.compile(rb'(?m)(?:^|[{,])([ \t]*)"([\w.-]+)" *:')


def values_keys(path: str, files: Files) -> tuple[set[str], bool]:
    """Returns the file's top-level keys, and whether it is plain YAML. A template's are told from its text."""
    if not is_program_or_template(path):
        with suppress(InputError):
            return files.top_keys(path) - KEYS_OF_ANY_FILE, True
    text = files.as_utf8(path)
    keys = _outer_json_keys(text) if path.lower().endswith(".json") else _TOP_KEY.findall(text)
    return flow_keys(text.decode(errors="replace")).union(map(bytes.decode, keys)) - KEYS_OF_ANY_FILE, False


def _outer_json_keys(text: bytes) -> list[bytes]:
    """Returns the keys that are indented no further than the first."""
    found = _JSON_KEY.findall(text)
    return [key for indent, key in found if len(indent) <= len(found[0][0])]
