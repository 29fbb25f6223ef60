"""The keys of a mapping in braces that does not parse, such as `{enabled: true`."""

import re

_START = re.compile(r"(?:\s|#[^\n]*\n|---)*\{(?!\{)")  # two braces begin a template's action
_TOKEN = re.compile(r"""(?<![\w.-])["']?(?P<key>[\w.-]+)["']? *:|"[^"\n]*"|(?P<opens>[{\[])|(?P<closes>[}\]])""")


def flow_keys(text: str) -> set[str]:
    """Returns the outermost keys, or none if the text does not begin with a brace."""
    keys, depth = set(), 1
    start = _START.match(text)
    for token in _TOKEN.finditer(text, start.end()) if start else ():
        depth += bool(token["opens"]) - bool(token["closes"])
        if token["key"] and depth <= 1:
            keys.add(token["key"])
    return keys
