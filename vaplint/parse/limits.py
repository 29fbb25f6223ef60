"""Bounds on input, far above real use. docs/input.md states them."""

MAX_FILE_BYTES = 300 << 20
MAX_DOCUMENT_BYTES = 40 << 20  # parsed in one piece; a list in kubectl's layout is read item by item
MAX_DEPTH = 200
MAX_NODES = 3_000_000
MAX_ALIASED_NODES = 1_000_000


class ParseError(Exception):
    """`offset` counts characters from the start of the text that was parsed."""

    def __init__(self, reason: str, offset: int = 0) -> None:
        super().__init__(reason)
        self.reason = reason
        self.offset = offset


class UnknownAnchorError(ParseError):
    """An alias names an anchor that the parsed text does not define."""


class LimitError(ParseError):
    """The text is past one of the bounds above."""
