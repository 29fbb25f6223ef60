"""Splits the text of a script into words, in which a variable has one spelling for all languages.

That spelling is `%NAME%`. A part that is one of two texts, such as a variable with a default, is `«ONE¦OTHER»`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, islice, product

from vaplint.sources.scripts.listers import LISTERS, globs_of

UNKNOWN = "~"  # as in a shell, where it is a folder that the script does not state
STATES_NOTHING = re.compile(rf"[{UNKNOWN}/]+(?:\.\w+)?")
UNKNOWN_START = re.compile(rf"^(?:{UNKNOWN}/)+")
ALL_ARGUMENTS = "ARGV"  # the name of `$@`, which in a Makefile is the target
JOINED_ARGUMENTS = "ARGV_JOINED"  # of `$*`, which there is the stem
FIRST_INPUT, ALL_INPUTS = "MAKE_INPUT", "MAKE_INPUTS"  # of `$<` and `$^`
FOLDER_OF = "/..."  # follows a path whose folder is meant
OWN_FOLDER = "./."  # the script's folder, which need not be the current one
VALUE_OF = "^"  # stands before a word such as `--dir=a`, of which the part after the equals sign is meant
REFERENCE = re.compile(r"%(\w+)%")
CHOICE = re.compile("«([^«¦»]*)¦([^«¦»]*)»")
PathsOf = Callable[[str, int], list[str]]  # spells out a word that stands at a position
_MOST_ROUNDS = 12
_MOST_EXPANDED = 200
_LONGEST_PIPE = 2000
# Quotes are dropped, since a command may itself stand between quotes. So is the index of an array.
_DROPPED = re.compile(r"""\\?"|'|[\\`][ \t]*\n|\\[()]|\[[^][{}\n]{1,80}\](?=\})""")
_NAMED = re.compile(
    r"\$?\{\{ *(?:env)?\.?(\w+) *\}\}|\$\$?(?:\((\w+|[@*<^]D?)\)|\{(\w+|[@*<^])\}|(?:env:)?(\w+|[@*<^]))"
)
_NAME_OF_SIGN = {"@": ALL_ARGUMENTS, "*": JOINED_ARGUMENTS, "<": FIRST_INPUT, "^": ALL_INPUTS}
_IN_CONTEXT = re.compile(
    r"\$(?:\{\{|\[\[) *(?:github\.event\.|(?:steps|needs)\.[\w-]+\.)?"
    r"(matrix|inputs|parameters|variables|outputs)(?:\.[\w-]+)*\.([\w-]+)(?: +([\w./-]+))? *(?:\}\}|\]\])"
)
_STEM = re.compile(r"(%\w+%)|%")
# Each of these has no other inside it, so those that are nested are replaced from the inside out.
_COMPUTED: Sequence[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = (
    (re.compile(r"`([^`\n]*)`"), r"$(\1)"),
    (re.compile(r"\$\$?\((?:shell )?dirname +(?:-- +)?(%(?!0%|BASH_SOURCE%)\w+%) *\)"), rf"\1{FOLDER_OF}"),
    (re.compile(r"\$\$?\((?:shell )?dirname [^()\n]*\)"), OWN_FOLDER),  # nearly always
    # These are functions of make.
    (re.compile(r"\$\((?:(?:abspath|sort|strip) |foreach [^(),]*,[^(),]*,)([^()]*)\)"), r"\1"),
    (re.compile(r"\$\(dir ([^()]*)\)"), lambda own: _each_in(f"%{FOLDER_OF}/", own[1])),
    (re.compile(r"\$\(addprefix +([^(),]*),([^()]*)\)"), lambda own: _each_in(f"{own[1]}%", own[2])),
    (re.compile(r"\$\(addsuffix +([^(),]*),([^()]*)\)"), lambda own: _each_in(f"%{own[1]}", own[2])),
    (re.compile(r"\$\(patsubst +% *,([^(),]*),([^()]*)\)"), lambda own: _each_in(own[1], own[2])),
    (re.compile(r"\$\((\w+):%=([^()]*)\)"), lambda own: _each_in(own[2], f"%{own[1]}%")),
    (re.compile(r"\$\$?\( *(?:cd|realpath|readlink) +(?:-\S* +)*([^\s();&]+)[^()\n]*\)"), r"\1"),
    (re.compile(r"\$\$?\{(\w+):?[-=]([^${}\s]+)\}"), r"«%\1%¦\2»"),
    # These only ask for a value, or change nothing that tells one path from another.
    (re.compile(r"\$\$?\{(\w+)(?::?\?[^{}\n]*|:?[-=]|%/|#\./|,,)\}"), r"%\1%"),
    (re.compile(r"\$\$?\{(\w+)%/[\w.*-]+\}"), rf"%\1%{FOLDER_OF}"),
    (re.compile(r"\$\$?\{(\w+)##?[\w*-]+=\}"), rf"{VALUE_OF}%\1%"),
    (re.compile(r"\{\{ *\.?(\w+) +default[ (]+([\w./-]+)\)? *\}\}"), r"«%\1%¦\2»"),
    (re.compile(rf"\$\$?\((?:shell )?((?:{'|'.join(LISTERS)}) [^()\n]*)\)"), lambda own: " ".join(listed_by(own[1]))),
    # Code such as Groovy and Python may compute a value in any way, so what it is seen to assign only adds to that.
    (re.compile(r"(?:\$\{env\.|(?<![${])\{(?:\w+\.)*)(\w+)\}"), rf"«%\1%¦{UNKNOWN}»"),
    (re.compile(r"\$\$?\([^()]*\)"), UNKNOWN),
    (re.compile(r"\$?\{\{[^{}\n]*\}\}|\$\$?\{[^{}\n]*\}"), UNKNOWN),
)
# A command may be the last entry of a list or a mapping that is written in one line.
_CLOSING_BRACKETS = re.compile(r"(?<!\S)([^\s\[\]{}]++)[\]}]++,?(?!\S)")
_BRACES = re.compile(r"\{([\w./*%-]*+(?:,[\w./*%-]*+)++)\}")
_WORD = re.compile(r"[^\s<>()`]+")
# A line goes on after a backslash or a bar.
_PIPE_START = re.compile(r"&&|\|\||;|(?<![\\|])\n(?![ \t]*\|)")
_HANDS_ON_NAMES = re.compile(r"\bxargs\b|\s-exec(?:dir)?\s")
_PLACEHOLDER = re.compile(r"""\bxargs .*?-I *["']?([^\s"']+)""")
_LISTING = re.compile(rf"(?<![\w./-])({'|'.join(LISTERS)}) ((?:(?! -exec| \d?>)[^|])*)")


def words_in(text: str) -> list[str]:
    text = _NAMED.sub(_as_reference, _IN_CONTEXT.sub(_as_reference_in_context, _DROPPED.sub("", text)))
    for _ in range(_MOST_ROUNDS if "$" in text or "{" in text or "`" in text else 0):
        if not (first := next((own for own in _COMPUTED if own[0].search(text)), None)):
            break
        text = first[0].sub(first[1], text)
    words = _WORD.findall(_CLOSING_BRACKETS.sub(r"\1", text).replace("\\", "/"))
    return [own for word in words for own in islice(_without_braces(word), _MOST_EXPANDED)] if "{" in text else words


def _without_braces(word: str) -> Iterator[str]:
    """Expands a word such as `infra/{a,b}`. In the value of a setting, braces make a list for helm."""
    parts = _BRACES.split(word)
    if len(parts) == 1 or "=" in parts[0].removeprefix("--filename="):
        return iter([word])
    return map("".join, product(*(own.split(",") if number % 2 else [own] for number, own in enumerate(parts))))


def _as_reference(variable: re.Match[str]) -> str:
    name = next(filter(None, variable.groups()))
    if name[0] not in _NAME_OF_SIGN:
        return f"%{name}%"
    return f"%{_NAME_OF_SIGN[name[0]]}%" + FOLDER_OF * name.endswith("D")


def _as_reference_in_context(variable: re.Match[str]) -> str:
    context, name, default = variable.groups()
    reference = f"%{name_in_context(context, name)}%"
    return f"«{reference}¦{default}»" if default else reference


def name_in_context(context: str, name: str) -> str:
    """Returns the name of a variable such as `matrix.env`. Azure's `variables.env` is the same as its `$(env)`."""
    return (name if context in ("", "variables") else f"{context}_{name}").replace("-", "_")


def _each_in(pattern: str, words: str) -> str:
    """Repeats the pattern, with each word in the place of its `%`."""
    around = _STEM.sub(lambda own: own[1] or "\0", pattern).split("\0", 1)
    return " ".join(word.join(around) for word in words.split())


def pipe_before(text: str, position: int) -> str:
    """Returns what stands before a command in its pipe."""
    return _PIPE_START.split(text[max(position - _LONGEST_PIPE, 0) : position])[-1]


def with_names_handed_on(words: Sequence[str], text: str, position: int, separator: str) -> Sequence[str]:
    """Adds to the words of a command the names that `xargs` or `find` gives it, joined into one."""
    if not _HANDS_ON_NAMES.search(before := pipe_before(text, position)):
        return words
    names = separator.join(listed_by(before)) or UNKNOWN
    if " -execdir " in before:
        words = ["{}" if word == "." else word for word in words]
    placeholder = own[1] if (own := _PLACEHOLDER.search(before)) else "{}"
    return [word.replace(placeholder, names) for word in words] if placeholder in "".join(words) else [*words, names]


def listed_by(pipe: str) -> list[str]:
    """Returns globs for what the first `find`, `ls` or `git` in a text prints. What it then filters out is included."""
    match = _LISTING.search(pipe)
    return globs_of(match[1], words_in(match[2])) if match else []


def folders_above(path: str) -> list[str]:
    """Only a plain name is known to be in the current folder, since a variable may hold an absolute path."""
    if re.fullmatch(r"[\w.-]+", path):
        return ["."]
    folders = accumulate(path.split("/")[:-1], "{}/{}".format)
    return [folder for folder in folders if folder and not STATES_NOTHING.fullmatch(folder)]
