"""Splits the text of a script into words, in which a variable has one spelling for all languages."""

import re

UNKNOWN = "~"  # as in a shell, where it is a folder that the script does not state
_MOST_NESTING = 4
# A reference is written `%NAME%`, or `%NAME?DEFAULT%`, whatever the language of the script.
_NAMED = re.compile(r"\$?\{\{ *(?:env)?\.?(\w+) *\}\}|\$\$?(?:\((\w+)\)|\{(\w+)\}|(\w+))")
# Each of these has no other inside it, so those that are nested are replaced from the inside out.
_COMPUTED = (
    (re.compile(r"\$\$?\((?:shell )?dirname [^()\n]*\)"), "."),  # the script's own folder, nearly always
    (re.compile(r"\$\$?\( *(?:cd|realpath) +(?:-\S* +)*([^\s();&]+)[^()\n]*\)"), r"\1"),
    (re.compile(r"\$\$?\{(\w+):?[-=]([^${}%\s]*)\}"), r"%\1?\2%"),
    (re.compile(r"\$?\{\{[^{}\n]*\}\}|\$\$?\{[^{}\n]*\}|\$\$?\([^()\n]*\)"), UNKNOWN),
)
_WORD = re.compile(r"[^\s<>()`]+")


def words_in(text: str) -> list[str]:
    """Quotes are dropped, since a command may itself stand between quotes."""
    text = _NAMED.sub(lambda match: f"%{match[match.lastindex or 0]}%", re.sub(r"""["']|[\\`][ \t]*\n""", "", text))
    for _ in range(_MOST_NESTING if "$" in text or "{{" in text else 0):
        for pattern, replacement in _COMPUTED:
            text, count = pattern.subn(replacement, text)
            if count:
                break
    return _WORD.findall(text.replace("\\", "/"))
