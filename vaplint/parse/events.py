"""PyYAML's event stream, with its errors as ours."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from vaplint.parse.limits import ParseError

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_UNDECODED = re.compile("[\ud800-\udfff]")


def events(text: str) -> Iterator[Any]:
    if not text.isascii():
        # kubectl lets a stray byte in a comment pass. One character for one keeps the offsets.
        text = _UNDECODED.sub("\ufffd", text)
    try:
        yield from iter(_Loader(text).get_event, None)
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text) from None
    except yaml.reader.ReaderError as error:
        offset = len(text.encode()[: error.position].decode(errors="ignore"))
        raise ParseError("control characters are not allowed in YAML", offset) from None
    except (yaml.YAMLError, ValueError) as error:
        raise ParseError(str(error).partition("\n")[0]) from None


def _explained(error: yaml.MarkedYAMLError, text: str) -> ParseError:
    mark = error.problem_mark or error.context_mark
    reason = " ".join(filter(None, (error.problem, error.context)))
    offset = min(mark.index, len(text.rstrip())) if mark else 0
    if text[offset : offset + 1] == "\t":
        return ParseError("a tab cannot indent YAML", offset)
    # The scanner fails within a token, such as an open quote. Its start is at fault, and not where the scanner gave up.
    if isinstance(error, yaml.scanner.ScannerError) and error.context_mark:
        offset = min(error.context_mark.index, offset)
    return ParseError(reason, offset)
