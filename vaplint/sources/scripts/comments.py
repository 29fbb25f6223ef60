"""Takes the comments out of a part of a script."""

import re

_COMMENT = re.compile(r"\s#.*")


def without_comments(text: str) -> str:
    """A comment runs from a `#` after white space to the end of its line. Quotes are not looked at."""
    return _COMMENT.sub("", text)
