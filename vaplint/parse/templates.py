"""Tells a template from broken YAML. Neither parses, but only the second is the user's mistake."""

import re
from collections.abc import Iterator

from vaplint.model.locations import InputError, Location, Unread
from vaplint.parse.builder import build
from vaplint.parse.limits import ParseError

_ACTION = re.compile(r"\{\{(?:(?!\{\{).)*?\}\}", re.DOTALL)
_LINE_OF_ACTIONS = re.compile(r"(?m)^[ \t]*\0[\0 \t]*\r?$")
# An action of Go, Jinja, ERB or Terraform in the place of a key or a whole value.
_BARE_ACTION = re.compile(r"(?m)^[ \t-]*+(?:[^\s:#]++: +)?(?:\{[{%]|<%|%\{)")
_YTT_DIRECTIVE = re.compile(r"(?m)^[ \t]*#@ ")
_QUOTED = re.compile(r"""(?m)((?:^|[:,\[-])[ \t]*+)(?:"(?:[^"\\]|\\[\s\S])*+"|'[^']*+')""")
_BLOCK_HEADER = re.compile(r"([ -]*+)([^#]*: +)?[|>][-+\d]*\s*(?:#.*)?")


class TemplateError(InputError):
    """The file must be rendered before it can be read. It is not at fault."""

    def __init__(self, location: Location) -> None:
        super().__init__("it is a template", location)

    def as_unread(self) -> Unread:
        return Unread(super().as_unread().location, self.reason, advice="render it, and check the result")


def is_template(text: str) -> bool:
    """Returns whether template actions explain why `text` does not parse.

    Braces inside a string are no sign of a template, because Kyverno and Prometheus rules have them.
    """
    structure = _QUOTED.sub(r"\1x", "\n".join(_outside_block_scalars(text)))
    return bool(_BARE_ACTION.search(structure) or _YTT_DIRECTIVE.search(structure)) or _parses_without_actions(text)


def _outside_block_scalars(text: str) -> Iterator[str]:
    owner = None  # The column of the key or dash that the open block scalar belongs to.
    for line in text.splitlines():
        if owner is not None and (not line.strip() or line.startswith(" " * (owner + 1))):
            continue
        header = _BLOCK_HEADER.fullmatch(line)
        owner = None if not header else len(header[1]) if header[2] else header[1].rfind("-")
        yield line


def _parses_without_actions(text: str) -> bool:
    masked, count = _ACTION.subn("\0", text)
    if not count:
        return False
    try:
        build(_LINE_OF_ACTIONS.sub("", masked).replace("\0", "x"))
    except ParseError:
        return False
    return True
